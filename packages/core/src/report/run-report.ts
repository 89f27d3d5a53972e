import { isListedIn, type Decision } from '../decide/case.js';
import type { Ledger } from '../execute/ledger.js';
import { holderTree, isPlainInfrastructure } from '../explain/holder-tree.js';
import type { Environment } from '../model/environment.js';
import type { Holder, Problem, Report } from '../model/report.js';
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

interface Run {
  readonly request: Request;
  readonly environment: Environment;
  readonly ledger: Ledger;
  readonly journal: Journal;
  readonly problems: readonly string[];
  readonly steppedAside?: boolean;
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
  const finished = hasWork ? 'planned' : 'clean';
  return createReport(
    {
      scope: { ...provider.scope, network: request.network, networkName },
      command: request.operation,
      outcome: refusal !== undefined ? 'refused' : problems.length > 0 ? 'incomplete' : finished,
      context: environment.cluster && (contextName ?? ''),
      request,
      items: [...items, ...(latest ? unhandledObjectItems(latest) : [])],
      undecided: items.filter(({ undecided }) => undecided).length,
      changes: journal.changes,
      problems: refusal === undefined ? problems : [{ message: refusal }],
      notes: [...(ending.notes ?? []), ...unlisted(true)],
      seenClusters: journal.seenClusters,
      holders: latest && refusal === undefined ? stillHolding(latest, ledger, carriedOut) : undefined,
      steppedAside: run.steppedAside ? true : undefined,
    },
    clock,
  );
}

function toProblems(messages: Iterable<string>): Problem[] {
  return [...messages].map((message) => ({ message }));
}

/** What holds the network once the plan is through, apart from what Terraform will remove by itself. */
function stillHolding(decision: Decision, { gone }: Ledger, carriedOut: boolean): Holder[] | undefined {
  const { snapshot, survey, resources, circumstances } = decision;
  const network = snapshot.request.network === undefined ? undefined : snapshot.graph.get(snapshot.request.network);
  if (!network) return undefined;
  const tree = holderTree(network, survey.lifeOf, {
    isGone: (finding) => (carriedOut ? gone.has(finding.resource.id) : resources.get(finding)?.action === 'delete'),
    isExpected: (finding) =>
      isListedIn(circumstances.managed, finding.whole ?? finding) || isPlainInfrastructure(finding),
  });
  return [tree];
}
