// The third question: is it needed or wanted?
import { firstOf } from '../collections.js';
import {
  allEvidenceOf,
  belongsElsewhere,
  describe,
  evidenceOf,
  isKnownNode,
  isVouchedFor,
  type Finding,
} from '../correlate/finding.js';
import { listedKindOf } from '../correlate/objects.js';
import { destinationsOf, isRunning, trafficPath } from '../correlate/traffic.js';
import { objectId } from '../model/object.js';
import { flagWith } from '../words.js';
import { isListedIn, ownNames, type Case, type Rule } from './case.js';
import { keepNamesOf } from './keep-flag.js';
import { signOn, unlistedHost } from './life.js';
import { mayBeAnyClusters } from './namesakes.js';
import { doubtOver, keep, undecided, type Keep } from './verdict.js';
import { needsUnread, wishByProxy } from './wishes.js';

/** Why a resource of ours is wanted or needed, or may be. What stays with its neighbours is found later. */
export const whyNeeded: Rule = (finding, facts) => firstOf(RULES, (rule) => rule(finding, facts));

/** Why a resource of ours is wanted. This holds even for what the cloud would remove by itself. */
export const whyWanted: Rule = (finding, facts) =>
  unstamped(finding, facts) ?? wishFor(finding, facts) ?? holdsData(finding, facts);

/** What someone has said to keep this resource, whoever's it is. */
export const wishFor: Rule = (finding, facts) => ownWish(finding, facts) ?? wishByProxy(finding, facts);

const ownWish: Rule = (finding, { snapshot: { request, names }, survey, circumstances }) => {
  const policy = allEvidenceOf(finding, 'reclaim').find((evidence) => evidence.policy === 'Retain');
  const retained = policy ? `it is to be retained (${policy.detail})` : evidenceOf(finding, 'retained')?.detail;
  if (retained !== undefined) return keep('retained', retained);
  const isNamed = request.keep.length > 0 && survey.keeps.anyOf(keepNamesOf(finding, names));
  const mark = isNamed ? 'named by --keep' : evidenceOf(finding, 'marked')?.detail;
  if (mark !== undefined) return keep('marked', mark);
  if (isListedIn(circumstances.managed, finding)) return keep('state', 'Terraform manages it');
  const veto = circumstances.vetoed?.get(finding.resource.id);
  return veto === undefined ? undefined : keep('vetoed', veto);
};

const unstamped: Rule = ({ resource }, { circumstances }) => {
  const error = circumstances.unstamped?.get(resource.id);
  return error === undefined ? undefined : keep('failed', `the stamp that protects it was not written: ${error}`);
};

const holdsData: Rule = (finding, { snapshot: { request } }) => {
  if (!finding.kind.data || finding.resource.partOf !== undefined || request.data === 'force') return undefined;
  if (!evidenceOf(finding, 'reclaim')) {
    return keep('data', 'it holds data and its reclaim policy is unknown; --data force would delete it');
  }
  return request.data === 'keep' ? keep('data', 'it holds data; --data delete would delete it') : undefined;
};

const objectExists: Rule = ({ links }, { snapshot: { mode } }) => {
  const link = mode.drains ? undefined : links.find(({ object, via }) => !object.idle || via === 'handle');
  return link && keep('live', `${objectId(link.object)} exists`);
};

const objectUnlisted: Rule = ({ kind, owners, resource }, { snapshot: { inventory } }) => {
  if (!inventory) return undefined;
  const needed = [...owners.map(listedKindOf), ...(resource.machine ? ['Node'] : [])];
  // Nothing on a volume need say which object holds it, so every kind that could must have been seen.
  if (inventory.failures?.length && (kind.data || owners.length === 0)) needed.push(...(kind.madeFor ?? []));
  const missing = needed.find((objectKind) => !inventory.listedKinds.includes(objectKind));
  if (missing === undefined) return undefined;
  return keep('unreadable', `the cluster's ${missing} objects were not listed, so one may still need it`);
};

const objectHidden: Rule = (finding, { snapshot, survey: { hiddenNamespaces } }) => {
  if (hiddenNamespaces.size === 0 || isVouchedFor(finding)) return undefined;
  const owners = [...trafficPath(finding)].flatMap((each) => each.owners.map(({ namespace }) => namespace));
  return firstOf([...owners, ...finding.links.map(({ object }) => object.storage?.boundIn)], (namespace = '') => {
    const activity = hiddenNamespaces.get(namespace);
    if (activity === undefined) return undefined;
    const reason = `the API server shows no namespace ${namespace}, yet ${activity}: it may show only part of the cluster`;
    // The sweep stage of a destroy takes it once the cluster is gone.
    return doubtOver(finding, snapshot.mode.duringDestroy ? 'live' : 'disputed', reason, snapshot);
  });
};

/** What could not be read may be at work in a namespace that the API server does not show. */
const objectMayBeHidden: Rule = (finding, { snapshot: { inventory }, survey }) => {
  const unshown = finding.owners.find(
    ({ namespace }) => namespace && inventory?.namespaces?.includes(namespace) === false,
  );
  if (!unshown || isVouchedFor(finding)) return undefined;
  const gap = survey.gapIn(({ showsLife }) => showsLife === true);
  if (gap === undefined) return undefined;
  return keep('unreadable', `${gap}, so namespace ${unshown.namespace ?? ''} may be hidden and not gone`);
};

