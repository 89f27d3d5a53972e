// The loop of many sweeps that share each listing, and one scheduler.
import { unique } from '../collections.js';
import { idOf, type Finding } from '../correlate/finding.js';
import type { Memory } from '../correlate/memory.js';
import type { Decision, Snapshot } from '../decide/case.js';
import { takeSurvey } from '../decide/survey.js';
import { activeDeletions } from '../decide/tally.js';
import { unite } from '../decide/unite.js';
import { stepper } from '../execute/execute.js';
import type { Job } from '../execute/job.js';
import { EMPTY_LEDGER, type Ledger } from '../execute/ledger.js';
import { waitWhile, type Pending } from '../execute/wait.js';
import type { Context } from '../model/context.js';
import { mattersToFleet, narrowTo, type Viewpoint, type WantedIn } from '../observe/fleet.js';
import { recheckOf, type Recheck } from '../observe/recheck.js';
import { reviseSnapshot, takeSnapshot } from '../observe/snapshot.js';
import { decideNow, judgeListing } from './judge.js';
import { awaitedBy, nextStep } from './next-step.js';
import { cutShort, withProblem, type RunState } from './run-state.js';

/** Is told of the deletions before each step, and throws if they have become too many. */
export type Tally = (ids: readonly string[]) => void;

/**
 * Lists, judges and takes the next step for all the sweeps, until a fresh listing leaves nothing to do. `first` is a
 * listing that is still fresh. Never rejects: the states that it returns, in the same order, say what was done.
 */
export async function convergeSweeps(
  blank: RunState,
  start: readonly RunState[],
  first: Snapshot | undefined,
  tally: Tally,
  context: Context,
): Promise<RunState[]> {
  const names = clustersOf(start);
  const wanted = new Set(names);
  const wantedIn: WantedIn = () => (name) => wanted.has(name);
  const take = stepper(context);
  let [states, unused] = [[...start], first];
  let ledger: Ledger = EMPTY_LEDGER;
  let recheck: Recheck | undefined;

  const pass = async (waitedMs: number): Promise<Pending | undefined> => {
    const isPartial = recheck !== undefined;
    const account = unused ?? (await listAccount(blank, memoryOf(states), wantedIn, context, recheck));
    [unused, recheck] = [undefined, undefined];
    const snapshotFor = narrowTo(account, names);
    const judged = [];
    for (const state of states) {
      judged.push(await judgeListing({ ...state, ledger }, snapshotFor(viewpointOf(state)), false));
    }
    const [one, ...others] = judged.map(({ decision }) => decision);
    const decision = one && unite(account, [one, ...others]);
    const step = decision && nextStep({ ledger }, decision);
    if (step && isPartial) return { pauseMs: 0 };
    states = judged.map(({ state }) => state);
    ledger = { ...ledger, gone: new Set() };
    if (step) {
      tally(activeDeletions(decision));
      const result = await take(step, jobFor(decision, account, states, blank), ledger, waitedMs);
      ({ ledger } = result);
      if (result.failure) throw result.failure.error;
      const seen = judged.flatMap((sweep) => sweep.decision.snapshot.graph.findings.map(idOf));
      if (step.keys.every((key) => ledger.gone.has(key))) recheck = recheckOf(account, names, new Set(seen));
      return { pauseMs: 0 };
    }
    const [awaited] = judged.flatMap((sweep) => awaitedBy(sweep.state, sweep.decision, []) ?? []);
    return awaited && { what: awaited.what, pauseMs: account.takenAt + (awaited.pauseMs ?? 0) - context.clock.now() };
  };

  try {
    await waitWhile(context, pass);
    states = states.map((state) => {
      const halt = state.journal.latest?.circumstances.halt;
      return halt ? withProblem(state, `its sweep stopped: ${halt.reason}`) : state;
    });
  } catch (error) {
    states = states.map((state) => cutShort(state, error, context));
  }
  return states.map((state) => ({ ...state, ledger }));
}

export function listAccount(
  { request, environment }: RunState,
  memory: Memory,
  wantedIn: WantedIn,
  context: Context,
  recheck?: Recheck,
): Promise<Snapshot> {
  const matters = (account: Snapshot): Finding[] => mattersToFleet(account, wantedIn(account));
  return takeSnapshot(request, environment, memory, context, { matters, recheck });
}

function jobFor(decision: Decision, account: Snapshot, states: readonly RunState[], blank: RunState): Job {
  return {
    decision,
    provider: blank.environment.provider,
    cluster: undefined,
    watchesFreeze: false,
    redecide(resources) {
      const revised = reviseSnapshot(account, resources, [], memoryOf(states));
      const snapshotFor = narrowTo(revised, clustersOf(states));
      const [one = decision, ...others] = states.map((state) => {
        const snapshot = snapshotFor(viewpointOf(state));
        return decideNow(state, { snapshot, survey: takeSurvey(snapshot) }, true);
      });
      return unite(revised, [one, ...others]);
    },
  };
}

export function viewpointOf({ request, memory, journal }: RunState): Viewpoint {
  return { request, memory, known: [...journal.planned.keys(), ...journal.spared.keys()] };
}

function memoryOf(states: readonly RunState[]): Memory {
  return new Map(states.flatMap(({ memory }) => [...memory]));
}

function clustersOf(states: readonly RunState[]): string[] {
  return unique(states.flatMap(({ request }) => request.cluster ?? []));
}
