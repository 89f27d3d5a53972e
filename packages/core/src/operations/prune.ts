import pMap from 'p-map';
import { systemClock } from '../clock.js';
import { withDeadline, type Controls } from '../create-context.js';
import { faultInKinds } from '../decide/coverage.js';
import { exceptionsIn } from '../decide/prune-choice.js';
import { messageOf, UnmoorError, UsageError } from '../errors.js';
import type { Context } from '../model/context.js';
import type { Environment } from '../model/environment.js';
import type { EventListener } from '../model/events.js';
import type { PruneReport, PruneRequest, PruneRequestInput } from '../model/prune-schema.js';
import type { Problem, Report } from '../model/report.js';
import type { Scope } from '../model/resource.js';
import { remarksOnPrune } from '../report/prune-remarks.js';
import { reportOnPrune } from '../report/prune-report.js';
import { boundsOf, managedIn } from './agreed-plan.js';
import type { Tally } from './converge-sweeps.js';
import { collectNotes } from './notes.js';
import { carryOutRegion, hasWork, listRegion, planRegion, type PlannedRegion, type Region } from './prune-region.js';
import { parsePruneRequest } from './prune-request.js';
import type { RunState } from './run-state.js';
import { REGIONS_AT_ONCE, type ScanSource } from './scan.js';

/** What a prune works with, besides its regions. */
export interface PruneEnvironment extends Omit<Environment, 'provider' | 'cluster' | 'contextName' | 'duringDestroy'> {
  /** Flags, without their dashes, that the suggested commands need in order to log in as this run did. */
  readonly login?: Report['login'];
}

/** Plans the sweep of every dead cluster whose name matches and, given consent, carries it out. */
export async function prune(
  sources: readonly ScanSource[],
  request: PruneRequestInput,
  environment: PruneEnvironment,
): Promise<PruneReport> {
  return planAndCarryOut(sources, parsePruneRequest(request), environment);
}

/** Asks a saved plan's question again, and deletes only what both the plan and the new answer do. */
export async function applyPrune(
  sources: readonly ScanSource[],
  plan: PruneReport,
  environment: PruneEnvironment,
): Promise<PruneReport> {
  if (plan.outcome === 'refused') throw new UsageError('this plan was refused by a safety check; make a new one');
  const managed = new Set([...(environment.managed ?? []), ...managedIn(plan)]);
  const report = await planAndCarryOut(sources, parsePruneRequest(plan.prune), { ...environment, managed }, plan);
  return { ...report, command: 'apply' };
}

async function planAndCarryOut(
  sources: readonly ScanSource[],
  request: PruneRequest,
  environment: PruneEnvironment,
  saved?: PruneReport,
): Promise<PruneReport> {
  const { consent, login, clock = systemClock, spentMs: earlierMs = 0 } = environment;
  const { controls, notes } = collectNotes(environment);
  const startedAt = clock.now() - earlierMs;
  const open = async (context: Context): Promise<{ regions: PlannedRegion[]; problems: Problem[] }> => {
    context.emit({ type: 'phase', phase: 'observe' });
    const { listed, failures } = await listRegions(sources, request, environment, context);
    for (const remark of remarksOnPrune(listed, request, saved)) context.emit({ type: 'note', ...remark });
    const fleet = { regions: listed, unread: [...failures.keys()], saved };
    const plans = listed.map((region) =>
      planRegion(region, { request, whyUntouched: exceptionsIn(region, request, fleet), saved }, context),
    );
    const problems = [...failures].map(([region, failure]) => ({ message: `${region}: ${failure}` }));
    return { regions: await Promise.all(plans), problems };
  };
  const { regions, problems } = await withDeadline(controls, request.timeoutMs, open, earlierMs);
  const spentMs = clock.now() - startedAt;
  const plan = reportOnPrune(regions, request, { problems, notes: notes(), login }, clock);
  if (!regions.some(hasWork) || plan.outcome === 'refused' || !consent) return plan;

  // The deadline stands still while a person reads the plan.
  if (consent !== true && !(await consent(plan))) return plan;
  await environment.onEvent?.({ type: 'plan', plan });
  const bounds = consent === true && !saved ? boundsOfListing(plan) : boundsOf(plan);
  const tally = tallyUpTo(request.maxDeletions);
  const carryOut = (region: PlannedRegion): Promise<PlannedRegion> => {
    const work = (context: Context): Promise<PlannedRegion> =>
      carryOutRegion(region, bounds, consent === true, tally, context);
    return withDeadline(inScope(controls, region.account.scope), request.timeoutMs, work, spentMs);
  };
  const ended = await Promise.all(regions.map(carryOut));
  return reportOnPrune(ended, request, { problems, notes: notes(), login, carriedOut: true }, clock);
}

/** Without a reader, what one cluster's sweep frees for another may go too. What is new has no judged age, and may not. */
function boundsOfListing({ items }: Report): RunState['bounds'] {
  return { approved: new Set(items.map(({ id }) => id)) };
}

function tallyUpTo(most = Infinity): Tally {
  const counted = new Set<string>();
  return (ids) => {
    for (const id of ids) counted.add(id);
    if (counted.size > most) throw new UnmoorError(`the deletions have grown past --max-deletions ${most}`);
  };
}

/** Says of each change where it is made, for the audit log. */
function inScope(controls: Controls, scope: Scope): Controls {
  const onEvent: EventListener = (event) => controls.onEvent?.('mutation' in event ? { ...event, scope } : event);
  return { ...controls, onEvent };
}

/** A region that cannot be read is a problem in the report, and does not stop the others. */
async function listRegions(
  sources: readonly ScanSource[],
  request: PruneRequest,
  environment: PruneEnvironment,
  context: Context,
): Promise<{ listed: Region[]; failures: Map<string, string> }> {
  const failures = new Map<string, string>();
  const list = async (source: ScanSource): Promise<Region[]> => {
    const failed = (error: unknown): [] => {
      if (!context.signal.aborted && !(error instanceof UnmoorError)) throw error;
      failures.set(source.region, messageOf(context.signal.reason ?? error));
      return [];
    };
    const [provider] = await source.connect(context).then((it) => [it], failed);
    if (!provider) return [];
    const fault = faultInKinds(request, provider.kinds);
    if (fault !== undefined) throw new UsageError(fault);
    for (const message of provider.notes ?? []) context.emit({ type: 'note', message });
    return listRegion(request, { ...environment, provider }, context).then((region) => [region], failed);
  };
  return { listed: (await pMap(sources, list, { concurrency: REGIONS_AT_ONCE })).flat(), failures };
}
