// What a scan found, and what a prune saw but left alone.
import { groupBy, type Leak, type PrunedCluster, type Report, type ScanReport } from '@unmoor/core';
import { dearestFirst, describeTotal, measuresOf, totalOf, type Total } from './amounts.js';
import { byUrgency, clusterHeading, clusterKey, totalOfCluster } from './cluster-sections.js';
import { ifKnownDead, type Suggestion } from './holders.js';
import { isPrune, isScan, originOf } from './outline.js';

/** One cluster, or the resources that name none, in words. */
export interface LeakGroup {
  /** Unique in the report. It ties a row of the table to its detail. */
  readonly key: string;
  readonly heading: string;
  readonly cluster?: PrunedCluster;
  readonly region: string;
  readonly total: Total;
  readonly facts: readonly string[];
  readonly resources: readonly Leak[];
  readonly suggestion?: Suggestion;
}

/** Dead, undecided and then alive, and the dearest of each first. */
export function leakGroupsOf({ clusters, unattributed }: ScanReport): LeakGroup[] {
  const named = clusters.map((cluster, index): LeakGroup => {
    const { name, scope, reason, resources, command, decidingCommand } = cluster;
    const total = totalOfCluster(cluster);
    return {
      ...{ key: clusterKey(index), heading: clusterHeading(cluster), cluster, region: scope.region, total, resources },
      facts: [reason, describeTotal(total)],
      suggestion: suggest('To plan its sweep', command) ?? suggest(ifKnownDead(name), decidingCommand),
    };
  });
  const groups = groupBy(unattributed, ({ scope, decidingCommand }) => decidingCommand ?? scope.region);
  const nameless = [...groups.values()].map((resources, index): LeakGroup => {
    const [region, total] = [resources[0]?.scope.region ?? '', totalOf(resources)];
    return {
      ...{ key: `nameless-${index}`, region, total, resources },
      heading: `Made by a controller in ${region}, but naming no cluster`,
      facts: [describeTotal(total)],
      suggestion: suggest('They carry one ID. If you know that its cluster is gone', resources[0]?.decidingCommand),
    };
  });
  return [...named, ...nameless].sort(
    (one, other) => byUrgency(one.cluster, other.cluster) || dearestFirst(one.total, other.total),
  );
}

/** The groups that only the reader can decide, and the others that are shown in detail. A prune has items for those. */
export function shownLeaksOf(report: Report): Record<'undecided' | 'decided', LeakGroup[]> {
  const groups = (isScan(report) || isPrune(report)) && report.outcome !== 'refused' ? leakGroupsOf(report) : [];
  const isUndecided = ({ cluster }: LeakGroup): boolean =>
    !cluster || (cluster.state === 'unknown' && !cluster.outcome);
  return {
    undecided: groups.filter(isUndecided),
    decided: isScan(report) ? groups.filter((group) => !isUndecided(group)) : [],
  };
}

function suggest(purpose: string, command: string | undefined): Suggestion | undefined {
  return command === undefined ? undefined : { purpose, command };
}

/** "for Service shop/web, 20 GiB, since 2026-03-01, about $1.60 a month". */
export function factsOf(leak: Leak): string {
  return [originOf(leak), ...measuresOf(leak)].filter(Boolean).join(', ');
}

/** The resources of the dead clusters. */
export function leakedBy({ clusters }: ScanReport): Leak[] {
  return clusters.filter(({ state }) => state === 'dead').flatMap(({ resources }) => resources);
}
