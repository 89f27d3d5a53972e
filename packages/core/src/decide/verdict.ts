import type { Finding } from '../correlate/finding.js';
import { flagWith } from '../words.js';

/** Why something is kept, and whether that leaves the job unfinished. */
const UNFINISHED = {
  data: false,
  retained: false,
  marked: false,
  state: false,
  vetoed: false,
  shared: false,
  live: false,
  young: false,
  twin: false,
  exempt: false,
  unproven: false,
  'out-of-scope': false,
  skipped: false,
  refused: false,
  /** The evidence points both ways. */
  disputed: true,
  unreadable: true,
  protected: true,
  blocked: true,
  failed: true,
  unplanned: true,
  waiting: true,
} as const;

export type Cause = keyof typeof UNFINISHED;

export interface Keep {
  readonly action: 'keep';
  readonly cause: Cause;
  readonly reason: string;
  /** The ID of what it stays for, when it has no reason of its own. */
  readonly because?: string | undefined;
  /** Set if it is undecided: the flags that decide it. With none, running again does. */
  readonly decidedBy?: readonly string[] | undefined;
}

export interface Delete {
  readonly action: 'delete';
  readonly reason: string;
  /** The cloud removes it; unmoor only waits. */
  readonly passive?: boolean;
}

export type Verdict = Keep | Delete;

export function keep(cause: Cause, reason: string, because?: string): Keep {
  return { action: 'keep', cause, reason, because, decidedBy: cause === 'unreadable' ? [] : undefined };
}

export function undecided(cause: Cause, reason: string, decidedBy: readonly string[]): Keep {
  return { action: 'keep', cause, reason, decidedBy };
}

/** Undecided until the user vouches for it. That takes a run that names a cluster; any other can only keep it. */
export function doubtOver(finding: Finding, cause: Cause, reason: string, run: { names: readonly string[] }): Keep {
  return undecided(cause, reason, [flagWith(run.names.length > 0 ? 'adopt' : 'keep', finding.resource.id)]);
}

export function isUndecided(verdict: Verdict | undefined): boolean {
  return verdict?.action === 'keep' && verdict.decidedBy !== undefined;
}

/** It goes, and not by the cloud's own doing. */
export function isActiveDeletion(verdict: Verdict | undefined): boolean {
  return verdict?.action === 'delete' && !verdict.passive;
}

/** It is kept although it should be gone, or nobody can tell. */
export function isUnfinished(verdict: Verdict): boolean {
  return verdict.action === 'keep' && UNFINISHED[verdict.cause];
}
