import { isIP } from 'node:net';
import { carriesName, describe, liesOutside, type Finding } from '../correlate/finding.js';
import { wasMadeFor } from '../correlate/links.js';
import { objectId, type Inventory, type KubeObject } from '../model/object.js';
import type { Request } from '../model/request.js';
import type { Scope } from '../model/resource.js';
import type { Snapshot } from './case.js';
import { describeNetwork } from './namesakes.js';

/** A cluster can import another's volume, and share another's balancer, but it has its own nodes and endpoint. */
export const WEIGHT = { freeze: 0, volume: 1, balancer: 2, machine: 3 } as const;

/** One hint at which cluster a context is. */
export interface Hint {
  readonly confirms: boolean;
  readonly weight: number;
  readonly detail: string;
  /** It points at a load balancer that has the cluster's name, in another network. */
  readonly atNamesake?: boolean;
  /** It has the cluster's name, in another network than `--network`. */
  readonly isMisplaced?: boolean;
}

/** The hint that decides whether the context is the named cluster. In a tie, the contradiction does. */
export function weighContext(snapshot: Snapshot, inventory: Inventory): Hint | undefined {
  const { graph, objects } = snapshot;
  const endpoint = inventory.endpoint === undefined ? [] : graph.find(inventory.endpoint);
  const hints = hintsFrom(endpoint, 'its API server is that of', WEIGHT.machine, snapshot);
  // A teardown that was cut short may have deleted the very resources that proved its context.
  if (inventory.frozenFor === subjectOf(snapshot.request, snapshot.scope)) {
    hints.push({ confirms: true, weight: WEIGHT.freeze, detail: 'an earlier teardown froze it under that name' });
  }
  for (const object of inventory.objects) {
    for (const handle of object.storage?.imported ? [] : (object.handles ?? [])) {
      // Private addresses repeat, so one counts only on a resource that was made for this object.
      const found = graph.find(handle).filter((other) => isIP(handle) === 0 || wasMadeFor(other, object, objects));
      const telling = found.filter((other) => !isDataOfNoName(other, snapshot));
      hints.push(...hintsFrom(telling, `its ${objectId(object)} points at`, weightOf(object), snapshot));
    }
  }
  return hints.sort((a, b) => b.weight - a.weight || Number(a.confirms) - Number(b.confirms))[0];
}

/** Names a cluster beyond doubt. It is stored with the freeze, so its form may not change. */
export function subjectOf({ cluster = '', network = '' }: Request, scope: Scope): string {
  return `${subjectPrefixOf(scope)}${network}/${cluster}`;
}

/** How the subject of every cluster in this account and region begins. */
export function subjectPrefixOf({ provider, account, region }: Scope): string {
  return `${provider}/${account}/${region}/`;
}

/** A storage driver is often left with its default name while the other controllers have the cluster's. */
function isDataOfNoName({ kind, clusters }: Finding, { knowledge, names }: Snapshot): boolean {
  const saysNothing = (name: string): boolean =>
    !names.includes(name) && !!knowledge.defaultClusterNames?.includes(name);
  return kind.data === true && clusters.every(saysNothing);
}

function weightOf({ kind, storage }: KubeObject): number {
  if (kind === 'Node') return WEIGHT.machine;
  return storage ? WEIGHT.volume : WEIGHT.balancer;
}

function hintsFrom(
  found: readonly Finding[],
  subject: string,
  weight: number,
  { names, request, graph }: Snapshot,
): Hint[] {
  const hints = found
    .filter(({ identity, clusters }) => identity === 'recorded' && clusters.length > 0)
    .map((finding): Hint => {
      const outside = liesOutside(finding, request.network);
      const where = outside ? ` in ${describeNetwork(finding.resource.network ?? '', graph)}` : '';
      const whose = finding.kind.controlPlane ? '' : ` of cluster ${finding.clusters.join(', ')}`;
      return {
        confirms: carriesName(finding, names) && !outside,
        weight,
        atNamesake: weight === WEIGHT.balancer && carriesName(finding, names) && outside,
        isMisplaced: carriesName(finding, names) && outside,
        detail: `${subject} ${describe(finding)}${whose}${where}`,
      };
    });
  // One address that fits two clusters says nothing.
  return new Set(hints.map(({ confirms }) => confirms)).size > 1 ? [] : hints;
}
