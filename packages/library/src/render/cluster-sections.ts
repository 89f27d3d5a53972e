// The items of a plan by cluster, for a prune and for a sweep by tag.
import { groupBy, networkLabel, type Item, type PrunedCluster, type PruneReport, type Report } from '@unmoor/core';
import { dearestFirst, totalOf, type Total } from './amounts.js';
import { isPrune, shownItems } from './outline.js';

export interface ClusterSection {
  /** Unique in the report. It ties a row of the table to its detail. */
  readonly key: string;
  readonly name?: string;
  /** Absent in the only section of a report that is about one cluster. */
  readonly heading?: string;
  readonly total: Total;
  readonly items: readonly Item[];
  /** Set in a prune. */
  readonly cluster?: PrunedCluster;
}

const STATE_ORDER = ['dead', 'unknown', 'alive'];

export const clusterKey = (index: number): string => `cluster-${index}`;

/** Whether the title leaves open which cluster an item belongs to. */
export function spansClusters(report: Report): boolean {
  const { request, items } = report;
  if (isPrune(report)) return true;
  return request !== undefined && request.cluster === undefined && items.some(({ cluster }) => cluster !== undefined);
}

/** "Cluster prod in eu-west-1, net-1". */
export function clusterHeading({ name, scope: { region, network, networkName } }: PrunedCluster): string {
  return `Cluster ${name} in ${[region, network && networkLabel(network, networkName)].filter(Boolean).join(', ')}`;
}

/** What the reader can act on comes first, and within that the dearest. */
export function byUrgency(one: PrunedCluster | undefined, other: PrunedCluster | undefined): number {
  const rank = (cluster: PrunedCluster | undefined): number =>
    cluster?.outcome ? -1 : STATE_ORDER.indexOf(cluster?.state ?? 'unknown');
  return rank(one) - rank(other);
}

export function totalOfCluster({ resources, monthlyCost, since }: PrunedCluster): Total {
  const total = totalOf(resources);
  return { ...total, monthlyCost: monthlyCost ?? total.monthlyCost, since: since ?? total.since };
}

/** The dearest first. Every item is in exactly one. */
export function clusterSectionsOf(report: Report): ClusterSection[] {
  const items = shownItems(report);
  if (!spansClusters(report)) return [{ key: 'all', total: totalOf(items), items }];
  if (!isPrune(report)) return sectionsByName(items);
  const byCluster = groupBy(items, clusterFinder(report));
  const listed = report.clusters.map((cluster, index) => ({
    key: clusterKey(index),
    name: cluster.name,
    heading: clusterHeading(cluster),
    total: totalOfCluster(cluster),
    items: byCluster.get(cluster) ?? [],
    cluster,
  }));
  listed.sort((one, other) => byUrgency(one.cluster, other.cluster) || dearestFirst(one.total, other.total));
  return [...listed, ...sectionsByName(byCluster.get(undefined) ?? [])];
}

function sectionsByName(items: readonly Item[]): ClusterSection[] {
  const sections = [...groupBy(items, ({ cluster }) => cluster)].map(([name, members], index) => ({
    key: `name-${index}`,
    name,
    heading: name === undefined ? 'Of no single cluster' : `Cluster ${name}`,
    total: totalOf(members),
    items: members,
  }));
  return sections.sort(
    (one, other) =>
      Number(one.name === undefined) - Number(other.name === undefined) || dearestFirst(one.total, other.total),
  );
}

/** Clusters can share a name and a region. Then an item's ID, or the network that it holds, says whose it is. */
function clusterFinder({ clusters }: PruneReport): (item: Item) => PrunedCluster | undefined {
  const keyOf = (...parts: (string | undefined)[]): string => parts.join('\0');
  const swept = new Map<string, PrunedCluster>();
  for (const cluster of clusters.filter(({ outcome }) => outcome)) {
    const { name, scope, resources } = cluster;
    for (const sign of [undefined, scope.network, ...resources.map(({ id }) => id)]) {
      swept.set(keyOf(name, scope.region, sign), cluster);
    }
  }
  return ({ id, cluster, region, blocks = [] }) =>
    [id, ...blocks, undefined].map((sign) => swept.get(keyOf(cluster, region, sign))).find(Boolean);
}
