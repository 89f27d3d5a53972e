// The first question: whose is it?
import { firstOf, unique } from '../collections.js';
import {
  allEvidenceOf,
  belongsElsewhere,
  describe,
  evidenceOf,
  hasExactLink,
  isKnownNode,
  isVouchedFor,
  liesOutside,
  type Finding,
} from '../correlate/finding.js';
import { destinationsOf, hostsOf, isRunning } from '../correlate/traffic.js';
import { flagWith } from '../words.js';
import { networksSeen, type Case, type Rule, type Snapshot } from './case.js';
import { describeNetwork, hasOwnProof, placeOf } from './namesakes.js';
import { wishFor } from './needed.js';
import { doubtOver, keep, undecided, type Keep } from './verdict.js';

/**
 * `ours`, or why it stays: it is another's, or it is undecided. Undefined for another's resource that does not come
 * close enough for the user to wonder.
 */
export function whose(finding: Finding, facts: Case): 'ours' | Keep | undefined {
  if (!facts.survey.selected.has(finding)) return nearMiss(finding, facts);
  const verdict = firstOf(RULES, (rule) => rule(finding, facts));
  const isGuess = verdict?.cause === 'twin' && !facts.snapshot.inventory?.listedKinds.includes('Node');
  if (isGuess) return keep('unreadable', "the cluster's Node objects were not listed, so it may be another cluster's");
  return verdict ?? 'ours';
}

const exempt: Rule = (finding, { survey }) => {
  const isLifted = finding.identity === 'adopted' && survey.life.state === 'dead';
  const evidence = allEvidenceOf(finding, 'exempt').find(({ adoptable }) => !(adoptable && isLifted));
  return evidence && keep('exempt', evidence.detail);
};

const outOfScope: Rule = (finding, { snapshot: { request, graph } }) => {
  // An address is where its load balancer is.
  const anchored = unique(finding.anchors.map(({ resource }) => resource.network));
  const network = placeOf(finding) ?? (anchored.length === 1 ? anchored[0] : undefined);
  if (request.network === undefined || network === undefined || network === request.network) return undefined;
  return keep('out-of-scope', `it belongs to ${describeNetwork(network, graph)}, outside --network`);
};

const neverDeleted: Rule = (finding) => {
  if (finding.kind.delete || finding.resource.partOf !== undefined) return undefined;
  return keep('exempt', evidenceOf(finding, 'notice')?.detail ?? `unmoor deletes no ${finding.kind.label}`);
};

const unreadable: Rule = ({ resource }) =>
  resource.unreadable === undefined ? undefined : keep('unreadable', `it could not be read: ${resource.unreadable}`);

const noFingerprint: Rule = (finding, { snapshot }) => {
  const { request, remembered } = snapshot;
  const subject = finding.whole ?? finding;
  if (subject.controller !== undefined || isVouchedFor(subject)) return undefined;
  if (finding.leaving && remembered.has(finding)) return undefined;
  // A machine that no controller launched is a node, and so is infrastructure under every flag.
  if (finding.resource.machine) return keep('exempt', 'it is a node, not the work of a controller');
  if (request.includeUnproven) return undefined;
  const suspect = evidenceOf(finding, 'suspect');
  if (suspect) return doubtOver(finding, 'unproven', suspect.detail, snapshot);
  const match = request.tags.length > 0 ? 'it has the tags' : "it carries the cluster's name";
  const flag = request.tags.length > 0 ? '; --include-unproven would take it' : '';
  return keep('unproven', evidenceOf(finding, 'notice')?.detail ?? `${match} but no controller's fingerprint${flag}`);
};

const shared: Rule = (finding, { snapshot: { names, mode, knowledge }, survey }) => {
  const own = mode.named ? names : finding.clusters.slice(0, 1);
  const isOverruled = (cluster: string): boolean =>
    (finding.whole ?? finding).identity === 'adopted' &&
    (knowledge.defaultClusterNames?.includes(cluster) === true || survey.lifeOf([cluster], undefined).state === 'dead');
  // A user that goes by an alias which other clusters have too may be one of those.
  const mayBeAnother = (cluster: string): boolean =>
    survey.contested.has(cluster) && !finding.clusters.includes(cluster);
  const other = [
    ...allEvidenceOf(finding, 'cluster').filter(({ cluster }) => !own.includes(cluster) && !isOverruled(cluster)),
    ...allEvidenceOf(finding, 'user').filter(({ cluster }) => !own.includes(cluster) || mayBeAnother(cluster)),
  ].at(0);
  return other && keep('shared', `it is shared with cluster ${other.cluster} (${other.detail})`);
};

/** It sends traffic to a running machine that the API server does not know, and that no other cluster claims. */
const servesStranger: Rule = (finding, facts) => {
  const { snapshot, survey } = facts;
  if (!snapshot.mode.readsCluster || (!snapshot.mode.drains && hasExactLink(finding))) return undefined;
  const destinations = destinationsOf(finding, snapshot.graph);
  const isLinked = destinations.length > 0 && [finding, ...finding.usedBy].some(hasExactLink);
  const strangers = destinations.filter(({ machine, target }) => {
    if (!isRunning(machine) || isKnownNode(machine) || belongsElsewhere(machine, snapshot.names)) return false;
    // A live object vouches for a nameless machine only where Nodes cannot, or where the target is stale.
    return machine.clusters.length > 0 || !isLinked || (survey.knowsNodes && target.health !== 'unhealthy');
  });
  const stranger = strangers[0]?.machine;
  if (!stranger) return undefined;
  const traffic = `it sends traffic to ${describe(stranger)}, which is no node of this cluster`;
  const isMixed = destinations.some(({ machine }) => machine && isKnownNode(machine));
  const isDisputed = isMixed || (isLinked && strangers.every(({ machine }) => machine?.clusters.length === 0));
  const tie = isMixed ? 'also to one that is' : 'an object of this cluster points at it';
  const reason = isDisputed ? `${traffic}, and ${tie}` : `${traffic}: another cluster may have the same name`;
  if (!isDisputed && strangers.some(({ target }) => target.health !== 'unhealthy')) return keep('twin', reason);
  if ([finding, ...finding.usedBy].some(isVouchedFor)) return undefined;
  return wishFor(finding, facts) ?? doubtOver(finding, isDisputed ? 'disputed' : 'twin', reason, snapshot);
};

