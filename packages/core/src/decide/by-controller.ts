// What a controller deletes or revokes when its object is deleted.
import { addTo } from '../collections.js';
import { allEvidenceOf, describe, evidenceOf, idOf, type Finding } from '../correlate/finding.js';
import { sendsTraffic, trafficPath } from '../correlate/traffic.js';
import { objectId, type KubeObject } from '../model/object.js';
import type { Kind } from '../model/provider.js';
import type { Problem } from '../model/report.js';
import { isListedIn, lastingIds, type Backing, type Decision } from './case.js';
import { wishFor } from './needed.js';
import { objectsToDelete } from './tally.js';
import { isUnfinished, keep, type Cause, type Keep, type Verdict } from './verdict.js';
import { wishByProxy } from './wishes.js';

/** Whether the object's controller would delete this resource along with the object. */
export function goesWithObject({ finding, via }: Backing, verdict: Verdict | undefined): boolean {
  const { kind, resource, controller } = finding;
  if (resource.partOf !== undefined) return kind.data === true;
  if (kind.data || resource.machine || resource.unreadable !== undefined) return true;
  if (verdict?.action === 'keep' && verdict.cause === 'retained') return false;
  return controller !== undefined || via === 'uid';
}

/** Deleting an object is a cloud deletion by proxy: it stays if its controller would delete something that must. */
export function sparedBy(backing: Backing, verdictOf: (finding: Finding) => Verdict | undefined): Keep | undefined {
  const { finding, via } = backing;
  const verdict = verdictOf(finding);
  if (verdict?.action === 'delete') return pinnedCompanion(finding, verdictOf);
  if (finding.leaving || !goesWithObject(backing, verdict)) return undefined;
  if (!verdict) {
    // A match by name alone is a namesake's resource, which the controller will not look for.
    if (via === 'name' && finding.clusters.length === 0) return undefined;
    return keep('out-of-scope', `${describe(finding)} is not selected`, idOf(finding));
  }
  if (via === 'name' && (verdict.cause === 'out-of-scope' || finding.clusters.length === 0)) return undefined;
  const isHeld = verdict.because !== undefined && via !== 'handle' && !sendsTraffic(finding);
  if (isHeld) return ruleOfHeld(finding, verdict);
  return keep(objectCause(finding, verdict.cause), `${describe(finding)} stays: ${verdict.reason}`, idOf(finding));
}

/** The cloud refuses to delete a group that is in use. It does revoke a rule through which that user gets in. */
function ruleOfHeld(held: Finding, { cause, reason }: Keep): Keep | undefined {
  if (held.attachments.every(({ controller }) => controller === undefined)) return undefined;
  return keep(cause, `the controller would cut off ${describe(held)}, which stays: ${reason}`, idOf(held));
}

const PINNED: readonly Cause[] = ['marked', 'state', 'vetoed', 'unreadable', 'unplanned'];

/** A controller also deletes what names no object, such as a balancer's group or rule. */
function pinnedCompanion(finding: Finding, verdictOf: (finding: Finding) => Verdict | undefined): Keep | undefined {
  for (const companion of [...[...trafficPath(finding)].flatMap(({ uses }) => uses), ...finding.attachments]) {
    const verdict = verdictOf(companion);
    const mayBeMade = companion.controller !== undefined || companion.resource.unreadable !== undefined;
    if (!mayBeMade || companion.kind.data || verdict?.action !== 'keep') continue;
    if (servesOtherObjects(companion.kind, finding.kind)) continue;
    if (verdict.because !== undefined || !PINNED.includes(verdict.cause)) continue;
    return keep(verdict.cause, `${describe(companion)} stays: ${verdict.reason}`, idOf(companion));
  }
  return undefined;
}

/** An instance profile goes with its node class, not with the NodeClaim of an instance that uses it. */
function servesOtherObjects({ madeFor }: Kind, other: Kind): boolean {
  return madeFor !== undefined && other.madeFor?.some((objectKind) => madeFor.includes(objectKind)) === false;
}

/** A balancer that a live object points at, and that is left for want of proof, will still block the destroy. */
function objectCause({ kind, resource }: Finding, cause: Cause): Cause {
  return (cause === 'unproven' || cause === 'twin') && !kind.data && !resource.machine ? 'disputed' : cause;
}

