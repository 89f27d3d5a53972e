import type { Decision, Snapshot } from '../decide/case.js';
import { takeSurvey } from '../decide/survey.js';
import { stepper } from '../execute/execute.js';
import { isThawed } from '../execute/guard.js';
import type { Job, Step } from '../execute/job.js';
import { API_SERVER_AWAY, retryInterval, waitWhile, whenReachable, type Pending } from '../execute/wait.js';
import type { Context } from '../model/context.js';
import { recheckAfter, type Recheck } from '../observe/recheck.js';
import { withRetries } from '../observe/retry.js';
import { reviseSnapshot, takeSnapshot } from '../observe/snapshot.js';
import { formatDuration, listSome } from '../words.js';
import { mayStepAside } from './destroy-stage.js';
import { decideNow, judgeListing } from './judge.js';
import { awaitedBy, nextStep, type Awaited } from './next-step.js';
import { cutShort, withProblem, type RunState } from './run-state.js';

/** Without a freeze, a cluster can make new objects for ever. */
const MOST_DRAINS = 10;

const THAWED = 'the cluster was thawed during the teardown, so unmoor stopped; run it again to go on';

/**
 * Lists, judges and takes the next step, until a fresh listing leaves nothing to do or to wait for. `first` is a listing
 * that is still fresh. Never rejects: the state that it returns says what was done.
 */
export async function converge(start: RunState, first: Snapshot | undefined, context: Context): Promise<RunState> {
  const { request, environment } = start;
  const { clock } = context;
  const listedKinds = start.journal.latest?.snapshot.inventory?.listedKinds ?? [];
  const take = stepper(context);
  let [state, unused, drains] = [start, first, 0];
  let awaited: Awaited | undefined;
  let recheck: Recheck | undefined;

  const pass = async (waitedMs: number): Promise<Pending | undefined> => {
    const isPartial = recheck !== undefined;
    const snapshot = unused ?? (await takeSnapshot(request, environment, state.memory, context, { recheck }));
    [unused, recheck] = [undefined, undefined];
    if (snapshot.unreachable) return awaitApiServer(snapshot, state, context);
    if (await wasThawed(snapshot, state, context)) {
      state = withProblem({ ...state, freeze: undefined }, THAWED);
      return undefined;
    }
    const judged = await judgeListing(state, snapshot, drains >= MOST_DRAINS);
    const { decision } = judged;
    const step = nextStep(judged.state, decision);
    if (step && isPartial) return { pauseMs: 0 };
    state = judged.state;
    if (step) {
      if (step.type === 'drain') drains++;
      const { ledger, failure } = await take(step, jobFor(step, decision, state), state.ledger, waitedMs);
      state = { ...state, ledger };
      if (failure) throw failure.error;
      if (step.keys.every((key) => ledger.gone.has(key))) recheck = recheckAfter(decision);
      return { pauseMs: 0 };
    }

    const before = [...(awaited?.parts.keys() ?? [])];
    awaited = awaitedBy(state, decision, listedKinds);
    if (!awaited) return undefined;
    const { parts, moved = false, pauseMs } = awaited;
    return {
      ...awaited,
      moved: moved || before.length === 0 || before.some((id) => !parts.has(id)),
      pauseMs: pauseMs === undefined ? retryInterval(waitedMs) : snapshot.takenAt + pauseMs - clock.now(),
    };
  };

  try {
    const stalled = await waitWhile(context, pass);
    const { latest } = state.journal;
    if (stalled && awaited && latest && state.destroy) return stepAside(state, latest, awaited, context);
    const halt = latest?.circumstances.halt;
    return halt ? withProblem(state, `the run stopped: ${halt.reason}`) : state;
  } catch (error) {
    return cutShort(state, error, context);
  }
}

function jobFor({ type }: Step, decision: Decision, state: RunState): Job {
  return {
    decision,
    provider: state.environment.provider,
    cluster: state.environment.cluster,
    watchesFreeze: state.freeze === 'watched',
    redecide(resources, objects) {
      const snapshot = reviseSnapshot(decision.snapshot, resources, objects, state.memory);
      return decideNow(state, { snapshot, survey: takeSurvey(snapshot) }, type === 'delete' || type === 'release');
    },
  };
}

async function awaitApiServer({ inventory }: Snapshot, state: RunState, context: Context): Promise<Pending> {
  context.emit({ type: 'warning', message: `${inventory?.failures?.join('; ') ?? ''}; waiting for it` });
  await whenReachable(context, async () => state.environment.cluster?.inventory(context));
  return { ...API_SERVER_AWAY, what: undefined };
}

/** An inventory also lacks the freeze if that could not be read, so a direct read decides. */
async function wasThawed({ inventory }: Snapshot, state: RunState, context: Context): Promise<boolean> {
  const { cluster } = state.environment;
  if (!cluster || state.freeze !== 'watched' || inventory?.frozenFor !== undefined) return false;
  return whenReachable(context, () => withRetries(context, () => isThawed(cluster, context)));
}

function stepAside(state: RunState, decision: Decision, { parts }: Awaited, context: Context): RunState {
  const stall = `nothing has moved for ${formatDuration(state.request.graceMs)} (${listSome([...parts.values()], 2)})`;
  const steppedAside = mayStepAside(decision);
  const message = 'stepping aside, since the destroy may be waiting for this stage to end';
  if (steppedAside) context.emit({ type: 'warning', message });
  return { ...withProblem(state, `${stall}; run \`unmoor sweep\` once the cluster is gone`), steppedAside };
}
