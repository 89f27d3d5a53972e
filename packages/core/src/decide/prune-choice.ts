// Which clusters a prune sweeps.
import picomatch from 'picomatch';
import { unique } from '../collections.js';
import type { Correlation } from '../correlate/correlate.js';
import { evidenceOf, liesOutside, type Finding } from '../correlate/finding.js';
import type { SeenCluster } from '../explain/census.js';
import type { PruneReport, PruneRequest } from '../model/prune-schema.js';
import { flagWith, formatDuration } from '../words.js';
import type { Snapshot } from './case.js';
import { keepMatcher } from './keep-flag.js';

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
}

/** A cluster that shares its name goes by an ID. The user's patterns are tried on both. */
export function namesFor(name: string, { membersOf }: Correlation): string[] {
  const members = membersOf([name]).filter(({ clusters }) => clusters.length === 1);
  return unique([name, ...members.flatMap((finding) => evidenceOf(finding, 'namesake')?.name ?? [])]);
}

/** Gives the user's reason to leave a cluster alone, if there is one. Case is ignored, since that spares more. */
export function wishesIn({ except, keep }: PruneRequest): (names: readonly string[]) => Exception | undefined {
  const exceptions = except.map((pattern) => [pattern, nameMatcher([pattern], { ignoreCase: true })] as const);
  const keeps = keepMatcher(keep);
  return (names) => {
    const [pattern] = exceptions.find(([, matches]) => names.some(matches)) ?? [];
    if (pattern !== undefined) return { reason: `${flagWith('except', pattern)} names it` };
    return keeps.anyOf(names) ? { reason: '--keep names it' } : undefined;
  };
}

/** A region's listing, and its clusters whose name matches. */
export interface Census {
  readonly account: Snapshot;
  readonly clusters: readonly SeenCluster[];
}

export type WhyUntouched = (cluster: SeenCluster, region: Census) => Exception | undefined;

/** Gives the reason, if there is one, not to sweep a cluster whose name matches. `saved` is a plan that is applied. */
export function exceptionsTo(regions: readonly Census[], request: PruneRequest, saved?: PruneReport): WhyUntouched {
  const wishFor = wishesIn(request);
  const keyOf = (name: string, region: string, network = ''): string => JSON.stringify([name, region, network]);
  const swept = saved?.clusters.filter(({ outcome }) => outcome !== undefined);
  const agreed = swept && new Set(swept.map(({ name, scope }) => keyOf(name, scope.region, scope.network)));
  const living = new Map(
    regions.flatMap(({ clusters, account }) =>
      clusters.flatMap(({ name, life }) => (life.state === 'dead' ? [] : [[name, account.scope.region] as const])),
    ),
  );
  return (cluster, { account }) => {
    const { name, network } = cluster;
    const exception = wishFor(namesFor(name, account)) ?? whyNotDead(cluster);
    if (exception) return exception;
    // Data is copied between regions with its tags, and only a network would show that this is another cluster.
    const home = network === undefined ? living.get(name) : undefined;
    if (home !== undefined) return { reason: `a cluster of this name may be alive in ${home}`, undecided: true };
    const young = whyTooYoung(cluster, account, request.olderThanMs);
    if (!agreed) return young;
    // An earlier attempt at the plan may have deleted all that showed the cluster's age.
    if (agreed.has(keyOf(name, account.scope.region, network))) return young?.undecided ? undefined : young;
    return young ?? { reason: 'it is not in the agreed plan; run prune again', undecided: true };
  };
}

function whyNotDead({ life: { state, reason } }: SeenCluster): Exception | undefined {
  if (state === 'dead') return undefined;
  return state === 'alive' ? { reason: 'it is alive' } : { reason: `it may be alive: ${reason}`, undecided: true };
}

/** A cluster that is being created has resources before it has a control plane or a node. */
function whyTooYoung({ name, network }: SeenCluster, account: Snapshot, limitMs: number): Exception | undefined {
  if (limitMs === 0) return undefined;
  // A backup tool goes on copying a dead cluster's tags.
  const isBackup = (finding: Finding): boolean => finding.kind.data === true && !!evidenceOf(finding, 'exempt');
  const members = account.membersOf([name]).filter((it) => !liesOutside(it, network) && !isBackup(it));
  const newest = members.reduce((latest, { resource }) => Math.max(latest, resource.createdAt ?? -Infinity), -Infinity);
  if (newest === -Infinity) {
    return { reason: 'none of its resources shows its age; --older-than 0 would take it', undecided: true };
  }
  const ageMs = Math.max(0, account.takenAt + account.clockOffsetMs - newest);
  if (ageMs >= limitMs) return undefined;
  const [age, limit] = [formatDuration(ageMs), formatDuration(limitMs)];
  return { reason: `its newest resource is ${age} old, less than --older-than ${limit}` };
}
