import {
  carriesName,
  describe,
  evidenceOf,
  idOf,
  isKnownNode,
  liesOutside,
  type Finding,
} from '../correlate/finding.js';
import { holdsByName } from '../correlate/graph.js';
import { isRunning } from '../correlate/traffic.js';
import { adviceOn } from '../explain/advice.js';
import { isListedIn, lastingIds, type Case, type Decision } from './case.js';
import { heldByNode } from './needed.js';
import { keep, type Keep } from './verdict.js';

/** Every reason for which a resource must stay with its neighbours. */
export function holdsOn(finding: Finding, decision: Decision): Keep[] {
  const goes = (other: Finding | undefined): boolean => !!other && decision.resources.get(other)?.action === 'delete';
  const stays = (other: Finding): boolean => !other.leaving && !goes(other.whole ?? other);
  const withAnchor = (relation: string) => (anchor: Finding) =>
    keep(keptOurs(anchor, decision)?.cause ?? 'shared', `${relation} ${describe(anchor)}, which stays`, idOf(anchor));
  if (finding.whole) return [finding.whole].filter(stays).map(withAnchor('it is part of'));
  return [
    ...finding.anchors.filter(stays).map(withAnchor('it belongs with')),
    ...usersOf(finding, decision)
      .filter(stays)
      .flatMap((user) => heldBy(finding, user, decision) ?? []),
    ...heldForCluster(finding, decision),
  ];
}

/** What records a drained object's UID shares that object's fate: a mere name will not stop the controller. */
function usersOf(finding: Finding, { snapshot: { graph } }: Case): readonly Finding[] {
  const followsObject = finding.links.some(({ via, object }) => via === 'uid' && object.drain !== undefined);
  return followsObject ? finding.usedBy.filter((user) => !holdsByName(user, finding, graph)) : finding.usedBy;
}

function keptOurs(finding: Finding, { resources, proven }: Decision): Keep | undefined {
  const verdict = resources.get(finding);
  if (verdict?.action !== 'keep') return undefined;
  return proven.has(finding) || ['unreadable', 'twin', 'disputed'].includes(verdict.cause) ? verdict : undefined;
}

function heldBy(finding: Finding, user: Finding, decision: Decision): Keep | undefined {
  const { snapshot, survey } = decision;
  const holder = user.whole ?? user;
  const because = idOf(holder);
  const use = `${describe(holder)} uses it`;
  const ours = keptOurs(holder, decision) ?? keptOurs(user, decision);
  if (isKnownNode(holder) && (finding.kind.data || !ours)) {
    const verdict = heldByNode(finding, use, decision);
    // Data stays for a reason of its own, so that its claim is spared too.
    return verdict && (finding.kind.data ? verdict : { ...verdict, because });
  }
  if (ours) return keep(ours.cause, `${use}, and stays`, because);
  if (finding.resource.network === undefined && liesOutside(holder, snapshot.request.network)) {
    return keep('out-of-scope', `${use}, and lies outside --network`, because);
  }

  if (holder.resource.machine && carriesName(holder, snapshot.names)) {
    if (snapshot.inventory && isRunning(holder)) {
      return keep('twin', `${use} and is no node of this cluster: another may have the same name`, because);
    }
    if (survey.life.state === 'alive' || (snapshot.mode.duringDestroy && survey.life.signs.length > 0))
      return keep(snapshot.inventory ? 'live' : 'waiting', use, because);
  } else if (snapshot.mode.named && holder.clusters.length > 0 && (holder.controller ?? holder.resource.machine)) {
    return keep('shared', `${describe(holder)} of cluster ${holder.clusters.join(', ')} uses it`, because);
  }
  const isDoomed = isListedIn(decision.circumstances.managed, holder) && !isListedIn(lastingIds(decision), holder);
  // Terraform removes it only after the drain, so the drain must not fail for it.
  if (isDoomed && snapshot.mode.drains)
    return keep('live', `${use}; the sweep takes it after Terraform's turn`, because);
  const what = evidenceOf(holder, 'foreign')?.detail;
  const remedy = adviceOn(holder, survey.lifeOf) ?? 'that has to go first';
  return keep('blocked', `${describe(holder)}${what ? `, ${what},` : ''} holds it; ${remedy}`, because);
}

/** Nothing records which balancers need a controller's cluster-wide group or rule, so any that stays may. */
function heldForCluster(finding: Finding, decision: Decision): Keep[] {
  if (evidenceOf(finding, 'cluster-wide')?.until !== 'teardown') return [];
  return [...decision.resources].flatMap(([other, verdict]) => {
    const mayNeedIt =
      other.controller === finding.controller &&
      other.resource.targets !== undefined &&
      other.resource.network === finding.resource.network;
    if (!mayNeedIt || verdict.action !== 'keep') return [];
    return keep(verdict.cause, `${describe(other)} stays, and may need it`, idOf(other));
  });
}
