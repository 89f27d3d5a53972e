import { nameMatcher } from '../decide/prune-choice.js';
import { UsageError } from '../errors.js';
import { validate } from '../input/validate.js';
import { pruneRequestSchema, type PruneRequest, type PruneRequestInput } from '../model/prune-schema.js';
import type { Request } from '../model/request.js';
import { flagWith } from '../words.js';
import { parseRequest } from './check-request.js';

/** A pattern that matches both of these says nothing of a name. */
const UNRELATED_NAMES = ['zqxjkvwpzq', '9081726354'];

/** Checks that a new request makes sense, and fills in its defaults. */
export function parsePruneRequest(input: Partial<PruneRequestInput>): PruneRequest {
  if (!input.match?.length) throw new UsageError("nothing is selected; pass --match with a pattern, such as 'ci-*'");
  const request = validate(pruneRequestSchema, input, 'options');
  for (const flag of ['match', 'except'] as const) {
    const odd = request[flag].find(isNoGlob);
    if (odd === undefined) continue;
    throw new UsageError(
      `${flagWith(flag, odd)} is no pattern; use *, ?, [a-z] and {a,b}, and repeat --${flag} for more`,
    );
  }
  const bare = request.match.find((pattern) => UNRELATED_NAMES.every(nameMatcher([pattern])));
  if (bare !== undefined && input.olderThanMs === undefined) {
    throw new UsageError(
      `${flagWith('match', bare)} takes every dead cluster; say how old with --older-than, such as 7d`,
    );
  }
  return request;
}

/** A list or a regular expression would match nothing, and so as an exception would spare nothing. */
function isNoGlob(pattern: string): boolean {
  const outsideBrackets = pattern.replaceAll(/\[[^[\]]+\]|\{[^{},\s]*,[^{}\s]*\}/g, '');
  return /[\s,|^$!()[\]{}\\'"]/.test(outsideBrackets);
}

/** The request of one cluster's sweep, or without a cluster that of the listing which they share. */
export function sweepRequest(prune: PruneRequest, cluster?: string, network?: string): Request {
  const { data, keep, disableProtection, skip, include, minAgeMs, timeoutMs } = prune;
  const options = { data, keep, disableProtection, skip, include, minAgeMs, timeoutMs };
  return parseRequest({ operation: 'sweep', cluster, network, ...options });
}
