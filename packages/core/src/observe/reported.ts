// The kinds that are only reported. No verdict rests on them, so they are listed once, apart from the others.
import { shownEvidence } from '../correlate/attribution.js';
import { buildCorrelation } from '../correlate/correlate.js';
import type { Finding } from '../correlate/finding.js';
import { withDeadline } from '../create-context.js';
import { isListedIn, namesOf } from '../decide/case.js';
import type { Context } from '../model/context.js';
import type { Environment } from '../model/environment.js';
import type { Item } from '../model/report.js';
import type { Request } from '../model/request.js';
import { flagWith } from '../words.js';
import { listKinds, type Listing } from './listing.js';

/** A private network may have no route to the service, and a mere report must not hold the run up for that. */
const PATIENCE_MS = 10_000;

export interface Reported {
  /** Those of the cluster that has these names. */
  itemsOf(names: readonly string[]): Item[];
  /** The kinds that could not be listed, each with the reason. */
  readonly unread: ReadonlyMap<string, string>;
}

export const NOTHING_REPORTED: Reported = { itemsOf: () => [], unread: new Map() };

export async function readReported(request: Request, environment: Environment, context: Context): Promise<Reported> {
  const { provider, managed } = environment;
  const { skip = [], include = [] } = request;
  const kinds = provider.kinds.filter(({ name, optIn }) => optIn && ![...skip, ...include].includes(name));
  if (kinds.length === 0) return NOTHING_REPORTED;

  const controls = { signal: context.signal, clock: context.clock };
  const listing = await withDeadline(controls, PATIENCE_MS, ({ signal }) =>
    listKinds(kinds, { ...context, signal }),
  ).catch((): Omit<Listing, 'deniedKinds'> => ({
    resources: [],
    failedKinds: new Map(kinds.map(({ name, label }) => [name, `the ${label} listing had no answer`])),
  }));
  const { membersOf } = buildCorrelation({ knowledge: provider, ...listing, names: namesOf(request) });
  const itemOf = (finding: Finding): Item[] => {
    if (finding.controller === undefined || isListedIn(managed, finding)) return [];
    const { id, kind, name } = finding.resource;
    const reason = `it outlives the cluster; ${flagWith('include', kind)} would delete it once the cluster is gone`;
    return [{ id, kind, name, action: 'keep', cause: 'skipped', reason, owners: [], evidence: shownEvidence(finding) }];
  };
  return { itemsOf: (names) => membersOf(names).flatMap(itemOf), unread: listing.failedKinds };
}
