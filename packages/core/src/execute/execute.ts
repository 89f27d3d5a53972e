import { objectsToDelete } from '../decide/tally.js';
import { ExpiredError } from '../errors.js';
import type { Context } from '../model/context.js';
import { Drain } from './drain.js';
import type { Job, Step } from './job.js';
import { openLedger, type Ledger } from './ledger.js';
import { deleteResources } from './scheduler.js';
import { retryInterval } from './wait.js';
import { writeStamps } from './write-stamps.js';

/** Even after a `failure` that ends the run, the ledger says what was done. */
interface Result {
  readonly ledger: Ledger;
  readonly failure?: { error: unknown };
}

const PHASES = { stamp: 'stamp', drain: 'drain', delete: 'sweep' } as const;

/** Gives the function that takes the steps of one run, and announces each phase. */
export function stepper(context: Context): (step: Step, job: Job, ledger: Ledger, waitedMs: number) => Promise<Result> {
  const { clock, signal } = context;
  const tried = new Set<string>();
  let steppedAt = 0;
  return async (step, job, ledger, waitedMs) => {
    const keys = step.keys.map((key) => `${step.type} ${key}`);
    const isRepeat = keys.every((key) => tried.has(key));
    for (const key of keys) tried.add(key);
    // A listing can lag behind a change. Asking again at once would only spin.
    if (isRepeat) await clock.sleep(Math.max(0, steppedAt + retryInterval(waitedMs) - clock.now()), signal);
    steppedAt = clock.now();
    if (step.type !== 'release' && !isRepeat) context.emit({ type: 'phase', phase: PHASES[step.type] });
    const result = await execute(step, job, ledger, context);
    if (step.type === 'delete' && !result.failure) context.emit({ type: 'phase', phase: 'verify' });
    return result;
  };
}

async function execute({ type, keys }: Step, job: Job, before: Ledger, context: Context): Promise<Result> {
  const ledger = openLedger(before);
  const due = new Set(keys);
  const objects = objectsToDelete(job.decision).filter(({ uid }) => due.has(uid));
  try {
    if (type === 'stamp') await writeStamps(job, ledger, context);
    else if (type === 'delete') await deleteResources(job, ledger, context);
    else if (job.cluster) await new Drain(job, job.cluster, ledger, context)[type](objects);
    return { ledger };
  } catch (error) {
    return error instanceof ExpiredError ? { ledger } : { ledger, failure: { error } };
  }
}
