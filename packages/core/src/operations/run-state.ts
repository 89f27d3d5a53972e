import type { Memory } from '../correlate/memory.js';
import type { Circumstances } from '../decide/case.js';
import { messageOf } from '../errors.js';
import { EMPTY_LEDGER, type Ledger } from '../execute/ledger.js';
import type { Context } from '../model/context.js';
import type { Environment } from '../model/environment.js';
import type { Report } from '../model/report.js';
import type { Request } from '../model/request.js';
import { EMPTY_JOURNAL, type Journal } from '../report/journal.js';
import type { DestroyProgress } from './destroy-stage.js';
import { ManagedIds } from './managed-ids.js';

/** What a run has found out, done and agreed to so far. Each step takes one and returns the next. */
export interface RunState {
  readonly request: Request;
  readonly environment: Environment;
  readonly ledger: Ledger;
  readonly journal: Journal;
  /** Failures that belong to no one resource or object. */
  readonly problems: readonly string[];
  readonly memory: Memory;
  /** The resources that the caller's veto was asked about, with its reason if it keeps one. */
  readonly vetoes: ReadonlyMap<string, string | undefined>;
  /** Since when each resource of unknown age has been an orphan in every listing. */
  readonly orphanedAt: ReadonlyMap<string, number>;
  /** The deletions that count against `--max-deletions`. */
  readonly counted: ReadonlySet<string>;
  readonly bounds: Pick<Circumstances, 'approved' | 'reviewed' | 'withdrawn'>;
  /** The networks in which any listing has shown the cluster's resources. */
  readonly networks: readonly string[];
  /** Set once the run has frozen the cluster. `unwatched`: the freeze cannot be read back, so a thaw goes unseen. */
  readonly freeze?: 'watched' | 'unwatched' | undefined;
  /** Set in the sweep stage of a destroy. */
  readonly destroy?: DestroyProgress | undefined;
  readonly steppedAside?: boolean;
  /** The cluster's resources of the kinds that are only reported. */
  readonly reported?: Report['items'];
}

export function initialState(request: Request, given: Environment): RunState {
  const { provider, managed = [], outlasting = [] } = given;
  const environment = {
    ...given,
    cluster: request.alsoDrain ? given.cluster?.including?.(request.alsoDrain) : given.cluster,
    managed: new ManagedIds([...managed, ...outlasting], provider),
    outlasting: new ManagedIds([...outlasting], provider),
  };
  return {
    ...{ request, environment, ledger: EMPTY_LEDGER, journal: EMPTY_JOURNAL, problems: [] },
    ...{ memory: new Map(), vetoes: new Map(), orphanedAt: new Map(), counted: new Set(), bounds: {}, networks: [] },
  };
}

export function withProblem(state: RunState, problem: string): RunState {
  return state.problems.includes(problem) ? state : { ...state, problems: [...state.problems, problem] };
}

/** A run that is cut short still ends in a report. */
export function cutShort(state: RunState, error: unknown, { signal }: Context): RunState {
  const cancelled = state.environment.signal?.aborted;
  return withProblem(state, cancelled ? 'the run was cancelled' : messageOf(signal.reason ?? error));
}
