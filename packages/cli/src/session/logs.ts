import { createReadStream, statSync } from 'node:fs';
import { readFailedIds, UsageError } from '@unmoor/library';
import { CLOUDS } from '@unmoor/library/option-table';

const LOOKS_LIKE_FILE = /\/|\.(log|txt|out|jsonl?)$/;
/** Some IDs have slashes too. */
const isId = (arg: string): boolean => /^\w{2,}:/.test(arg) || CLOUDS.some(({ ids }) => ids?.network?.test(arg));

/** The IDs among the arguments of `why`, and those in the logs among them. */
export async function idsIn(args: readonly string[]): Promise<string[]> {
  const found: string[][] = [];
  for (const arg of args) {
    if (arg === '-') found.push(await readFailedIds(process.stdin));
    else found.push(isLog(arg) ? await readFailedIds(createReadStream(arg)) : [arg]);
  }
  const ids = found.flat();
  if (ids.length > 0) return ids;
  throw new UsageError(
    'the log names no network resource or certificate that failed to go; keep its errors too (2>&1), or give the ID. ' +
      'For a namespace that hangs see unmoor unstick, and for a Helm release unmoor leftovers',
  );
}

function isLog(arg: string): boolean {
  if (LOOKS_LIKE_FILE.test(arg) && !isId(arg)) return true;
  return arg.length < 256 && statSync(arg, { throwIfNoEntry: false })?.isFile() === true;
}
