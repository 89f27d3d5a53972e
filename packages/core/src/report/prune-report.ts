import type { Clock } from '../clock.js';
import { groupBy, unique } from '../collections.js';
import type { Decision } from '../decide/case.js';
import type { Census, Exception } from '../decide/prune-choice.js';
import { activeDeletions } from '../decide/tally.js';
import type { SeenCluster } from '../explain/census.js';
import type { PruneReport, PruneRequest } from '../model/prune-schema.js';
import type { Item, Problem, Report } from '../model/report.js';
import { listSome } from '../words.js';
import { toPlainData } from './create.js';
import { listingFailures } from './problems.js';
import { regionScanOf } from './region-scan.js';
import { reportOn, type Run } from './run-report.js';
import { reportOnScan } from './scan-report.js';

interface Sweep {
  readonly state: Run;
  /** Set if it has passed the safety checks, and has changed nothing yet. */
  readonly plan?: Decision;
  readonly refusal?: string;
}

interface PrunedRegion extends Census {
  readonly blank: Pick<Run, 'environment'>;
  readonly networkNames: ReadonlyMap<string, string>;
  readonly exceptions: ReadonlyMap<SeenCluster, Exception>;
  readonly sweeps: ReadonlyMap<SeenCluster, Sweep>;
}

interface Ending extends Pick<Report, 'problems' | 'notes' | 'login'> {
  readonly carriedOut?: boolean;
}

/** One cluster, with the report of its sweep if it has one. */
interface Row {
  readonly region: PrunedRegion;
  readonly cluster: SeenCluster;
  readonly exception: Exception | undefined;
  readonly sweep: Sweep | undefined;
  readonly report: Report | undefined;
}

export function reportOnPrune(
  regions: readonly PrunedRegion[],
  request: PruneRequest,
  { carriedOut = false, ...given }: Ending,
  clock: Clock,
): PruneReport {
  const scans = regions.map(({ blank, account, clusters, networkNames }) =>
    regionScanOf(blank.environment.provider, account, clusters, networkNames),
  );
  const scan = reportOnScan(scans, given, clock);
  const rows = regions.flatMap((region) =>
    region.clusters.map((cluster): Row => {
      const [exception, sweep] = [region.exceptions.get(cluster), region.sweeps.get(cluster)];
      const report = sweep && reportOn(sweep.state, { refusal: sweep.refusal, carriedOut });
      return { region, cluster, exception, sweep, report };
    }),
  );
  const items = itemsIn(rows);
  const doubtful = rows.flatMap(({ cluster, exception }) => (exception?.undecided ? cluster.made : []));
  const undecided = items.filter((item) => item.undecided).length + new Set(doubtful).size;
  const problems = [...scan.problems, ...problemsIn(rows)];
  const refusal = carriedOut ? undefined : refusalOf(rows, request, { undecided, problems, notes: given.notes });
  const finished = rows.some(({ report }) => report?.outcome === 'planned') ? 'planned' : 'clean';
  return toPlainData({
    ...scan,
    command: 'prune',
    outcome: refusal !== undefined ? 'refused' : problems.length > 0 ? 'incomplete' : finished,
    prune: request,
    items,
    undecided,
    planned: carriedOut ? undefined : rows.flatMap(({ report }) => report?.planned ?? []),
    problems: refusal === undefined ? problems : [{ message: refusal }],
    clusters: scan.clusters.map((cluster, index) => ({
      ...cluster,
      outcome: rows[index]?.report?.outcome,
      untouched: rows[index]?.exception?.reason,
    })),
  });
}

/** Several sweeps can report one resource. What one of them deletes is that one's. */
function itemsIn(rows: readonly Row[]): Item[] {
  const all = rows.flatMap(({ region, report }) =>
    (report?.items ?? []).map((item) => ({ ...item, region: region.account.scope.region })),
  );
  return [...groupBy(all, ({ id, region }) => `${region} ${id}`).values()].flatMap(
    (alike) => alike.find(({ action }) => action === 'delete') ?? alike.slice(0, 1),
  );
}

/** What went wrong for several clusters is said once, and what went wrong for their region is said already. */
function problemsIn(rows: readonly Row[]): Problem[] {
  const all = rows.flatMap(({ region: { account }, cluster, report }) => {
    const said = listingFailures(account.knowledge.kinds, account.failedKinds).map(({ message }) => message);
    const own = report?.problems.filter(({ message }) => !said.includes(message)) ?? [];
    return own.map((problem) => ({ problem, name: cluster.name }));
  });
  return [...groupBy(all, ({ problem }) => problem.message)].map(([message, alike]) => {
    const names = unique(alike.map(({ name }) => name));
    return { ...alike[0]?.problem, message: `cluster${names.length > 1 ? 's' : ''} ${listSome(names)}: ${message}` };
  });
}

function refusalOf(
  rows: readonly Row[],
  { maxDeletions = Infinity, strict }: PruneRequest,
  { undecided, problems, notes }: Pick<Report, 'problems' | 'notes'> & { readonly undecided: number },
): string | undefined {
  const { length } = rows.flatMap(({ sweep }) => (sweep?.plan ? activeDeletions(sweep.plan) : []));
  if (length > maxDeletions) {
    return `the plan has ${length} deletions, more than --max-deletions ${maxDeletions}; narrow it, or raise the limit`;
  }
  const faults = [
    ...(undecided > 0 ? [`${undecided} undecided`] : []),
    ...[...problems, ...notes.filter(({ code }) => code === 'unread')].map(({ message }) => message),
  ];
  if (!strict || faults.length === 0) return undefined;
  return `--strict refuses a plan that leaves anything undecided, unread or undone: ${listSome(faults)}`;
}
