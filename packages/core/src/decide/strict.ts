import { reachable } from '../collections.js';
import { carriesName, describe, isKnownNode, type Finding } from '../correlate/finding.js';
import { networkHolders } from '../explain/network-holders.js';
import { objectId } from '../model/object.js';
import { listSome } from '../words.js';
import type { Decision } from './case.js';
import { unhandledObjects } from './unhandled.js';
import { isUndecided } from './verdict.js';

/** What `--strict` refuses in a plan, if anything. `unread` names the kinds that the run would go on without. */
export function strictObjection(plan: Decision, unread: readonly string[]): string | undefined {
  const { snapshot, resources, objects } = plan;
  const { failedKinds, inventory } = snapshot;
  const found = {
    unread: [
      ...[...failedKinds.keys(), ...unread, ...(inventory?.unlistedOperators ?? [])].map((kind) => `every ${kind}`),
      ...(inventory?.failures?.length ? ["the cluster's objects"] : []),
    ],
    undecided: [
      ...[...resources].flatMap(([finding, verdict]) => (isUndecided(verdict) ? describe(finding) : [])),
      ...[...objects].flatMap(([object, verdict]) => (isUndecided(verdict) ? objectId(object) : [])),
    ],
    'not handled by unmoor (see --also-drain and --keep)': unhandledObjects(plan),
    'holding the network': strangersInNetwork(plan),
  };
  const faults = Object.entries(found).flatMap(([what, some]) => (some.length > 0 ? `${what}: ${listSome(some)}` : []));
  return faults.length > 0 ? `--strict refuses a plan that leaves anything ${faults.join('; ')}` : undefined;
}

function strangersInNetwork(plan: Decision): string[] {
  const { snapshot, resources, proven } = plan;
  const isNode = (finding: Finding): boolean =>
    isKnownNode(finding) ||
    (!!(finding.resource.machine ?? finding.kind.controlPlane) && carriesName(finding, snapshot.names));
  const goesWithCluster = (finding: Finding): boolean => {
    const verdict = resources.get(finding);
    const waits = proven.has(finding) && verdict?.action === 'keep' && ['live', 'waiting'].includes(verdict.cause);
    return isNode(finding) || (waits && (snapshot.mode.drains || snapshot.mode.duringDestroy));
  };
  const tree = networkHolders(plan, { isExpected: (finding) => goesWithCluster(finding.whole ?? finding) });
  const ends = [...reachable(tree?.heldBy ?? [], ({ heldBy }) => heldBy)].filter(({ heldBy }) => heldBy.length === 0);
  return [...new Set(ends.map(({ what, id }) => `${what} ${id}`))];
}
