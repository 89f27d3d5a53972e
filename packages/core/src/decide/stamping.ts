import { allEvidenceOf, evidenceOf, type Finding } from '../correlate/finding.js';
import { sourcesOf } from '../correlate/inherit.js';
import type { KubeObject } from '../model/object.js';
import type { Tags } from '../model/resource.js';
import { STAMP } from '../stamps.js';
import { isListedIn, type Decision, type Snapshot } from './case.js';
import { placeOf } from './namesakes.js';
import { isActiveDeletion } from './verdict.js';

/** What this run knows of a resource, and a later run may not. Undefined if there is nothing. */
export function stampsFor(finding: Finding, decision: Decision): Tags | undefined {
  if (decision.stamps) return decision.stamps.get(finding);
  const { snapshot, survey, circumstances } = decision;
  const { resource, kind } = finding;
  if (circumstances.halt || isListedIn(circumstances.managed, finding)) return undefined;
  if (resource.partOf !== undefined || finding.leaving) return undefined;
  // An imported volume is not proven ours, yet may carry the tags by which a later sweep would take it.
  const atRisk = finding.controller !== undefined && survey.selected.has(finding) && finding.links.length > 0;
  const proven = decision.proven.has(finding);
  if (!proven && !atRisk) return undefined;

  const stamps: Record<string, string> = {};
  const wanted = evidenceOf(finding, 'retained') ?? finding.links.find(({ object }) => isMarked(object, snapshot));
  if (wanted) stamps[STAMP.keep] = 'true';
  const policies = allEvidenceOf(finding, 'reclaim').map(({ policy }) => policy);
  if (policies.includes('Retain')) stamps[STAMP.reclaim] = 'Retain';
  if (!snapshot.mode.drains) {
    // A sweep takes back a stamp that permits what the cluster no longer does, and saves proof that it will delete.
    const isOutdated = snapshot.mode.readsCluster && resource.tags[STAMP.reclaim] === 'Delete' && protects(stamps);
    return isOutdated ? { [STAMP.reclaim]: 'Retain' } : proofToSave(finding, decision);
  }
  if (proven && kind.stamp) {
    const [cluster] = finding.clusters;
    const network = snapshot.request.network ?? (survey.networks.length === 1 ? survey.networks[0] : undefined);
    if (policies.length > 0) stamps[STAMP.reclaim] ??= 'Delete';
    if (finding.identity !== 'recorded' && cluster !== undefined) stamps[STAMP.cluster] = cluster;
    const worthPlacing = Object.keys(stamps).length > 0 || survey.contested.size > 0;
    if (resource.network === undefined && network !== undefined && worthPlacing) stamps[STAMP.network] = network;
  }
  const isMissing = ([key, value]: [string, string]): boolean =>
    key === STAMP.reclaim ? resource.tags[key] !== value : resource.tags[key] === undefined;
  const missing = Object.entries(stamps).filter(isMissing);
  if (missing.length === 0 || (!kind.stamp && !evidenceOf(finding, 'retained') && !kind.data)) return undefined;
  const due = Object.fromEntries(missing);
  // A stamp can give a later sweep its proof, so an agreed plan bounds stamps as it bounds deletions.
  return circumstances.reviewed?.has(resource.id) === false && !protects(due) ? undefined : due;
}

/** If a sweep is killed between two deletions, the next run must still be able to prove the second resource. */
function proofToSave(finding: Finding, { resources, snapshot, survey }: Decision): Tags | undefined {
  const { kind, clusters, usedBy, attachments } = finding;
  const [cluster] = clusters;
  if (!kind.stamp || cluster === undefined || !isActiveDeletion(resources.get(finding))) return undefined;
  const earlier = [...usedBy, ...attachments].filter((other) => isActiveDeletion(resources.get(other)));
  if (earlier.length === 0) return undefined;
  const { network } = snapshot.request;
  const losesName =
    finding.identity === 'inherited' && sourcesOf(finding, snapshot.graph).every((source) => earlier.includes(source));
  const losesPlace = network !== undefined && placeOf(finding) === undefined && survey.contested.has(cluster);
  if (!losesName && !losesPlace) return undefined;
  return { ...(losesName && { [STAMP.cluster]: cluster }), ...(losesPlace && { [STAMP.network]: network }) };
}

/** The mark on a NodePool or a Gateway covers what stands behind its children. */
function isMarked({ keptBy, parent }: KubeObject, { objects }: Snapshot): boolean {
  return keptBy !== undefined || objects.named({ kind: '', uid: parent }).some((owner) => owner.keptBy !== undefined);
}

/** Without these stamps, a later sweep could delete what must stay. */
export function protects(stamps: Tags): boolean {
  return stamps[STAMP.keep] !== undefined || stamps[STAMP.reclaim] === 'Retain';
}
