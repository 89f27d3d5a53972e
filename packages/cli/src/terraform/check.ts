import { printable } from '@unmoor/library/render/printable';
import { checkLogin, checkName, parseJson, requireApplied } from '@unmoor/library/text';
import { EXIT } from '../exit.js';
import type { Session } from '../session/session.js';
import type { Query } from './query.js';
import { storedOptions } from './stage.js';

/** Raised whenever the module begins to pass a flag that an earlier hook does not know. */
const MODULE_VERSION = 3;
const SOURCE = 'the query';

/** Answers the module's data sources: whether the hook is installed, and what there is to warn of. */
export async function runCheck(session: Session): Promise<number> {
  const { library } = session;
  const query = process.stdin.isTTY ? {} : await library.readQuery(process.stdin, SOURCE);
  const { version = '1' } = query;
  if (!(Number(version) <= MODULE_VERSION)) {
    throw new library.UsageError('the Terraform module is newer than this unmoor; upgrade unmoor');
  }
  const asksMore = 'name' in query || 'sweep' in query;
  const answer = asksMore ? { warning: printable((await warningFor(query, session)) ?? '') } : { version };
  process.stdout.write(`${JSON.stringify(answer)}\n`);
  return EXIT.ok;
}

async function warningFor(
  { name, drain, sweep }: Query,
  { library, options: { signal } }: Session,
): Promise<string | undefined> {
  if (name === 'null') return undefined;
  const options = { ...storedOptions(await library.readQuery(String(name ?? sweep), SOURCE), SOURCE), signal };
  if (name !== undefined) return checkName(options);
  const settingsIn = (json: unknown): Record<string, unknown> =>
    parseJson(String(json), SOURCE) as Record<string, unknown>;
  await requireApplied({ drain: settingsIn(drain), sweep: settingsIn(sweep) }, options);
  return checkLogin(options);
}
