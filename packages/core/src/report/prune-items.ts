import { groupBy, unique } from '../collections.js';
import { allEvidenceOf } from '../correlate/finding.js';
import type { Decision } from '../decide/case.js';
import type { Census, Exception } from '../decide/prune-choice.js';
import type { SeenCluster } from '../explain/census.js';
import type { Item, Report } from '../model/report.js';
import type { ScannedCluster } from '../model/scan-schema.js';
import type { Run } from './run-report.js';
import { commandRepeating } from './suggestion.js';

interface Sweep {
  readonly state: Run;
  /** Set if it has passed the safety checks, and has changed nothing yet. */
  readonly plan?: Decision;
  readonly refusal?: string;
}

export interface PrunedRegion extends Census {
  readonly blank: Pick<Run, 'environment'>;
  readonly networkNames: ReadonlyMap<string, string>;
  readonly exceptions: ReadonlyMap<SeenCluster, Exception>;
  readonly sweeps: ReadonlyMap<SeenCluster, Sweep>;
}

/** One cluster, with the report of its sweep if it has one. */
export interface Row {
  readonly region: PrunedRegion;
  readonly cluster: SeenCluster;
  readonly exception: Exception | undefined;
  readonly sweep: Sweep | undefined;
  readonly report: Report | undefined;
}

/** The items of a prune. `clusters` are those of the rows, as a scan shows them. */
export function pruneItems(rows: readonly Row[], clusters: readonly ScannedCluster[]): Item[] {
  const doubtful = rows.flatMap((row, index) => doubtfulItems(row, clusters[index]));
  return withoutRepeats([...rows.flatMap((row) => sweptItems(row, rows)), ...doubtful]);
}

function sweptItems({ region, sweep, report }: Row, rows: readonly Row[]): Item[] {
  const { scope } = region.account;
  const isSwept = (name: string): boolean =>
    rows.some((row) => row.region === region && row.cluster.name === name && row.sweep !== undefined);
  return (report?.items ?? []).map((item) => {
    const own = { ...item, region: scope.region };
    const sharers = item.cause === 'shared' && sweep ? sharersOf(item, sweep.state, isSwept) : [];
    if (!sweep || sharers.length === 0) return own;
    const { request, environment } = sweep.state;
    const command = commandRepeating({ ...request, aliases: sharers }, scope, environment.flags ?? []);
    return { ...own, undecided: true, command };
  });
}

/** The other clusters for whose sake it stays, if they are all dead and swept too. Then nobody may need it. */
function sharersOf({ id, because = id }: Item, run: Run, isSwept: (name: string) => boolean): string[] {
  const finding = run.journal.latest?.snapshot.graph.get(because);
  const names = finding && [...finding.clusters, ...allEvidenceOf(finding, 'user').map(({ cluster }) => cluster)];
  const others = unique(names ?? []).filter((name) => name !== run.request.cluster);
  return others.every(isSwept) ? others : [];
}

/** The resources of a cluster that is untouched although it may be due, each with the command that takes it. */
function doubtfulItems({ exception }: Row, cluster: ScannedCluster | undefined): Item[] {
  if (!exception?.undecided || !cluster) return [];
  const verdict = { action: 'keep', cause: 'unproven', reason: exception.reason, undecided: true } as const;
  const place = { cluster: cluster.name, region: cluster.scope.region };
  const command = cluster.command ?? cluster.decidingCommand;
  return cluster.resources.map((resource) => ({ ...resource, ...verdict, ...place, command, evidence: [] }));
}

/** Several sweeps can report one resource. The one that deletes it, or has a reason of its own, is its cluster's. */
function withoutRepeats(items: readonly Item[]): Item[] {
  return [...groupBy(items, ({ id, region = '' }) => `${region} ${id}`).values()].flatMap(
    (alike) =>
      alike.find(({ action }) => action === 'delete') ??
      alike.find(({ cause }) => cause !== 'shared') ??
      alike.slice(0, 1),
  );
}