/** What the adapter says that controllers delete or revoke, by the ID of the object whose deletion sets them off. */
export function declaredIn(findings: readonly Finding[], type: 'collateral' | 'revoked'): Map<string, Finding[]> {
  const byObject = new Map<string, Finding[]>();
  for (const finding of findings) {
    for (const { object } of allEvidenceOf(finding, type)) addTo(byObject, objectId(object), finding);
  }
  return byObject;
}

/** The object itself ought to go, so the job is left unfinished. */
export function sparedByCollateral(finding: Finding, decision: Decision): Keep[] {
  if (finding.leaving || decision.resources.get(finding)?.action === 'delete' || isDestroyed(finding, decision))
    return [];
  const danger = `the controller would also delete ${describe(finding)}, which must stay`;
  return [keep('blocked', `${danger}; stop the controller, delete the object yourself, and run again`, idOf(finding))];
}

/** A warning for each resource that someone wants, or that names a cluster, and that an old controller would delete. */
export function risksOfDrain(decision: Decision): Problem[] {
  const drained = new Set(objectsToDelete(decision).map(objectId));
  if (drained.size === 0) return [];
  return decision.snapshot.graph.findings.flatMap((finding) => {
    const risk = allEvidenceOf(finding, 'at-risk').find(({ object }) => drained.has(objectId(object)));
    if (!risk || decision.resources.get(finding)?.action === 'delete' || isDestroyed(finding, decision)) return [];
    const matters = wishFor(finding, decision) ?? evidenceOf(finding, 'cluster') ?? evidenceOf(finding, 'user');
    return matters ? { message: `${describe(finding)} is to stay, but ${risk.detail}`, code: 'at-risk' } : [];
  });
}

/** What is in the state that is being destroyed is about to go anyway, and its load balancer would block that. */
function isDestroyed(finding: Finding, decision: Decision): boolean {
  const { managed } = decision.circumstances;
  const isInDestroyedState = isListedIn(managed, finding) && !isListedIn(lastingIds(decision), finding);
  const isNeededByOthers = wishByProxy(finding, decision) !== undefined;
  return isInDestroyedState && !finding.kind.data && !isNeededByOthers && wishFor(finding, decision)?.cause === 'state';
}

/** The live objects that a rule was made for. The controller revokes it with the first of them to go. */
export function revokersOf(rule: Finding, { snapshot }: Decision): KubeObject[] {
  return allEvidenceOf(rule, 'revoked').flatMap(({ object }) => snapshot.objects.named(object));
}

/** An object stays if its controller would revoke a rule that someone wants, or that something which stays needs. */
export function sparedByRule(rule: Finding, decision: Decision): Keep[] {
  const danger = `the controller would revoke ${describe(rule)}`;
  const wish = wishFor(rule, decision);
  if (wish && !isDestroyed(rule, decision))
    return [keep(wish.cause, `${danger}, which stays: ${wish.reason}`, idOf(rule))];
  const users = rule.usedBy.filter(({ leaving }) => !leaving);
  return [
    ...revokersOf(rule, decision).map((it) => [objectId(it), objectId(it), decision.objects.get(it)] as const),
    ...users.map((it) => [idOf(it), describe(it), decision.resources.get(it)] as const),
  ].flatMap(([id, label, verdict]) =>
    verdict?.action === 'delete' ? [] : keep(verdict?.cause ?? 'shared', `${danger}, which ${label} still needs`, id),
  );
}

/** The resources that the object's controller would remove and that should be gone. While one is, no finalizer goes. */
export function outstandingBehind(object: KubeObject, { behind, resources }: Decision): Finding[] {
  return (behind.get(object) ?? []).flatMap((backing) => {
    const verdict = resources.get(backing.finding);
    const due = verdict !== undefined && (verdict.action === 'delete' || isUnfinished(verdict));
    return due && goesWithObject(backing, verdict) ? [backing.finding] : [];
  });
}

/** The resources that must stay, and that the object's controller would delete if it found them attached. */
export function exposedBehind(object: KubeObject, { behind }: Decision): Finding[] {
  const findings = (behind.get(object) ?? []).map(({ finding }) => finding);
  return findings.filter((finding) => allEvidenceOf(finding, 'retained').some(({ exposed }) => exposed));
}
