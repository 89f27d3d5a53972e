// One listing for the sweeps of many clusters.
import { groupBy, unique } from '../collections.js';
import { buildCorrelation } from '../correlate/correlate.js';
import type { Finding } from '../correlate/finding.js';
import type { Memory } from '../correlate/memory.js';
import { findMentions, namelessIn, neighbourhoods } from '../correlate/neighbourhood.js';
import { namesOf, type Snapshot } from '../decide/case.js';
import { kinIn } from '../decide/kin.js';
import { askAboutLife, isUnattributed } from '../decide/life.js';
import { networksOf } from '../decide/namesakes.js';
import type { Request } from '../model/request.js';
import { selectionIn } from './snapshot.js';

/** What one cluster's sweep asks, and what it has seen before. */
export interface Viewpoint {
  readonly request: Request;
  readonly memory: Memory;
  /** The IDs of what it has planned or reported. */
  readonly known: readonly string[];
}

/** Gives, for a listing, whether a cluster's name is one that the run is about. */
export type WantedIn = (account: Snapshot) => (name: string) => boolean;

/** What a sweep of any of the wanted clusters would read the details of, unless the cluster is plainly alive. */
export function mattersToFleet(account: Snapshot, isWanted: (name: string) => boolean): Finding[] {
  const { graph, membersOf } = account;
  const lifeOf = askAboutLife(account);
  const isAlive = (name: string): boolean => {
    const networks = networksOf(membersOf([name]));
    return networks.length <= 1 && lifeOf([name], networks[0]).state === 'alive';
  };
  const names = unique(graph.findings.flatMap(({ clusters }) => clusters)).filter((it) => isWanted(it) && !isAlive(it));
  const mentions = [...findMentions(graph.findings, names).values()].flat();
  return [...neighbourhoods(account)([...membersOf(names.flatMap(kinIn(account))), ...mentions])];
}

/**
 * Gives each sweep the snapshot that it would have taken by itself, less what cannot bear on its cluster. So the cost of
 * many sweeps grows with the account, and not with the account times the clusters.
 */
export function narrowTo(account: Snapshot, names: readonly string[]): (viewpoint: Viewpoint) => Snapshot {
  const { graph, knowledge, failedKinds, unreadable } = account;
  const whole = { graph, resources: graph.findings.map(({ resource }) => resource) };
  const neighbourhoodOf = neighbourhoods(account);
  const mentions = findMentions(graph.findings, names);
  const nameless = namelessIn(account);
  const kinOf = kinIn(account);
  // After a failed read, any machine that names no cluster may hide a sign of life. One for each network shows that.
  const strangers = graph.findings.filter(isUnattributed);
  const samples = [...groupBy(strangers, ({ resource }) => resource.network).values()].flatMap(([one]) => one ?? []);
  const doubts = failedKinds.size + unreadable.length > 0 ? [...unreadable, ...samples] : [];

  return ({ request, memory, known }) => {
    const own = namesOf(request);
    const part = neighbourhoodOf([
      ...account.membersOf(own.flatMap(kinOf)),
      ...own.flatMap((name) => mentions.get(name) ?? []),
      ...known.flatMap((id) => graph.get(id) ?? []),
      ...nameless(request.network),
      ...doubts,
    ]);
    const resources = [...part].map(({ resource }) => resource);
    const observations = { ...selectionIn(request), knowledge, resources, account: whole, failedKinds, memory };
    return {
      ...account,
      ...buildCorrelation(observations),
      request,
      names: own,
      mode: { ...account.mode, named: true },
    };
  };
}
