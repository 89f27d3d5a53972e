// The table with which a report about several clusters opens.
import { count, groupBy, unique, type PrunedCluster, type Report, type ScanReport } from '@unmoor/core';
import { day, dollars, gibibytes, totalOf, type Total } from './amounts.js';
import { clusterSectionsOf, spansClusters, type ClusterSection } from './cluster-sections.js';
import { distinctHoldersOf, lifeOf } from './holders.js';
import { leakedBy, leakGroupsOf, type LeakGroup } from './leaks.js';
import { isPrune, isScan, tallyOf } from './outline.js';

type State = PrunedCluster['state'];

export interface Row {
  /** That of the section with its detail, if there is one. */
  readonly key?: string;
  readonly state?: State;
  readonly cells: readonly string[];
  /** A sentence that is too long for a cell. */
  readonly note?: string;
}

export interface Column {
  readonly title: string;
  readonly numeric?: boolean;
  /** A cell in words, if it means nothing without its title. */
  phraseOf?(cell: string): string;
}

export interface ClusterTable {
  readonly columns: readonly Column[];
  readonly rows: readonly Row[];
  readonly remarks: readonly string[];
}

interface Line extends Omit<Row, 'cells'> {
  readonly name: string;
  readonly region?: string;
  readonly network?: string;
  readonly result?: string;
  readonly total: Total;
}

const NAMELESS = '(no cluster)';

const COLUMNS: readonly (Column & { cellOf(line: Line): string | undefined })[] = [
  { title: 'Cluster', cellOf: ({ name }) => name },
  { title: 'Region', cellOf: ({ region }) => region },
  { title: 'Network', cellOf: ({ network }) => network },
  { title: 'State', cellOf: ({ state }) => state },
  { title: 'Result', cellOf: ({ result }) => result },
  {
    title: 'Resources',
    numeric: true,
    cellOf: ({ result, total }) => (result ? undefined : String(total.resources)),
    phraseOf: (cell) => count(Number(cell), 'resource'),
  },
  { title: 'Size', numeric: true, cellOf: ({ total }) => (total.sizeGiB ? gibibytes(total.sizeGiB) : undefined) },
  { title: 'Since', cellOf: ({ total }) => total.since && day(total.since), phraseOf: (cell) => `since ${cell}` },
  {
    title: 'Cost a month',
    numeric: true,
    cellOf: ({ total }) => (total.monthlyCost ? dollars(total.monthlyCost) : undefined),
    phraseOf: (cell) => `${cell} a month`,
  },
];

/** Undefined where the title says as much. A column that would be empty is left out. */
export function clusterTableOf(report: Report): ClusterTable | undefined {
  const lines = withTellingPlaces(linesOf(report));
  if (lines.length < ('clusters' in report ? 1 : 2) || report.outcome === 'refused') return undefined;
  const columns = COLUMNS.filter((column) => lines.some((line) => column.cellOf(line)));
  const rows = lines.map((line) => ({ ...line, cells: columns.map((column) => column.cellOf(line) ?? '') }));
  return { columns, rows, remarks: remarksOn(report, lines) };
}

function linesOf(report: Report): Line[] {
  if (isScan(report)) return [...leakGroupsOf(report).map(leakLine), ...sumOfDead(report)];
  if (report.command === 'why') return holderLines(report);
  if (!spansClusters(report)) return [];
  const nameless = isPrune(report) ? leakGroupsOf(report).filter(({ cluster }) => !cluster) : [];
  return [
    ...clusterSectionsOf(report).map(sectionLine),
    ...nameless.map((group) => ({ ...leakLine(group), result: 'untouched' })),
  ];
}

function identify(cluster: PrunedCluster): Pick<Line, 'name' | 'state' | 'region' | 'network'> {
  const { name, state, scope } = cluster;
  return { name, state, region: scope.region, network: scope.networkName ?? scope.network };
}

function leakLine({ key, cluster, region, total }: LeakGroup): Line {
  return { key, total, ...(cluster ? identify(cluster) : { name: NAMELESS, region }) };
}

function sumOfDead(report: ScanReport): Line[] {
  const dead = report.clusters.filter(({ state }) => state === 'dead');
  return dead.length > 1 ? [{ name: '(all dead)', total: { ...totalOf(leakedBy(report)), since: undefined } }] : [];
}

function sectionLine({ key, name = NAMELESS, cluster, total, items }: ClusterSection): Line {
  const tally = tallyOf(items);
  if (!cluster) return { key, name, total, result: tally };
  const { outcome, untouched, reason } = cluster;
  const line = { key, total, ...identify(cluster) };
  if (!outcome) return { ...line, result: 'untouched', note: untouched ?? reason };
  if (outcome === 'refused') return { ...line, result: outcome };
  if (outcome === 'incomplete') return { ...line, result: [outcome, tally].filter(Boolean).join(': ') };
  return { ...line, result: tally || 'nothing to do' };
}

/** Namesakes have a line each if their lives differ. */
function holderLines(report: Report): Line[] {
  const ofClusters = distinctHoldersOf(report).filter(({ cluster }) => cluster !== undefined);
  const groups = groupBy(ofClusters, (holder) => `${lifeOf(holder)} ${holder.cluster}`);
  const lines = [...groups.values()].flatMap(([first, ...others]) => {
    const total = { resources: others.length + 1, sizeGiB: 0, monthlyCost: 0 };
    return first?.cluster === undefined ? [] : { name: first.cluster, state: lifeOf(first), total };
  });
  return lines.sort((one, other) => other.total.resources - one.total.resources);
}

/** Shows a region only if there are several, and a network only where it tells two clusters apart. */
function withTellingPlaces(lines: readonly Line[]): Line[] {
  const hasRegions = unique(lines.flatMap(({ region }) => region ?? [])).length > 1;
  const placeOf = ({ name, region }: Line): string => `${region} ${name}`;
  const namesakes = groupBy(lines, placeOf);
  return lines.map((line) => ({
    ...line,
    region: hasRegions ? line.region : undefined,
    network: namesakes.get(placeOf(line))?.length === 1 ? undefined : line.network,
  }));
}

function remarksOn(report: Report, lines: readonly Line[]): string[] {
  const basis = isScan(report) || isPrune(report) ? report.priceBasis : undefined;
  const hasCosts = lines.some(({ total }) => total.monthlyCost > 0);
  const leaksData = isScan(report) && leakedBy(report).some(({ data }) => data);
  const hasRun = report.items.some(({ status }) => status);
  const hasKept = !isScan(report) && report.items.some(({ action }) => action === 'keep');
  const hasMeasures = hasCosts || lines.some(({ total }) => total.sizeGiB > 0);
  return [
    leaksData && 'A sweep keeps what holds data, unless it is given --data.',
    hasMeasures && hasRun && 'Sizes and costs are those before the run.',
    hasMeasures && hasKept && !hasRun && 'Sizes and costs include what is kept.',
    hasCosts && `Costs are estimates${basis ? `: ${basis}` : ''}.`,
  ].filter((remark) => remark !== false);
}
