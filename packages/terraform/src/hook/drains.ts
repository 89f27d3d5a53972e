import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '@unmoor/core';
import type { Variables } from '../command/parse.js';

// Under for_each, Terraform deletes no cluster until every drain has ended, but starts each sweep after its own. That
// sweep would see nothing move, and step aside. So a drain keeps a file fresh while it runs, and sweeps wait for those.
// This only saves a second run of the destroy, so a file that cannot be written or read is passed over.

const PREFIX = 'unmoor-drain-';
const BEAT_MS = 1000;
/** A drain that was killed leaves its file behind. */
const STALE_MS = 20_000;

export const directoryOf = (variables: Variables): string => variables.TF_DATA_DIR ?? '.terraform';

/** Runs a drain so that the stack's sweeps know of it. */
export async function announceDrain<Result>(
  variables: Variables,
  { clock }: Pick<Context, 'clock'>,
  drain: () => Promise<Result>,
): Promise<Result> {
  const file = join(directoryOf(variables), `${PREFIX}${process.pid}`);
  const ended = new AbortController();
  const beat = async (): Promise<void> => {
    for (;;) {
      await writeFile(file, String(clock.now()));
      await clock.sleep(BEAT_MS, ended.signal);
    }
  };
  const beating = beat().catch(() => undefined);
  try {
    return await drain();
  } finally {
    ended.abort();
    await beating;
    await rm(file).catch(() => undefined);
  }
}

export async function awaitDrains(variables: Variables, context: Context): Promise<void> {
  const { clock, signal } = context;
  const since = clock.now();
  while (clock.now() - (await latestBeat(directoryOf(variables))) < STALE_MS) {
    context.emit({ type: 'waiting', waits: [{ what: "the drains of the stack's other clusters", since }] });
    await clock.sleep(BEAT_MS / 2, signal);
  }
  context.emit({ type: 'waiting', waits: [] });
}

async function latestBeat(directory: string): Promise<number> {
  const names = (await readdir(directory).catch(() => [])).filter((name) => name.startsWith(PREFIX));
  const files = await Promise.all(names.map((name) => stat(join(directory, name)).catch(() => undefined)));
  return Math.max(...files.map((file) => file?.mtimeMs ?? 0));
}
