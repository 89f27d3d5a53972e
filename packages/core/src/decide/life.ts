// The second question: is the cluster alive?
import { firstOf, sortBy, unique } from '../collections.js';
import type { Correlation } from '../correlate/correlate.js';
import { describe, evidenceOf, idOf, liesOutside, type Finding } from '../correlate/finding.js';
import { destinationsOf, hostsOf, isRunning } from '../correlate/traffic.js';
import { liesInNetworks, type Kind } from '../model/provider.js';
import { STAMP } from '../stamps.js';
import { listSome } from '../words.js';
import { findGap } from './gaps.js';
import { contestOver, networksOf } from './namesakes.js';

/** What a resource shows of its cluster: that it is `alive`, or that it may be. */
export interface Sign {
  readonly finding: Finding;
  readonly state: 'alive' | 'unknown';
  readonly detail: string;
  /** It is being deleted. */
  readonly ending?: boolean | undefined;
}

export interface Life {
  readonly state: 'alive' | 'dead' | 'unknown';
  readonly reason: string;
  /** The certain ones first. */
  readonly signs: readonly Sign[];
  /** What could have shown life and could not be read. */
  readonly unread?: string | undefined;
}

/** The life of the cluster that has these names, in this network or in any. `any` takes all clusters as one. */
export type LifeOf = (names: readonly string[] | 'any', network: string | undefined) => Life;

export const DEAD: Life = { state: 'dead', reason: 'nothing that carries its name shows a sign of life', signs: [] };

/** Answers once for each cluster. */
export function askAboutLife(correlation: Correlation): LifeOf {
  const answers = new Map<string, Life>();
  const nameless = sortBy(namelessNodes(correlation), ({ finding }) => idOf(finding));
  const unattributed = correlation.graph.findings.filter(isUnattributed);
  return (names, network) => {
    const key = JSON.stringify([names, network]);
    const answer = answers.get(key) ?? judgeLife(names, network, nameless, unattributed, correlation);
    answers.set(key, answer);
    return answer;
  };
}

/** It names a cluster, or a controller made it for one. */
export function isOfAnyCluster({ clusters, controller }: Finding): boolean {
  return clusters.length > 0 || controller !== undefined;
}

function judgeLife(
  asked: readonly string[] | 'any',
  network: string | undefined,
  nameless: readonly Sign[],
  unattributed: readonly Finding[],
  correlation: Correlation,
): Life {
  const members =
    asked === 'any' ? sortBy(correlation.graph.findings.filter(isOfAnyCluster), idOf) : correlation.membersOf(asked);
  const names = asked === 'any' ? unique(members.flatMap(({ clusters }) => clusters)) : asked;
  const sole = names.filter((name) => !contestOver(name, network, correlation));
  const found = members.flatMap((finding) => {
    const sign = liesOutside(finding, network) ? undefined : signOn(finding, correlation);
    const isPlaced = finding.resource.network !== undefined || finding.kind.controlPlane === true;
    if (!sign || isPlaced || network === undefined || finding.clusters.some((name) => sole.includes(name)))
      return sign ?? [];
    return underSharedName(sign, network, correlation) ?? [];
  });
  const certain = found.filter(({ state }) => state === 'alive');
  const doubtful = found.filter(({ state }) => state !== 'alive');
  const networks = network === undefined ? networksOf(members) : [network];
  const signs = [
    ...certain,
    ...doubtful,
    ...nameless.filter(({ finding }) => networks.some((it) => it === finding.resource.network)),
  ];
  // Beside a machine that names no cluster, whatever can be attached to it may be the only sign.
  const isBesideOne = unattributed.some((machine) => !liesOutside(machine, network));
  const mayHide = (kind: Kind): boolean => isBesideOne && liesInNetworks(kind);
  const unread = findGap(correlation, (kind) => kind.showsLife === true || mayHide(kind), names, network);
  const details = (certain.length > 0 ? certain : signs).map(({ detail }) => detail);
  if (certain.length > 0) return { state: 'alive', reason: listSome(details, 2), signs, unread };
  if (unread === undefined && signs.length === 0) return DEAD;
  return { state: 'unknown', reason: unread ?? listSome(details, 2), signs, unread };
}