const servesCluster: Rule = (finding, { snapshot: { mode }, survey }) => {
  const evidence = evidenceOf(finding, 'cluster-wide');
  if (!evidence || !mode.named) return undefined;
  const goes = mode.readsCluster ? mode.drains && evidence.until === 'teardown' : survey.life.signs.length === 0;
  if (goes) return undefined;
  const reason = `it serves the whole cluster, which is alive (${evidence.detail})`;
  return keep(mode.readsCluster ? 'live' : 'waiting', reason);
};

const namedClusterLives: Rule = (finding, { snapshot, survey: { life }, circumstances }) => {
  const { mode } = snapshot;
  if (!mode.named || mode.readsCluster || life.state === 'dead') return undefined;
  if (life.signs.length === 0) return keep('unreadable', `${life.reason}, so the cluster may be alive`);
  // While a destroy runs, a leaked interface is free at once; the rest only once the cluster is seen to go down.
  const own = signOn(finding, snapshot);
  const madeForObject = finding.owners.length > 0 || finding.kind.data === true || finding.kind.last === true;
  if (mode.duringDestroy && !own && (circumstances.goingDown || !madeForObject)) return undefined;
  const state = life.state === 'alive' ? 'is still' : 'may be';
  return keep('waiting', `the cluster ${state} alive: ${(own ?? life.signs[0])?.detail ?? ''}`);
};

const taggedClusterLives: Rule = (finding, { snapshot, survey }) => {
  if (snapshot.mode.named) return undefined;
  const { clusters, kind, resource } = finding;
  const mayBeAny = mayBeAnyClusters(finding, snapshot.knowledge);
  const own = survey.lifeOf(clusters, resource.network && snapshot.request.network);
  const life = mayBeAny ? survey.lifeOf('any', undefined) : own;
  // What was made for a node, and not for an object, is of a cluster in its own network.
  const isLocal = mayBeAny && !kind.data && finding.owners.length === 0;
  const near = life.signs.find((sign) => !isLocal || sign.finding.resource.network === resource.network);
  const signs = [signOn(finding, snapshot), own.signs[0], near];
  const alive = signs.slice(0, 2).find((sign) => sign?.state === 'alive');
  if (alive) return keep('live', `its cluster is alive: ${alive.detail}`);
  const unread = life.unread ?? (mayBeAny && kind.data ? survey.gapIn(() => true) : undefined);
  if (unread !== undefined) return keep('unreadable', `${unread}, so the cluster may be alive`);
  const sign = signs.find((it) => it !== undefined);
  const [cluster] = mayBeAny ? [] : clusters;
  const flags = cluster ? [flagWith('cluster', cluster), '--assume-dead'] : [flagWith('keep', resource.id)];
  const subject = mayBeAny ? 'nothing says whose it is, and a cluster' : 'its cluster';
  return sign && undecided('live', `${subject} may be alive: ${sign.detail}`, flags);
};

const servesOthers: Rule = (finding, { snapshot }) => {
  const own = ownNames(finding, snapshot);
  const machines = destinationsOf(finding, snapshot.graph).map(({ machine }) => machine);
  const served = [...trafficPath(finding), ...machines.filter(isRunning).filter((machine) => !isKnownNode(machine))];
  const other = served.find((next) => next !== finding && belongsElsewhere(next, own));
  const verb = other?.resource.machine ? 'sends traffic to' : 'serves';
  return other && keep('shared', `it ${verb} ${describe(other)} of cluster ${other.clusters.join(', ')}`);
};

const pathUnread: Rule = (finding, { snapshot, survey }) => {
  const unread = [...trafficPath(finding)].find(({ resource }) => resource.unreadable !== undefined);
  const leadsNowhere = destinationsOf(finding, snapshot.graph).some(({ machine }) => !machine);
  const gap = unread ? `${describe(unread)} could not be read` : leadsNowhere ? survey.namesakeGap : undefined;
  return gap === undefined ? undefined : keep('unreadable', `${gap}, so it may serve another cluster`);
};

const usersUnlisted: Rule = ({ kind }, { snapshot: { failedKinds, knowledge } }) => {
  const unlisted = knowledge.kinds.find(({ name }) => failedKinds.has(name) && kind.blockedBy?.includes(name));
  return unlisted && keep('unreadable', `the ${unlisted.label} listing failed, so it may still be in use`);
};

const attached: Rule = (finding, facts) => {
  const life = evidenceOf(finding, 'life');
  const host = unlistedHost(finding, facts.snapshot);
  const use = (life?.doubtful ? undefined : life?.detail) ?? (host && `it ${host}`);
  if (use === undefined) return undefined;
  if (facts.snapshot.mode.readsCluster) return heldByNode(finding, use, facts);
  return keep('blocked', `${use}; detach it first`);
};

/** The verdict on something that a node of the live cluster uses. The drain is about to free a claim's volume. */
export function heldByNode(finding: Finding, use: string, { snapshot, circumstances }: Case): Keep | undefined {
  const claimed = finding.kind.data && finding.links.some(({ object }) => object.drain !== undefined);
  if (!snapshot.mode.drains || !claimed) return keep('live', use);
  if (!finding.links.some(({ object }) => circumstances.drained?.has(object.uid))) return undefined;
  if (snapshot.mode.duringDestroy) return keep('live', `${use}; the sweep takes it once the node is gone`);
  return keep('blocked', `${use}, and nothing detaches it; sweep again once the node is gone`);
}

const RULES = [
  whyWanted,
  objectExists,
  objectUnlisted,
  objectHidden,
  objectMayBeHidden,
  servesCluster,
  namedClusterLives,
  taggedClusterLives,
  servesOthers,
  pathUnread,
  usersUnlisted,
  needsUnread,
  attached,
];
