import {
  CloudError,
  listAll,
  listSome,
  messageOf,
  plural,
  UnmoorError,
  unique,
  type Context,
  type Kind,
} from '@unmoor/core';
import { logIn } from './api/login.js';
import type { AwsOptions } from './options.js';
import { createProvider } from './provider.js';

export interface AwsCheck {
  readonly name: string;
  readonly status: 'ok' | 'warn' | 'fail';
  readonly detail: string;
}

/** Checks the credentials, and that every kind can be listed. Changes nothing. */
export async function checkAws(options: AwsOptions, context: Context): Promise<AwsCheck[]> {
  const name = 'AWS login';
  let login;
  try {
    login = await logIn(options, context);
  } catch (error) {
    if (!(error instanceof UnmoorError) || context.signal.aborted) throw error;
    return [{ name, status: 'fail', detail: error.message }];
  }
  const { aws, principal } = login;
  const { kinds } = createProvider(aws);
  return [
    { name, status: 'ok', detail: `${principal} in account ${aws.account}, region ${aws.region}` },
    ...(await checkListings(kinds, context)),
    await checkDeletions(kinds, context),
  ];
}

/** A policy that allows a deletion only by tag denies this one, so a denial is no more than a warning. */
async function checkDeletions(kinds: readonly Kind[], context: Context): Promise<AwsCheck> {
  const name = 'AWS deletions';
  const askable = kinds.filter((kind) => kind.checkDelete !== undefined);
  const answers = await Promise.allSettled(askable.map(async (kind) => kind.checkDelete?.(undefined, context)));
  const denials = answers.flatMap((answer) => (answer.status === 'rejected' ? messageOf(answer.reason) : []));
  const rest = 'AWS cannot say that of load balancers';
  if (denials.length > 0) return { name, status: 'warn', detail: `in a dry run, ${denials.join('; ')}` };
  const labels = listAll(
    askable.map(({ label }) => plural(label)),
    'and',
  );
  return { name, status: 'ok', detail: `a dry run shows that ${labels} may be deleted; ${rest}` };
}

async function checkListings(kinds: readonly Kind[], context: Context): Promise<AwsCheck[]> {
  const results = await Promise.all(kinds.map((kind) => checkListing(kind, context)));
  const failures = results.filter((result) => result !== undefined);
  const detail = `${kinds.length - failures.length} of ${kinds.length} kinds of resource can be listed`;
  return [{ name: 'AWS listings', status: failures.length === 0 ? 'ok' : 'warn', detail }, ...failures];
}

async function checkListing(kind: Kind, context: Context): Promise<AwsCheck | undefined> {
  let problems: string[];
  try {
    const listed = await kind.list(context);
    const inspected = (await kind.inspect?.(listed.slice(0, 1), context)) ?? [];
    problems = [...listed, ...inspected].flatMap(({ unreadable }) => unreadable ?? []);
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    problems = [error.message];
  }
  if (problems.length === 0) return undefined;
  // A sweep can finish without the kinds that only explain what holds a network, or are only reported.
  const status = (kind.background ?? kind.optIn) ? 'warn' : 'fail';
  const fix = kind.optional ? `; a destroy goes on without them, and any other run takes --skip ${kind.name}` : '';
  return { name: `AWS ${kind.label}`, status, detail: listSome(unique(problems)) + fix };
}
