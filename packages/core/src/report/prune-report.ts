import type { Clock } from '../clock.js';
import { groupBy, unique } from '../collections.js';
import { activeDeletions } from '../decide/tally.js';
import type { PruneReport, PruneRequest } from '../model/prune-schema.js';
import type { Problem, Report } from '../model/report.js';
import { listSome } from '../words.js';
import { toPlainData } from './create.js';
import { listingFailures } from './problems.js';
import { pruneItems, type PrunedRegion, type Row } from './prune-items.js';
import { regionScanOf } from './region-scan.js';
import { reportOn } from './run-report.js';
import { reportOnScan } from './scan-report.js';

interface Ending extends Pick<Report, 'problems' | 'notes' | 'login'> {
  readonly carriedOut?: boolean;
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
  const items = pruneItems(rows, scan.clusters);
  const undecided = items.filter((item) => item.undecided).length;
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

/** What went wrong for several clusters is said once, and what went wrong for their region is said already. */
function problemsIn(rows: readonly Row[]): Problem[] {
  const all = rows.flatMap(({ region: { account }, cluster, report, exception }) => {
    const said = listingFailures(account.knowledge.kinds, account.failedKinds).map(({ message }) => message);
    const own = report?.problems.filter(({ message }) => !said.includes(message)) ?? [];
    const due: Problem[] = exception?.unfinished ? [{ message: exception.reason, code: 'unplanned' }] : [];
    return [...own, ...due].map((problem) => ({ problem, name: cluster.name }));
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
