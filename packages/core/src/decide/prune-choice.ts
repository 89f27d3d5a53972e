// Which clusters a prune sweeps.
import picomatch from 'picomatch';
import type { Correlation } from '../correlate/correlate.js';
import { evidenceOf, liesOutside, type Finding } from '../correlate/finding.js';
import type { SeenCluster } from '../explain/census.js';
import type { PruneReport, PruneRequest } from '../model/prune-schema.js';
import { flagWith, formatDuration } from '../words.js';
import type { Snapshot } from './case.js';
import { keepMatcher } from './keep-flag.js';
import { givenName, kinIn } from './kin.js';
import { askAboutLife } from './life.js';

/** A name is no path, so dots and slashes are ordinary letters. */
const GLOB = { dot: true, bash: true, nonegate: true, noextglob: true, posix: true };

/** Whether a name matches one of the patterns. */
export function nameMatcher(patterns: readonly string[], { ignoreCase = false } = {}): (name: string) => boolean {
  const matches = picomatch([...patterns], { ...GLOB, nocase: ignoreCase });
  return (name) => matches(name);
}

/** Why a cluster whose name matches is left alone. */
export interface Exception {
  readonly reason: string;
  /** It may be due, but nothing shows that. */
  readonly undecided?: boolean;
  /** It is due, so the run is not finished. */
  readonly unfinished?: boolean;
}

/** A region's listing, and its clusters whose name matches. */
export interface Census {
  readonly account: Snapshot;
  readonly clusters: readonly SeenCluster[];
}

/** Gives whether `--match` takes a listed name. A wildcard is tried on the name that the cluster was given, not on an ID. */
export function matchesIn({ match }: PruneRequest, account: Correlation): (name: string) => boolean {
  const matches = nameMatcher(match);
  return (name) => match.includes(name) || matches(givenName(name, account));
}

/** Gives the user's reason to leave a cluster alone, if there is one. Case is ignored, since that spares more. */
export function wishesIn(
  { except, keep }: PruneRequest,
  account: Correlation,
): (name: string) => Exception | undefined {
  const wishes = [
    ...except.map((text) => ({ flag: 'except', text, matches: nameMatcher([text], { ignoreCase: true }) })),
    ...keep.map((text) => {
      const matcher = keepMatcher([text]);
      return { flag: 'keep', text, matches: (name: string) => matcher.anyOf([name]) };
    }),
  ];
  const kinOf = kinIn(account);
  return (name) => {
    const kin = kinOf(name);
    const names = ({ text, matches }: (typeof wishes)[number]): boolean =>
      kin.some((it) => matches(it) || account.knowledge.mayStandFor?.(it, text));
    const wish = wishes.find(names);
    return wish && { reason: `${flagWith(wish.flag, wish.text)} names it` };
  };
}

interface Fleet {
  readonly regions: readonly Census[];
  /** Those that were asked for, and could not be read at all. */
  readonly unread: readonly string[];
  /** The plan that is being applied. */
  readonly saved: PruneReport | undefined;
}

export type WhyUntouched = (cluster: SeenCluster) => Exception | undefined;

/** Gives the reason, if there is one, not to sweep a cluster of this region whose name matches. */
export function exceptionsIn({ account }: Census, request: PruneRequest, fleet: Fleet): WhyUntouched {
  const wishFor = wishesIn(request, account);
  const whyTooYoung = agesIn(account, request.olderThanMs);
  const homeOf = homesBeside(account, request, fleet);
  const keyOf = (name: string, network = ''): string => JSON.stringify([name, network]);
  const swept = fleet.saved?.clusters.filter(({ outcome, scope }) => outcome && scope.region === account.scope.region);
  const agreed = swept && new Set(swept.map(({ name, scope }) => keyOf(name, scope.network)));
  return (cluster) => {
    const { name, network } = cluster;
    const exception = wishFor(name) ?? whyNotDead(cluster);
    if (exception) return exception;
    // Data is copied between regions with its tags, and only a network would show that this is another cluster.
    const home = network === undefined ? homeOf(name) : undefined;
    if (home !== undefined) return { reason: `a cluster of this name may be alive in ${home}`, undecided: true };
    const young = whyTooYoung(name, network);
    if (!agreed) return young;
    // An earlier attempt at the plan may have deleted all that showed the cluster's age.
    if (agreed.has(keyOf(name, network))) return young?.undecided ? undefined : young;
    return young ?? { reason: 'it is not in the agreed plan; run prune again', unfinished: true };
  };
}

function whyNotDead({ life: { state, reason } }: SeenCluster): Exception | undefined {
  if (state === 'dead') return undefined;
  return state === 'alive' ? { reason: 'it is alive' } : { reason: `it may be alive: ${reason}`, undecided: true };
}

/** Gives another region in which a cluster of this name is not known to be dead and old. */
function homesBeside(own: Snapshot, request: PruneRequest, fleet: Fleet): (name: string) => string | undefined {
  const others = fleet.regions
    .filter(({ account }) => account !== own)
    .map(({ account }) => ({ account, lifeOf: askAboutLife(account), young: agesIn(account, request.olderThanMs) }));
  return (name) => {
    const mayBeHome = ({ lifeOf, young }: (typeof others)[number]): boolean => {
      const age = young(name, undefined);
      return lifeOf([name], undefined).state !== 'dead' || (age !== undefined && !age.undecided);
    };
    return others.find(mayBeHome)?.account.scope.region ?? fleet.unread[0];
  };
}

/** A cluster that is being created has resources before it has a control plane or a node. */
function agesIn(account: Snapshot, limitMs: number): (name: string, network?: string) => Exception | undefined {
  const kinOf = kinIn(account);
  // A backup tool goes on copying a dead cluster's tags.
  const isBackup = (finding: Finding): boolean => finding.kind.data === true && !!evidenceOf(finding, 'exempt');
  // What is labelled with a name that several clusters share may be any one's.
  const labelledFor = (name: string): Finding[] =>
    account.graph.findings.filter((it) => it.clusters.length === 0 && Object.values(it.resource.tags).includes(name));
  return (name, network) => {
    if (limitMs === 0) return undefined;
    const given = givenName(name, account);
    const all = [...account.membersOf(kinOf(name)), ...(given === name ? [] : labelledFor(given))];
    const newest = all
      .filter((finding) => !liesOutside(finding, network) && !isBackup(finding))
      .reduce((latest, { resource }) => Math.max(latest, resource.createdAt ?? -Infinity), -Infinity);
    if (newest === -Infinity) {
      return { reason: 'none of its resources shows its age; --older-than 0 would take it', undecided: true };
    }
    const ageMs = Math.max(0, account.takenAt + account.clockOffsetMs - newest);
    if (ageMs >= limitMs) return undefined;
    const [age, limit] = [formatDuration(ageMs), formatDuration(limitMs)];
    return { reason: `its newest resource is ${age} old, less than --older-than ${limit}` };
  };
}