const strangeMachine: Rule = (finding, { snapshot, survey }) => {
  if (!snapshot.mode.readsCluster || !isRunning(finding) || !survey.served.has(finding)) return undefined;
  if (hasExactLink(finding) || isVouchedFor(finding)) return undefined;
  const reason = 'it runs and is no node of this cluster: it may belong to another cluster of the same name';
  return doubtOver(finding, 'twin', reason, snapshot);
};

/** Where a second cluster of the name is possible, the name alone proves nothing. */
const namesake: Rule = (finding, { snapshot, survey }) => {
  const { mode, names, request } = snapshot;
  const inNetwork = finding.resource.network !== undefined;
  const contest = inNetwork ? survey.twin : firstOf(finding.clusters, (name) => survey.contested.get(name));
  // A twin in the same network shows only by its machines, and by what its load balancers and volumes serve.
  const gap =
    (inNetwork && request.network !== undefined ? undefined : survey.namesakeGap) ??
    (mode.readsCluster ? survey.gapIn(({ showsLife }) => showsLife === true) : undefined);
  if (!mode.named || finding.leaving || (contest ?? gap) === undefined) return undefined;
  const mayHaveTwin = mode.readsCluster && (survey.twin ?? gap) !== undefined;
  if (hasOwnProof(finding, names, mayHaveTwin ? undefined : request.network, snapshot)) return undefined;
  if (contest === undefined) return keep('unreadable', `${gap ?? ''}, so another cluster may have this name`);
  const [host, ...others] = finding.kind.data ? hostsOf(finding, snapshot.graph) : [];
  if (host && [host, ...others].every((it) => liesOutside(it, request.network) && !isKnownNode(it))) {
    const place = describeNetwork(host.resource.network ?? '', snapshot.graph);
    return keep('out-of-scope', `it is attached to a machine in ${place}, outside --network`);
  }
  const reason = `${contest}, and nothing else ties it to this cluster`;
  return doubtOver(finding, inNetwork ? 'twin' : 'unproven', reason, snapshot);
};

const RULES = [
  exempt,
  outOfScope,
  neverDeleted,
  unreadable,
  noFingerprint,
  shared,
  servesStranger,
  strangeMachine,
  namesake,
];

function nearMiss(finding: Finding, facts: Case): Keep | undefined {
  const { snapshot } = facts;
  const { request, names } = snapshot;
  const use = allEvidenceOf(finding, 'user').find(({ cluster }) => names.includes(cluster));
  const { decidedBy, detail: lack } = evidenceOf(finding, 'suspect') ?? {};
  const settling = decidedBy && names.length > 0 ? [flagWith(decidedBy.flag, decidedBy.value)] : undefined;
  const mayBeAlias = settling !== undefined && finding.clusters.length > 0 && !liesOutside(finding, request.network);
  const isTied = request.tags.length === 0 && (finding.links.length > 0 || use !== undefined || mayBeAlias);
  if (!isTied && (belongsElsewhere(finding, names) || liesOutside(finding, request.network))) return undefined;
  if (finding.resource.unreadable !== undefined || request.tags.length > 0) return unreadable(finding, facts);

  const notice = evidenceOf(finding, 'notice')?.detail;
  const suspicion =
    finding.controller && !settling ? `${finding.controller} made it, but nothing says for which cluster` : lack;
  const doubt = (reason: string): Keep => {
    const isMoot = suspicion === undefined || (exempt(finding, facts) ?? neverDeleted(finding, facts));
    if (isMoot) return keep('unproven', reason);
    return settling ? undecided('unproven', reason, settling) : doubtOver(finding, 'unproven', reason, snapshot);
  };
  if (mayBeAlias) return doubt(lack ?? '');
  if (notice !== undefined) return doubt(notice);
  if (use) return keep('shared', `the cluster uses it without owning it (${use.detail})`);
  if (isTied) return explainLink(finding, snapshot);

  const [place, networks] = [placeOf(finding), networksSeen(facts)];
  const isNearby =
    place === undefined
      ? !finding.kind.data || request.data !== 'keep' || !finding.usedBy.some((user) => belongsElsewhere(user, names))
      : networks.length === 0 || place === request.network || networks.includes(place);
  return suspicion !== undefined && isNearby ? doubt(suspicion) : undefined;
}

/** An object of the cluster points at it, and it does not carry the cluster's name. */
function explainLink(finding: Finding, snapshot: Snapshot): Keep {
  const exemption = evidenceOf(finding, 'exempt') ?? evidenceOf(finding, 'retained');
  if (exemption) return keep('exempt', exemption.detail);
  if (finding.controller === undefined) return keep('exempt', 'the cluster uses it, but no controller made it');
  const [other] = finding.clusters;
  if (other === undefined) {
    return doubtOver(finding, 'unproven', 'the cluster points at it, but nothing proves that it made it', snapshot);
  }
  const alias = flagWith('cluster-alias', other);
  const reason = `it names cluster ${other}; if that is this one, add ${alias}`;
  if (snapshot.knowledge.defaultClusterNames?.includes(other)) return doubtOver(finding, 'unproven', reason, snapshot);
  return undecided('unproven', reason, [alias]);
}
