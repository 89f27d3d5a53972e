import { addTo, sortBy } from '../collections.js';
import { describe, evidenceOf, idOf, type Finding } from '../correlate/finding.js';
import { ownersOf } from '../correlate/owners.js';
import { objectId, type KubeObject } from '../model/object.js';
import { formatDuration } from '../words.js';
import type { Backing, Case, Decision } from './case.js';
import { dropIdleAdvice, dropIdleDoubts } from './doubts.js';
import { whyNeeded, whyWanted } from './needed.js';
import { judgeObject } from './object-verdict.js';
import { spreadKeeps } from './spread.js';
import { fallsShort, hasDeletions, objectsToDelete, resourcesToDelete } from './tally.js';
import { CONFIRMATION_MS, needsConfirmation, whyNotNow } from './timing.js';
import { isActiveDeletion, keep, type Keep, type Verdict } from './verdict.js';
import { whose } from './whose.js';

/** The one place where anything is decided to be deleted. */
export function decide(facts: Case): Decision {
  const { snapshot } = facts;
  const proven = new Set<Finding>();
  const verdicts: [Finding, Verdict][] = [];
  for (const finding of snapshot.graph.findings) {
    const answer = finding.kind.background ? undefined : whose(finding, facts);
    if (answer === 'ours') proven.add(finding);
    if (answer) verdicts.push([finding, answer === 'ours' ? judgeOurs(finding, facts) : answer]);
  }

  const resources = new Map(sortBy(verdicts, ([finding]) => idOf(finding)));
  const behind = backingsOf(snapshot.graph.findings);
  const drainable = snapshot.mode.drains ? (snapshot.inventory?.objects ?? []).filter(({ drain }) => drain) : [];
  const objects = new Map(
    sortBy(drainable, objectId).map((object): [KubeObject, Verdict] => {
      const findings = (behind.get(object) ?? []).map(({ finding }) => finding);
      return [object, judgeObject(object, findings, facts)];
    }),
  );
  const decision = { ...facts, resources, proven, objects, behind };
  spreadKeeps(decision);
  boundByPlan(decision);
  dropIdleDoubts(decision);
  dropIdleAdvice(decision);
  return decision;
}

/** Decides what may go right now: credentials and NodePools only once everything else has gone. */
export function decideInOrder(facts: Case): Decision {
  const whole = decide(facts);
  const hasLast =
    resourcesToDelete(whole).some(({ kind }) => kind.last) ||
    objectsToDelete(whole).some(({ drain }) => drain === 'last');
  if (!hasLast) return whole;
  const held = decide({ ...facts, circumstances: { ...facts.circumstances, holdLast: true } });
  return hasDeletions(held) || fallsShort(whole) ? held : whole;
}

const WITHDRAWN = keep('vetoed', 'the agreed plan leaves it');
const UNPLANNED = keep('unplanned', 'it is not in the agreed plan; run again');

/** This comes last: what stays with something else was never in the plan, and must keep that reason. */
function boundByPlan(decision: Decision): void {
  const { resources, objects, circumstances } = decision;
  const { approved, withdrawn } = circumstances;
  const overrule = (isOut: (key: string) => boolean, reason: Keep): void => {
    const goes = (key: string, verdict: Verdict): boolean => isActiveDeletion(verdict) && isOut(key);
    for (const [finding, verdict] of resources) if (goes(idOf(finding), verdict)) resources.set(finding, reason);
    for (const [object, verdict] of objects) if (goes(object.uid, verdict)) objects.set(object, reason);
    spreadKeeps(decision);
  };
  if (withdrawn?.size) overrule((key) => withdrawn.has(key), WITHDRAWN);
  if (approved) overrule((key) => !approved.has(key), UNPLANNED);
}

function judgeOurs(finding: Finding, facts: Case): Verdict {
  if (finding.resource.partOf === undefined && !finding.leaving) {
    const reason = whyNeeded(finding, facts) ?? whyNotNow(finding, facts);
    return reason ?? { action: 'delete', reason: reasonToDelete(finding, facts) };
  }
  const reason = finding.whole ? `the cloud removes it with ${describe(finding.whole)}` : 'the cloud is removing it';
  return whyWanted(finding, facts) ?? facts.circumstances.halt ?? { action: 'delete', reason, passive: true };
}

function reasonToDelete(finding: Finding, facts: Case): string {
  const named = evidenceOf(finding, 'named');
  if (named) return named.detail;
  const { mode, names } = facts.snapshot;
  const cluster = `cluster ${names[0] ?? ''}`;
  if (finding.identity === 'adopted') return `--adopt says that it belongs to ${cluster}`;
  if (finding.controller === undefined) return 'it has the tags, and --include-unproven is set';
  const made = `made by ${finding.controller}`;
  if (!mode.named) return `${made}, and it has the tags`;
  if (!mode.readsCluster) return `${made} for ${cluster}, which is gone`;
  if (mode.drains) return `${made} for ${cluster}, which is being torn down`;
  const [owner] = ownersOf(finding);
  const fate = finding.links.length > 0 ? 'no longer asks for it' : 'no longer exists';
  const orphan = owner
    ? `${made} for ${/^[AEIOU]/.test(owner.kind) ? 'an' : 'a'} ${owner.kind} that ${fate}`
    : `${made}, and nothing needs it any more`;
  if (!needsConfirmation(finding, facts)) return orphan;
  return `${orphan}; its age is unknown, so it is checked again after ${formatDuration(CONFIRMATION_MS)}`;
}

function backingsOf(findings: readonly Finding[]): Map<KubeObject, Backing[]> {
  const behind = new Map<KubeObject, Backing[]>();
  const linked = findings.filter(({ links }) => links.length > 0);
  for (const finding of sortBy(linked, idOf)) {
    for (const { object, via } of finding.links) addTo(behind, object, { finding, via });
  }
  return behind;
}
