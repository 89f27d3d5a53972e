import { randomUUID } from 'node:crypto';
import * as core from '@unmoor/core';
import type { AuditEntry } from './audit-entry.js';
import { AuditLog } from './audit-log.js';
import { askConsent } from './consent.js';
import { loginOf } from './login.js';
import type { ChangeOptions } from './options.js';

/** What one call of the library hands to core and the adapters, in place of the caller's own controls. */
export interface Operation extends core.Controls {
  readonly signal: AbortSignal;
  readonly consent?: core.Consent;
  readonly timeoutMs: number;
  /** Says where the operation works, for its report and its audit log. */
  readonly locate: (place: Place) => void;
  /** How much of the timeout has gone. */
  readonly elapsedMs: () => number;
  /** Runs `work` under the caller's signal and what is left of the timeout. */
  readonly withContext: <Result>(
    work: (context: core.Context, untimed: core.Untimed) => Promise<Result>,
  ) => Promise<Result>;
}

type Announced = Extract<core.RunEvent, { type: 'mutating' | 'mutated' }>;
type Place = Pick<core.Report, 'scope' | 'context'>;

/** The operations in which an agreed plan bounds the deletions one by one. */
const NARROWABLE = ['sweep', 'teardown', 'prune', 'apply'];

const timeoutSchema = core.requestSchema.pick({ timeoutMs: true });

/** What every operation shares: the timeout, the audit log, and the fields of a report that only the library knows. */
export async function operate<Result extends core.Report>(
  command: string,
  options: ChangeOptions,
  work: (operation: Operation) => Promise<Result>,
): Promise<Result> {
  const { consent, clock = core.systemClock } = options;
  const { timeoutMs } = core.validate(timeoutSchema, { timeoutMs: options.timeoutMs }, 'options');
  const log = options.log === undefined ? undefined : new AuditLog(options.log);
  const logFailure = new AbortController();
  const run = randomUUID();
  const startedAt = clock.now();
  const elapsedMs = (): number => clock.now() - startedAt;
  const notes = new Set<string>();
  let place: Place = {};
  let planHeard: unknown;
  let changes = 0;
  let consentFault: string | undefined;

  function record(stage: AuditEntry['stage'], { mutation, scope = place.scope }: Announced, error?: string): void {
    const time = new Date(clock.now()).toISOString();
    try {
      log?.append({ version: 1, time, run, command, ...place, scope, stage, ...mutation, error });
    } catch (failure) {
      logFailure.abort(failure);
      // Throwing stops a change that is yet to be made. One that was made must not be reported as failed.
      if (stage === 'before') throw failure;
    }
  }

  function complete<Draft extends core.Report>(report: Draft): Draft {
    const missing = [...notes].filter((note) => !report.notes.some(({ message }) => message === note));
    const { version, scope = place.scope, context = place.context, ...rest } = report;
    const known = Object.entries({ scope, context, login: loginOf(options) }).filter(([, value]) => value);
    const allNotes = [...missing.map((message) => ({ message })), ...report.notes];
    return { version, ...Object.fromEntries(known), ...rest, notes: allNotes } as Draft;
  }

  async function announce(event: Extract<core.RunEvent, { type: 'mutating' }>): Promise<void> {
    await planHeard;
    await options.onEvent?.(event);
    record('before', event);
    changes++;
  }

  async function ask(decide: (plan: core.Report) => unknown, plan: core.Report): Promise<boolean> {
    const { agreed, fault } = await askConsent(decide, complete(plan), { canNarrow: NARROWABLE.includes(command) });
    consentFault ??= fault;
    // Core binds the run to the plan that it has shown.
    if (agreed) plan.items = agreed;
    return agreed !== undefined;
  }

  const controls: core.Controls & { signal: AbortSignal } = {
    clock,
    signal: AbortSignal.any([logFailure.signal, ...(options.signal ? [options.signal] : [])]),
    onEvent(event) {
      if (event.type === 'mutating') return announce(event);
      if (event.type === 'note' || event.type === 'warning') notes.add(event.message);
      if (event.type === 'mutated') record('after', event, event.error);
      // The plan has the network's ID, where the options may have its name.
      if (event.type === 'plan') place = { ...place, scope: event.plan.scope ?? place.scope };
      const heard = options.onEvent?.(event.type === 'plan' ? { ...event, plan: complete(event.plan) } : event);
      if (event.type === 'plan') planHeard = heard;
      // Only a rejection of the plan or of a change stops anything. No other may end the process.
      return Promise.resolve(heard).catch(() => undefined);
    },
  };
  try {
    controls.signal.throwIfAborted();
    controls.onEvent?.({ type: 'phase', phase: 'observe' });
    const report = await work({
      ...controls,
      timeoutMs,
      consent: typeof consent === 'function' ? (plan) => ask(consent, plan) : consent,
      locate: (found) => (place = found),
      elapsedMs,
      withContext: (task) => core.withDeadline(controls, timeoutMs, task, elapsedMs()),
    });
    if (logFailure.signal.aborted) return complete(withProblem(report, core.messageOf(logFailure.signal.reason)));
    return complete(consentFault ? withProblem(report, consentFault, changes > 0 ? 'incomplete' : 'refused') : report);
  } finally {
    log?.close();
  }
}

function withProblem<Draft extends core.Report>(
  report: Draft,
  message: string,
  outcome: core.Report['outcome'] = 'incomplete',
): Draft {
  const others = report.problems.filter((problem) => problem.message !== message);
  return { ...report, outcome, problems: [{ message }, ...others], steppedAside: undefined };
}
