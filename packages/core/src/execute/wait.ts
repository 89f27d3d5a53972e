import { UnreachableError } from '../errors.js';
import type { Context } from '../model/context.js';

/** The answer of a poll that has to be repeated. */
export interface Pending {
  /** What is awaited, for the progress display. */
  readonly what?: string | undefined;
  /** Something has changed since the previous poll. */
  readonly moved?: boolean;
  /** How long to go on while nothing moves. Default: until the run's deadline. */
  readonly patienceMs?: number | undefined;
  /** The pause before the next poll. Default: {@link pollInterval}. */
  readonly pauseMs?: number;
}

/** Polls until nothing is pending. If the patience runs out first, it returns what was pending then. */
export async function waitWhile(
  context: Context,
  poll: (waitedMs: number) => Promise<Pending | undefined>,
): Promise<Pending | undefined> {
  const { clock, signal } = context;
  const since = clock.now();
  let movedAt = since;
  let shown: string | undefined;
  const show = (what: string | undefined): void => {
    if ((what ?? shown) !== undefined) context.emit({ type: 'waiting', waits: what ? [{ what, since }] : [] });
    shown = what;
  };
  try {
    for (;;) {
      const pending = await poll(clock.now() - since);
      if (!pending) return undefined;
      const { what, moved, patienceMs = Infinity, pauseMs = pollInterval(clock.now() - since) } = pending;
      if (moved) movedAt = clock.now();
      const leftMs = movedAt + patienceMs - clock.now();
      if (leftMs <= 0) return pending;
      show(what);
      if (pauseMs > 0) await clock.sleep(Math.min(pauseMs, leftMs), signal);
      signal.throwIfAborted();
    }
  } finally {
    show(undefined);
  }
}

export const API_SERVER_AWAY: Pending = { what: 'the API server to answer', moved: true };

/** Repeats a call for as long as the API server does not answer, as during its restart. */
export async function whenReachable<Result>(context: Context, call: () => Promise<Result>): Promise<Result> {
  let result!: Result;
  await waitWhile(context, async () => {
    try {
      result = await call();
      return undefined;
    } catch (error) {
      if (error instanceof UnreachableError) return API_SERVER_AWAY;
      throw error;
    }
  });
  return result;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}

/** Short at first, so that a quick deletion is seen at once. Longer later, so that a long wait costs few calls. */
export function pollInterval(waitedMs: number): number {
  return clamp(waitedMs / 4, 400, waitedMs < 90_000 ? 750 : 2000);
}

/** For a refused deletion or a whole listing, which cost more than a poll. */
export function retryInterval(waitedMs: number): number {
  return clamp(waitedMs / 2, 1000, 5000);
}
