import type { Ledger } from '../execute/ledger.js';
import { networkHolders } from '../explain/network-holders.js';
import type { Environment } from '../model/environment.js';
import type { Problem, Report } from '../model/report.js';
import type { Request } from '../model/request.js';
import { createReport } from './create.js';
import { unhandledObjectItems, itemsOf } from './items.js';
import type { Journal } from './journal.js';
import { settle } from './outcome.js';
import { listingFailures, problemsIn, undecidedProblems } from './problems.js';
import { commandRepeating } from './suggestion.js';

export interface Ending {
  readonly refusal?: string;
  readonly carriedOut?: boolean;
  readonly notes?: readonly Problem[];
}

export interface Run {
  readonly request: Request;
  readonly environment: Environment;
  readonly ledger: Ledger;
  readonly journal: Journal;
  readonly problems: readonly string[];
  readonly steppedAside?: boolean;
  readonly reported?: Report['items'];
}

/** The plan of a run that has changed nothing yet, or the report of one that has. */
export function reportOn(run: Run, ending: Ending): Report {
  const { request, environment, ledger, journal } = run;
  const { provider, contextName, clock, flags = [] } = environment;
  const { latest } = journal;
  const { refusal, carriedOut = false } = ending;
  const entries = carriedOut && latest ? settle(journal, latest, ledger) : journal.entries;
  const failedKinds = latest?.snapshot.failedKinds ?? new Map<string, string>();
  const unlisted = (background: boolean): Problem[] =>
    listingFailures(
      provider.kinds.filter((kind) => (kind.background ?? false) === background),
      failedKinds,
    );
  const problems = [
    ...unlisted(false),
    ...toProblems(run.problems),
    ...toProblems(latest?.snapshot.inventory?.failures ?? []),
    // The objection that halted the run is a problem already.
    ...problemsIn(entries.filter(({ verdict }) => verdict !== latest?.circumstances.halt)),
    ...undecidedProblems(entries),
  ];
  const items = itemsOf(entries, (more) => commandRepeating(request, provider.scope, [...flags, ...more]));
  const hasWork = !carriedOut && entries.some(({ item }) => item.action === 'delete' || item.stamps);
  const networkName = request.network && latest?.snapshot.graph.get(request.network)?.resource.name;
  const gone = carriedOut ? ledger.gone : undefined;
  const network = latest && refusal === undefined ? networkHolders(latest, { gone }) : undefined;
  const finished = hasWork ? 'planned' : 'clean';
  return createReport(
    {
      scope: { ...provider.scope, network: request.network, networkName },
      command: request.operation,
      outcome: refusal !== undefined ? 'refused' : problems.length > 0 ? 'incomplete' : finished,
      context: environment.cluster && (contextName ?? ''),
      request,
      items: [...items, ...(run.reported ?? []), ...(latest ? unhandledObjectItems(latest) : [])],
      undecided: items.filter(({ undecided }) => undecided).length,
      planned: hasWork ? items.flatMap(({ action, id, uid }) => (action === 'delete' ? (uid ?? id) : [])) : undefined,
      changes: journal.changes,
      problems: refusal === undefined ? problems : [{ message: refusal }],
      notes: [...(ending.notes ?? []), ...unlisted(true)],
      seenClusters: journal.seenClusters,
      holders: network && [network],
      steppedAside: run.steppedAside ? true : undefined,
    },
    clock,
  );
}

function toProblems(messages: Iterable<string>): Problem[] {
  return [...messages].map((message) => ({ message }));
}
