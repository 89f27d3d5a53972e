import { systemClock } from '../clock.js';
import { withDeadline } from '../create-context.js';
import { hasDeletions, hasStamps } from '../decide/tally.js';
import { UnmoorError, UsageError } from '../errors.js';
import type { Context } from '../model/context.js';
import type { Environment } from '../model/environment.js';
import type { Item, Report } from '../model/report.js';
import type { RequestInput } from '../model/request.js';
import { reportOn } from '../report/run-report.js';
import { boundsOf, managedIn, orphansIn } from './agreed-plan.js';
import { converge } from './converge.js';
import { freeze, FROZEN } from './freeze-step.js';
import { collectNotes } from './notes.js';
import { open, type Opening } from './opening.js';
import { checkRequest, parseRequest } from './check-request.js';
import { cutShort, initialState, type RunState } from './run-state.js';

/** Plans a sweep or a teardown and, given consent, carries it out. Rejects only for bad usage. */
export async function run(request: RequestInput, environment: Environment): Promise<Report> {
  return planAndCarryOut(initialState(checkRequest(parseRequest(request), environment), environment));
}

/** Asks a saved plan's question again, and deletes only what both the plan and the new answer do. */
export async function apply(plan: Report, environment: Environment): Promise<Report> {
  const { request, scope } = plan;
  if (!request || !scope)
    throw new UsageError(`a report of \`${plan.command}\` is no plan; save one with sweep or teardown`);
  if (plan.outcome === 'refused') throw new UsageError('this plan was refused by a safety check; make a new one');
  if (plan.context !== undefined && !environment.cluster) {
    throw new UsageError(`this plan was made against a live cluster; name it with --context (it was ${plan.context})`);
  }
  const isListed = ({ id, kind, uid }: Item): boolean =>
    uid !== undefined || id.startsWith(`${kind}/`) || environment.provider.kinds.some(({ name }) => name === kind);
  const stray = scope.provider === environment.provider.scope.provider && plan.items.find((item) => !isListed(item));
  if (stray) throw new UsageError(`the plan has ${stray.id} of the kind "${stray.kind}"; apply it with that kind`);
  const managed = new Set([...(environment.managed ?? []), ...managedIn(plan)]);
  const state = initialState(checkRequest(request, environment), { ...environment, managed });
  const [planned, actual] = [scope, environment.provider.scope].map(
    (it) => `${it.provider} ${it.account}, ${it.region}`,
  );
  if (planned !== actual || scope.network !== request.network) {
    const refusal = `the plan is bound to ${planned ?? ''}, but this is ${actual ?? ''}; log in there, or make a new plan`;
    return { ...reportOn(state, { refusal }), command: 'apply' };
  }
  const report = await planAndCarryOut({ ...state, bounds: boundsOf(plan), orphanedAt: orphansIn(plan) });
  return { ...report, command: 'apply' };
}

async function planAndCarryOut(start: RunState): Promise<Report> {
  const { request, environment } = start;
  const { consent, clock = systemClock, duringDestroy, spentMs: earlierMs = 0 } = environment;
  const { controls, notes } = collectNotes(environment);
  const startedAt = clock.now() - earlierMs;
  const opening = await withDeadline(controls, request.timeoutMs, (context) => tryToOpen(start, context), earlierMs);
  const spentMs = clock.now() - startedAt;
  const { state, plan: decision, refusal } = opening;
  const plan = reportOn(state, { refusal, notes: notes() });
  if (!decision || !consent) return plan;
  // A teardown always has its freeze to set, and a destroy may yet leak something.
  if (!hasDeletions(decision) && !hasStamps(decision) && request.operation === 'sweep' && !duringDestroy) return plan;

  // The deadline stands still while a person reads the plan. What they agreed to is all that may go.
  if (consent !== true && !(await consent(plan))) return plan;
  const agreed = consent === true ? state : { ...state, bounds: boundsOf(plan) };
  await environment.onEvent?.({ type: 'plan', plan });
  const cluster = request.operation === 'teardown' ? environment.cluster : undefined;
  const carryOut = async (context: Context): Promise<RunState> =>
    cluster
      ? converge(await freeze(agreed, cluster, context), undefined, context)
      : converge(agreed, consent === true ? decision.snapshot : undefined, context);
  const end = await withDeadline(controls, request.timeoutMs, carryOut, spentMs);
  return reportOn(end, { carriedOut: true, notes: end.freeze ? [...notes(), FROZEN] : notes() });
}

/** Bad usage and bugs reject, since nothing has been changed yet. Any other failure is a problem in the report. */
async function tryToOpen(start: RunState, context: Context): Promise<Opening> {
  try {
    return await open(start, context);
  } catch (error) {
    if (!context.signal.aborted && (error instanceof UsageError || !(error instanceof UnmoorError))) throw error;
    return { state: cutShort(start, error, context) };
  }
}
