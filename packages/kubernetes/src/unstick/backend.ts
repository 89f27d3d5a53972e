import { count, objectId, type Context, type Item } from '@unmoor/core';
import type { Api } from '../api/api.js';
import { ENDPOINT_SLICE, SERVICE } from '../api/kinds.js';
import { idOf, type Manifest } from '../api/manifest.js';
import { whyKept } from '../plan/kept.js';
import { itemFor } from '../plan/step.js';
import { ownersOf, type Cause, type Scene, type Stuck } from './scene.js';

/** Where the API server sends the calls of an APIService or a webhook. */
export interface Address {
  readonly service?: { readonly namespace?: string; readonly name?: string; readonly port?: number };
  readonly url?: string;
}

export interface Backend {
  /** `plausible`: nothing in the cluster shows why it would not answer. */
  readonly state: 'gone' | 'faulty' | 'plausible';
  /** What is wrong with it, given that it does not answer. */
  readonly fault: string;
}

export async function examineBackend(api: Api, { service, url = '' }: Address, context: Context): Promise<Backend> {
  // A URL's path may hold a token.
  if (!service)
    return { state: 'plausible', fault: `nothing answers at ${URL.canParse(url) ? new URL(url).origin : 'its URL'}` };
  const { namespace = '', name = '', port = 443 } = service;
  const place = { ...SERVICE, namespace, name };
  const id = objectId(place);
  const found = await api.get(place, context);
  if (!found) return { state: 'gone', fault: `its ${id} is gone` };

  const [externalName, ports = []] = [found.spec?.externalName, found.spec?.ports];
  if (externalName !== undefined)
    return { state: 'plausible', fault: `its ${id} leads to ${externalName}, where nothing serves port ${port}` };
  const served = ports.find((other) => other.port === port);
  if (!served)
    return {
      state: 'faulty',
      fault: `nothing serves port ${port}: its ${id} has only ${ports.map((other) => other.port).join(', ')}`,
    };

  const slices = await api.list(ENDPOINT_SLICE, context, {
    namespace,
    labelSelector: `kubernetes.io/service-name=${name}`,
  });
  // The API writes null for a slice without endpoints.
  const ready = slices
    .flatMap(({ endpoints }) => (Array.isArray(endpoints) ? endpoints : []))
    .filter(({ conditions }) => conditions?.ready !== false);
  if (ready.length === 0) return { state: 'faulty', fault: `its ${id} has no ready endpoints` };
  // Kueue's visibility API looks like this while its feature gate is off.
  const fault = `its ${id} has ${count(ready.length, 'ready endpoint')}, but nothing serves port ${served.targetPort ?? port} there`;
  return { state: 'plausible', fault };
}

/** An APIService or a webhook that does not answer. */
export interface Silence {
  readonly manifest: Manifest;
  readonly handle: string;
  readonly backend: Backend;
  readonly holds: readonly Stuck[];
  /** What would be deleted once it is out of the way. */
  readonly shields?: readonly Manifest[];
  /** "it does not answer, which stops …" */
  readonly effect: string;
  readonly evidence: Item['evidence'];
  readonly action: 'delete' | 'update';
  readonly remove: (context: Context) => Promise<void>;
}

/** The one rule for them all: it goes by itself only if its Service is gone, and otherwise only by name. */
export function judgeSilence(silence: Silence, scene: Scene): Cause {
  const { manifest, handle, backend, holds, shields = [], effect, evidence, action, remove } = silence;
  const reason = `${effect}: ${backend.fault}`;
  const rest = { owners: ownersOf(holds), evidence, blocks: holds.map(({ namespace }) => idOf(namespace)) };
  const keep = (cause: string, remedy: string): Cause => ({
    handle,
    item: itemFor(manifest, 'keep', reason, { ...rest, cause }),
    problem: `${idOf(manifest)}: ${backend.fault}. ${remedy}`,
  });
  const kept = whyKept([manifest, ...shields], scene.options.keep);
  if (kept !== undefined) return keep('marked', `It stays, since ${kept}`);
  if (backend.state !== 'gone' && !scene.options.remove?.includes(handle)) {
    return keep('installed', `Repair it, or remove it with: ${scene.offer('--remove', handle)}`);
  }
  return { handle, item: itemFor(manifest, action, reason, rest), act: remove };
}
