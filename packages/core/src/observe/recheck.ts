// The check at the end of a sweep. It can show that nothing is left, and never that something may go.
import { groupBy } from '../collections.js';
import { idOf, type Finding } from '../correlate/finding.js';
import { neighbourhoods } from '../correlate/neighbourhood.js';
import type { Decision, Snapshot } from '../decide/case.js';
import type { Context } from '../model/context.js';
import type { Kind } from '../model/provider.js';
import type { Resource } from '../model/resource.js';
import { refresh } from './listing.js';

/** A smaller account is listed in a few pages. */
const LARGE_ACCOUNT = 5000;
/** A page holds about this many, and a read by IDs a fifth of that. */
const PAGE = 1000;
const COST_BY_ID = 5;

/** Gives a kind whose `list` reads only what can have changed for the run. */
export type Recheck = (kind: Kind) => Kind;

/** For the sweep of one dead cluster. In any other run, objects and controllers can make anything matter. */
export function recheckAfter({ snapshot, survey, resources }: Decision): Recheck | undefined {
  const { mode, request, graph, names } = snapshot;
  if (!mode.named || mode.readsCluster || mode.duringDestroy || graph.findings.length < LARGE_ACCOUNT) return undefined;
  const inNetwork = graph.findings.filter(({ resource }) => request.network && resource.network === request.network);
  const near = neighbourhoods(snapshot)([...survey.members, ...resources.keys()]);
  return recheckOf(snapshot, names, new Set([...near, ...inNetwork].map(idOf)));
}

/** Reads the `watched` again, and whatever is new under these names. The rest is taken from the earlier listing. */
export function recheckOf(
  earlier: Snapshot,
  names: readonly string[],
  watched: ReadonlySet<string>,
): Recheck | undefined {
  const { graph, failedKinds, asListed, request } = earlier;
  if (graph.findings.length < LARGE_ACCOUNT) return undefined;
  const listed = ({ resource }: Finding): Resource => asListed?.get(resource.id) ?? resource;
  const byKind = groupBy(graph.findings.map(listed), ({ kind }) => kind);
  return (kind) => {
    const before = byKind.get(kind.name) ?? [];
    const own = before.filter(({ id }) => watched.has(id));
    const isCheaper = own.length * COST_BY_ID <= Math.max(before.length, PAGE);
    if (!kind.listNew || !isCheaper || failedKinds.has(kind.name)) return kind;
    const list = async (context: Context): Promise<Resource[]> => {
      const [added = [], current] = await Promise.all([
        kind.listNew?.(names, new Set(before.map(({ id }) => id)), context),
        own.length > 0 ? refresh(kind, own, context, request.named) : new Map<string, Resource>(),
      ]);
      for (const resource of added) current.set(resource.id, resource);
      return [...before.filter(({ id }) => !watched.has(id) && !current.has(id)), ...current.values()];
    };
    return { ...kind, list };
  };
}
