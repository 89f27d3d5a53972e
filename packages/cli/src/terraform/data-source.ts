import { flagsFor } from '@unmoor/library/option-table';
import { printable, printableJson } from '@unmoor/library/render/printable';
import { EXIT, exitCodeOf } from '../exit.js';
import { toOptions } from '../session/options.js';
import type { Session } from '../session/session.js';
import { flagsOf } from './query.js';

const SOURCE = 'the query';

/** Terraform takes stdout for the result and, after a failure, stderr for the error. So there is no progress. */
export async function runExternal({ library, options: { signal } }: Session): Promise<number> {
  if (process.stdin.isTTY) {
    throw new library.UsageError('external reads a JSON query on stdin; see `unmoor external --help`');
  }
  const flags = flagsOf(await library.readQuery(process.stdin, SOURCE), flagsFor('external'), SOURCE);
  const answer = await library.external({ ...toOptions(flags), signal });
  if (answer.result) process.stdout.write(`${printableJson(answer.result)}\n`);
  else process.stderr.write(`unmoor: ${printable(answer.failure)}\n`);
  return answer.result ? EXIT.ok : exitCodeOf(answer.report);
}
