import type { Leak, ScannedCluster, ScanReport } from '@unmoor/library';
import { count, groupBy, networkLabel, sortBy } from '@unmoor/library/text';
import { ifKnownDead, type Suggestion } from './holders.js';
import { objectLabel } from './outline.js';

/** One cluster of a scan, or the resources that name none, in words. */
export interface LeakGroup {
  readonly heading: string;
  readonly state?: ScannedCluster['state'];
  readonly facts: readonly string[];
  readonly resources: readonly Leak[];
  readonly suggestion?: Suggestion;
}

const STATE_ORDER = ['dead', 'unknown', 'alive'];

export function leakGroupsOf({ clusters, unattributed }: ScanReport): LeakGroup[] {
  const named = sortBy(clusters, ({ state, name }) => `${STATE_ORDER.indexOf(state)}${name}`).map(
    ({ name, scope, state, reason, resources, since, command, decidingCommand }): LeakGroup => ({
      heading: `Cluster ${name} in ${[scope.region, scope.network && networkLabel(scope.network, scope.networkName)].filter(Boolean).join(', ')}`,
      state,
      facts: [reason, totalOf(resources, since)],
      resources,
      suggestion: suggest('To plan its sweep', command) ?? suggest(ifKnownDead(name), decidingCommand),
    }),
  );
  const groups = groupBy(unattributed, ({ scope, decidingCommand }) => decidingCommand ?? scope.region);
  const nameless = [...groups.values()].map((resources) => ({
    heading: `Made by a controller in ${resources[0]?.scope.region ?? ''}, but naming no cluster`,
    facts: [totalOf(resources)],
    resources,
    suggestion: suggest('They carry one ID. If you know that its cluster is gone', resources[0]?.decidingCommand),
  }));
  return [...named, ...nameless];
}

function suggest(purpose: string, command: string | undefined): Suggestion | undefined {
  return command === undefined ? undefined : { purpose, command };
}

function sum(leaks: readonly Leak[], field: 'sizeGiB' | 'monthlyCost'): number {
  return leaks.reduce((total, leak) => total + (leak[field] ?? 0), 0);
}

const dollars = (amount: number): string => `$${amount.toFixed(2)} a month`;
const day = (time: string): string => time.slice(0, 'YYYY-MM-DD'.length);

function totalOf(leaks: readonly Leak[], since?: string): string {
  const [size, cost] = [sum(leaks, 'sizeGiB'), sum(leaks, 'monthlyCost')];
  const parts = [size > 0 && `${size} GiB`, since && `since ${day(since)}`, cost > 0 && `about ${dollars(cost)}`];
  return [count(leaks.length, 'resource'), ...parts].filter(Boolean).join(', ');
}

/** "for Service shop/web, 20 GiB, since 2026-03-01, about $1.60 a month". */
export function factsOf({ owners, sizeGiB, createdAt, monthlyCost }: Leak): string {
  return [
    owners.length > 0 && `for ${owners.map(objectLabel).join(' and ')}`,
    sizeGiB && `${sizeGiB} GiB`,
    createdAt && `since ${day(createdAt)}`,
    monthlyCost && `about ${dollars(monthlyCost)}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** What the dead clusters add up to, and how far to trust the prices. */
export function leakTotalsOf({ clusters, priceBasis }: ScanReport): string[] {
  const leaked = clusters.filter(({ state }) => state === 'dead').flatMap(({ resources }) => resources);
  return [
    leaked.length > 0 && `Dead clusters leak ${totalOf(leaked)}.`,
    leaked.some(({ data }) => data) && 'A sweep keeps what holds data, unless it is given --data.',
    priceBasis && clusters.some(({ monthlyCost }) => monthlyCost) && `Costs are estimates: ${priceBasis}.`,
  ].filter((line) => typeof line === 'string');
}
