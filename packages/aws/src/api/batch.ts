import { isRetryable, type Context } from '@unmoor/core';

/** Long enough for the changes that one read has confirmed to arrive. */
const GATHER_MS = 10;

interface Member<Change> {
  readonly change: Change;
  readonly context: Context;
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * Sends the changes that are asked for together, under the same key, in one call. Each still ends as it would alone:
 * a call that fails for the sake of one change, or whose verdict on one has expired, is made again in halves.
 */
export function inBatches<Change>(
  size: number,
  send: (changes: readonly [Change, ...Change[]], context: Context) => Promise<unknown>,
): (key: string, change: Change, context: Context) => Promise<void> {
  const gathering = new Map<string, Member<Change>[]>();

  async function settle(members: readonly Member<Change>[]): Promise<void> {
    const [first, ...others] = members;
    if (!first) return;
    const beforeSend = (): Promise<unknown> => Promise.all(members.map(async ({ context }) => context.beforeSend?.()));
    try {
      await send([first.change, ...others.map(({ change }) => change)], { ...first.context, beforeSend });
      for (const member of members) member.resolve();
    } catch (error) {
      const concernsAll = first.context.signal.aborted || isRetryable(error);
      const half = Math.ceil(members.length / 2);
      if (others.length === 0 || concernsAll) for (const member of members) member.reject(error);
      else await Promise.all([settle(members.slice(0, half)), settle(members.slice(half))]);
    }
  }

  function open(key: string, { clock, signal }: Context): Member<Change>[] {
    const members: Member<Change>[] = [];
    const flush = (): Promise<void> => {
      if (gathering.get(key) === members) gathering.delete(key);
      return settle(members);
    };
    gathering.set(key, members);
    void clock.sleep(GATHER_MS, signal).then(flush, flush);
    return members;
  }

  return (key, change, context) =>
    new Promise((resolve, reject) => {
      const members = gathering.get(key) ?? open(key, context);
      if (members.push({ change, context, resolve, reject }) === size) gathering.delete(key);
    });
}
