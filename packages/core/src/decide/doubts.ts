import { reachable } from '../collections.js';
import {
  belongsElsewhere,
  describe,
  evidenceOf,
  isKnownNode,
  liesOutside,
  type Finding,
} from '../correlate/finding.js';
import { knownUsers } from '../correlate/graph.js';
import type { KubeObject } from '../model/object.js';
import { networksSeen, ownNames, type Decision } from './case.js';
import { wishFor } from './needed.js';
import { isUndecided, isUnfinished, type Verdict } from './verdict.js';

/** What would stay whoever's it is leaves the user nothing to decide. */
export function dropIdleDoubts(decision: Decision): void {
  const { resources, snapshot } = decision;
  const holdersOf = (finding: Finding): Finding[] =>
    isUndecided(resources.get(finding))
      ? [...(finding.whole ? [finding.whole] : []), ...finding.anchors, ...knownUsers(finding, snapshot.graph)]
      : [];
  const idle = [...resources].filter(([finding, verdict]) => {
    if (!isUndecided(verdict)) return false;
    if (finding.leaving || finding.whole) return true;
    return [...reachable([finding], holdersOf)].some((holder) => staysAnyway(holder, finding, decision));
  });
  for (const [finding, verdict] of idle) {
    if (verdict.action === 'keep') resources.set(finding, { ...verdict, decidedBy: undefined });
  }
}

/** A notice says how to delete a resource. That is bad advice while what it hangs off is meant to stay. */
export function dropIdleAdvice({ resources }: Decision): void {
  const stays = (anchor: Finding): boolean => {
    const verdict = resources.get(anchor);
    return !anchor.leaving && (!verdict || (verdict.action === 'keep' && !isUnfinished(verdict)));
  };
  for (const [finding, verdict] of resources) {
    // What `--adopt` can take goes together with what it hangs off, so its advice holds.
    const isPlain = finding.controller === undefined && !evidenceOf(finding, 'exempt')?.adoptable;
    const notice = isPlain ? evidenceOf(finding, 'notice') : undefined;
    const anchor = notice && finding.anchors.find(stays);
    if (!anchor || verdict.action !== 'keep' || verdict.cause !== 'unproven' || isUndecided(verdict)) continue;
    resources.set(finding, { ...verdict, reason: `it belongs with ${describe(anchor)}, which stays` });
  }
}

function staysAnyway(holder: Finding, finding: Finding, decision: Decision): boolean {
  const { snapshot, objects, resources } = decision;
  const verdict = resources.get(holder);
  const isSpared = (object: KubeObject): boolean => {
    const own = objects.get(object);
    return own ? own.action === 'keep' && own.because === undefined && isDecided(own) : !object.idle;
  };
  if (isKnownNode(holder)) return !snapshot.mode.drains;
  if (isUndecided(verdict)) {
    return wishFor(holder, decision) !== undefined || holder.links.some(({ object }) => isSpared(object));
  }
  const isAnothers = belongsElsewhere(holder, ownNames(finding, snapshot));
  return isAnothers || liesOutside(holder, snapshot.request.network) || (verdict !== undefined && isDecided(verdict));
}

/** That a node or a hand-made resource uses something says nothing of whose that is. */
function isDecided(verdict: Verdict): boolean {
  return verdict.action === 'keep' && !['exempt', 'unproven'].includes(verdict.cause) && !isUnfinished(verdict);
}

/** It is undecided and lies in the run's network, so the run is not finished. A destroy must not fail for that. */
export function isUndecidedInNetwork(finding: Finding, decision: Decision): boolean {
  const { resources, snapshot } = decision;
  const { network } = finding.resource;
  if (network === undefined || snapshot.mode.duringDestroy || !isUndecided(resources.get(finding))) return false;
  return snapshot.request.network === undefined
    ? networksSeen(decision).includes(network)
    : network === snapshot.request.network;
}
