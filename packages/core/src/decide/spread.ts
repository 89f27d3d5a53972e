import { addTo, firstOf, sortBy } from '../collections.js';
import { describe, idOf, type Finding } from '../correlate/finding.js';
import { objectId, type KubeObject } from '../model/object.js';
import { declaredIn, revokersOf, sparedBy, sparedByCollateral, sparedByRule } from './by-controller.js';
import type { Backing, Decision } from './case.js';
import { holdsOn } from './holders.js';
import { wishFor } from './needed.js';
import { describeLoss, markOn } from './object-verdict.js';
import { isUnfinished, keep, type Keep, type Verdict } from './verdict.js';

type Related = ReadonlyMap<KubeObject, readonly KubeObject[]>;

/** Turns deletions into keeps until nothing that stays depends on anything that goes. */
export function spreadKeeps(decision: Decision): void {
  const relatives = relativesOf([...decision.objects.keys()]);
  const users = usersOf(decision);
  const partsKept = keptParts(decision);
  const findings = decision.objects.size > 0 ? decision.snapshot.graph.findings : [];
  const [collateral, revoked] = [declaredIn(findings, 'collateral'), declaredIn(findings, 'revoked')];
  const forResource = (finding: Finding): Keep[] => [
    ...keptByObjects(finding, decision),
    ...holdsOn(finding, decision),
    ...(partsKept.get(finding) ?? []),
  ];
  const forObject = (object: KubeObject): Keep[] => [
    ...ownBackings(object, decision).flatMap((backing) => sparedBy(backing, (f) => decision.resources.get(f)) ?? []),
    ...(collateral.get(objectId(object)) ?? []).flatMap((finding) => sparedByCollateral(finding, decision)),
    ...(revoked.get(objectId(object)) ?? []).flatMap((rule) => sparedByRule(rule, decision)),
    ...keptDependents(object, relatives, decision),
    ...(users.get(object) ?? []).flatMap((user) => keptFor(user, decision)),
    ...(relatives.get(object) ?? []).flatMap((relative) => keptWith(relative, decision.objects.get(relative))),
  ];
  // What stays on purpose spreads first: a resource that stays anyway is not also something left undone.
  for (const counts of [(reason: Keep): boolean => !isUnfinished(reason), (): boolean => true]) {
    let changes;
    do changes = overturn(decision.resources, forResource, counts) + overturn(decision.objects, forObject, counts);
    while (changes > 0);
  }
}

/** Where an object names its own resource of a kind, an unproven one that only has the object's name is not its own. */
function ownBackings(object: KubeObject, { behind, proven }: Decision): Backing[] {
  const backings = behind.get(object) ?? [];
  const isNamesake = ({ finding, via }: Backing): boolean =>
    via === 'name' &&
    !proven.has(finding) &&
    finding.resource.unreadable === undefined &&
    finding.anchors.length + finding.usedBy.length === 0 &&
    backings.some((other) => other.via === 'handle' && other.finding.kind === finding.kind);
  return backings.filter((backing) => !isNamesake(backing));
}

function overturn<Subject>(
  verdicts: Map<Subject, Verdict>,
  reasonsToKeep: (subject: Subject) => Keep[],
  counts: (reason: Keep) => boolean,
): number {
  let changes = 0;
  for (const [subject, verdict] of verdicts) {
    if (verdict.action === 'keep') continue;
    const [reason] = sortBy(reasonsToKeep(subject).filter(counts), (candidate) => candidate.reason);
    if (!reason) continue;
    verdicts.set(subject, reason);
    changes++;
  }
  return changes;
}

/** A controller rebuilds what is deleted under an object that stays. */
function keptByObjects(finding: Finding, decision: Decision): Keep[] {
  if (finding.leaving) return [];
  return [...finding.links.map(({ object }) => object), ...revokersOf(finding, decision)].flatMap((object) =>
    keptWith(object, decision.objects.get(object) ?? markOn(object, decision)),
  );
}

function keptWith(object: KubeObject, verdict: Verdict | undefined): Keep[] {
  return verdict?.action === 'keep' ? [keep(verdict.cause, `${objectId(object)} stays`, objectId(object))] : [];
}

/** The garbage collector would take an object that has a reason of its own to stay. */
function keptDependents(owner: KubeObject, relatives: Related, decision: Decision): Keep[] {
  return (owner.dependents ?? []).flatMap((dependent) =>
    decision.snapshot.objects.named(dependent).flatMap((object) => {
      const verdict = object.parent === owner.uid ? undefined : decision.objects.get(object);
      if (verdict?.action !== 'keep') return [];
      const own = dependent.ephemeral && verdict.cause === 'data' ? wishOver(object, relatives, decision) : verdict;
      if (!own) return [];
      const reason = `${describeLoss(dependent)}, which stays: ${own.reason}`;
      return keep(isUnfinished(own) ? own.cause : 'blocked', reason, objectId(object));
    }),
  );
}

/** Why someone wants the volume of a claim that is kept as data anyway. */
function wishOver(claim: KubeObject, relatives: Related, decision: Decision): Keep | undefined {
  return (
    firstOf(relatives.get(claim) ?? [], (volume) => markOn(volume, decision)) ??
    firstOf(decision.behind.get(claim) ?? [], ({ finding }) => wishFor(finding, decision))
  );
}

function keptFor(user: KubeObject, decision: Decision): Keep[] {
  const verdict = decision.objects.get(user) ?? markOn(user, decision);
  if (verdict?.action !== 'keep') return [];
  return [keep(verdict.cause, `${objectId(user)} uses it, and stays`, objectId(user))];
}

function usersOf({ snapshot }: Decision): Related {
  const users = new Map<KubeObject, KubeObject[]>();
  for (const user of snapshot.inventory?.objects ?? []) {
    for (const used of (user.uses ?? []).flatMap((name) => snapshot.objects.named(name))) addTo(users, used, user);
  }
  return users;
}

/** Deleting a whole deletes its parts, so a part that someone wants kept keeps the whole. */
function keptParts({ resources }: Decision): Map<Finding, Keep[]> {
  const reasons = new Map<Finding, Keep[]>();
  for (const [part, verdict] of resources) {
    if (!part.whole || verdict.action !== 'keep' || verdict.cause === 'unproven') continue;
    if (verdict.cause === 'exempt' && !part.kind.data) continue;
    addTo(reasons, part.whole, keep(verdict.cause, `its ${describe(part)} stays: ${verdict.reason}`, idOf(part)));
  }
  return reasons;
}

function relativesOf(objects: readonly KubeObject[]): Related {
  const byUid = new Map(objects.map((object) => [object.uid, object]));
  const relatives = new Map<KubeObject, KubeObject[]>();
  for (const child of objects) {
    const parent = child.parent === undefined ? undefined : byUid.get(child.parent);
    if (!parent) continue;
    addTo(relatives, child, parent);
    addTo(relatives, parent, child);
  }
  return relatives;
}