/** A controller's attachment shows that a machine is a node. If neither names a cluster, it may be that of any near it. */
function namelessNodes({ graph }: Correlation): Sign[] {
  return graph.findings.flatMap((finding) => {
    const isNameless = finding.controller !== undefined && finding.clusters.length === 0;
    const node = isNameless ? hostsOf(finding, graph).find(isUnattributed) : undefined;
    if (!node) return [];
    const detail = `${describe(node)} runs in its network and names no cluster, though ${describe(finding)} shows it to be a node`;
    return { finding, state: 'unknown', detail };
  });
}

/** A sign outside any network, under a name that several clusters have, may be that of any of them. */
function underSharedName(sign: Sign, network: string | undefined, { graph }: Correlation): Sign | undefined {
  const stamped = sign.finding.resource.tags[STAMP.network];
  if (stamped === network) return sign;
  const machines = hostsOf(sign.finding, graph);
  const isPlaced = stamped !== undefined || machines.length > 0;
  if (isPlaced && machines.every((machine) => liesOutside(machine, network))) return undefined;
  return { ...sign, state: 'unknown', detail: `${sign.detail}, under a name that other clusters have too` };
}

/** What, if anything, shows on this resource that its cluster is alive, or may be. */
export function signOn(finding: Finding, correlation: Correlation): Sign | undefined {
  const sign = (state: Sign['state'], what: string, ending?: boolean): Sign => ({
    finding,
    state,
    detail: `${describe(finding)}${what}`,
    ending,
  });
  const life = evidenceOf(finding, 'life');
  if (life && !life.doubtful) return sign('alive', `: ${life.detail}`, life.ending);
  const { machine: node } = finding.resource;
  if (node && finding.controller === undefined && finding.clusters.length > 0) {
    return node.running
      ? sign('alive', ' is running')
      : sign('unknown', ' is stopped, so the cluster may only be paused');
  }
  // A machine that a provisioner launched outlives its cluster, and goes on answering health checks.
  const destinations = destinationsOf(finding, correlation.graph).filter(({ machine }) => !machine?.controller);
  for (const { target, machine } of destinations) {
    if (target.health !== 'healthy' && !(target.health === 'unknown' && isRunning(machine))) continue;
    const to = target.health === 'healthy' ? 'has the healthy target' : 'sends traffic to';
    return sign('alive', ` ${to} ${machine ? describe(machine) : target.reference}`, machine?.leaving);
  }
  const target = destinations.map(({ machine }) => machine).find(isUnattributed);
  if (target) return sign('unknown', ` has a target on ${describe(target)}, which runs and names no cluster`);
  if (life) return sign('unknown', `: ${life.detail}`);
  const attachment = doubtfulAttachment(finding, correlation);
  return attachment === undefined ? undefined : sign('unknown', ` ${attachment}`);
}

export function isUnattributed(machine: Finding | undefined): machine is Finding {
  return isRunning(machine) && machine.clusters.length === 0 && machine.controller === undefined;
}

function doubtfulAttachment(finding: Finding, correlation: Correlation): string | undefined {
  const isExempt = !finding.whole && evidenceOf(finding, 'exempt') !== undefined;
  // A restored backup has the cluster's tags, and says nothing of the cluster.
  if (isExempt && finding.kind.data) return undefined;
  const machine = hostsOf(finding, correlation.graph).find(isUnattributed);
  if (machine) return `is attached to ${describe(machine)}, which runs and names no cluster`;
  return isExempt || finding.controller === undefined ? undefined : unlistedHost(finding, correlation);
}

/** Says so if it is attached to a machine that the listing lacks, and that this run has not deleted. */
export function unlistedHost({ resource }: Finding, { graph, wasProven }: Correlation): string | undefined {
  return firstOf(resource.hosts ?? [], (host) =>
    graph.find(host).length > 0 || wasProven(host)
      ? undefined
      : `is attached to ${host === '' ? 'a machine' : host}, which no listing shows`,
  );
}

/** The resources whose details could still show one of these clusters to be alive. */
export function possibleWitnesses(correlation: Correlation, isAskedAbout: (cluster: string) => boolean): Finding[] {
  const lifeOf = askAboutLife(correlation);
  return correlation.graph.findings.filter((finding) => {
    const { network } = finding.resource;
    const asked = finding.kind.showsLife ? finding.clusters.filter(isAskedAbout) : [];
    // The details of a sign can also place it in another network, where it speaks for another cluster.
    const isUnplaced = asked.length > 0 && network === undefined && signOn(finding, correlation) !== undefined;
    return isUnplaced || asked.some((cluster) => lifeOf([cluster], network).state !== 'alive');
  });
}
