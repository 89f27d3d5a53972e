import { groupBy, unique, type Context } from '@unmoor/core';
import type { Api } from '../api/api.js';
import { qualifiedName } from '../api/discovery.js';
import type { Target } from '../api/manifest.js';
import { freezeParts } from './freeze.js';

/** What the API server says that the credentials lack in order to set the freeze and to delete these objects. */
export async function missingRights(api: Api, targets: readonly Target[], context: Context): Promise<string[]> {
  const parts = await freezeParts(api, context);
  // An earlier teardown may have set the freeze already.
  const absent = await Promise.all(
    parts.map(async (part) => ((await api.get(part, context).catch(() => undefined)) ? [] : [part])),
  );
  const needs = [
    ...absent.flat().map((place) => ({ ...place, verb: 'create' })),
    ...targets.map((target) => ({ ...target, verb: 'delete' })),
  ];
  const distinct = groupBy(needs, ({ verb, group, kind, namespace }) => [verb, group, kind, namespace].join());
  const answers = [...distinct.values()].map(async ([need]) => {
    const served = need && (await api.discovery.find(need, context));
    if (!served || (await api.allows(need.verb, served, need.namespace || undefined, context))) return [];
    return [`Kubernetes does not let these credentials ${need.verb} ${qualifiedName(served)}`];
  });
  return unique((await Promise.all(answers)).flat());
}
