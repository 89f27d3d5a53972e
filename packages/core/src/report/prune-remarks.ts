import { unique } from '../collections.js';
import { givenName } from '../decide/kin.js';
import { nameMatcher, type Census } from '../decide/prune-choice.js';
import type { PruneRequest } from '../model/prune-schema.js';
import type { Problem, Report } from '../model/report.js';
import { unmatchedKeeps } from './remarks.js';
import { flagWith, listSome } from '../words.js';

/** What the user named and no region has. A typing error looks just like a job already done. */
export function remarksOnPrune(
  regions: readonly Census[],
  { match, except, keep }: PruneRequest,
  saved?: Report,
): Problem[] {
  const names = regions.flatMap(({ account }) =>
    unique(account.graph.findings.flatMap(({ clusters }) => clusters)).flatMap((name) => [
      name,
      givenName(name, account),
    ]),
  );
  const unmatched = (flag: string, patterns: readonly string[], ignoreCase: boolean): string[] =>
    patterns.flatMap((it) => (names.some(nameMatcher([it], { ignoreCase })) ? [] : flagWith(flag, it)));
  const [first = [], ...others] = (keep.length > 0 ? regions : []).map(({ account, clusters }) =>
    unmatchedKeeps(account, new Set(account.membersOf(clusters.map(({ name }) => name)))),
  );
  const unkept = first.filter((value) => others.every((missing) => missing.includes(value)));
  const gaps = saved?.outcome === 'incomplete' ? saved.problems.map(({ message }) => message) : [];
  return [
    ...(gaps.length > 0 ? [{ message: `the plan was incomplete (${listSome(gaps, 1)})`, code: 'caveat' }] : []),
    ...unmatched('match', match, false).map((flag) => ({
      message: `${flag} matches no cluster here`,
      code: 'no-match',
    })),
    ...unmatched('except', except, true).map((flag) => ({ message: `${flag} matches no cluster here` })),
    ...(unkept.length > 0 ? [{ message: `--keep ${listSome(unkept)} matches nothing here` }] : []),
  ];
}
