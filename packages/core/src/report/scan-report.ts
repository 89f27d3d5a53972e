import type { Clock } from '../clock.js';
import { shownEvidence } from '../correlate/attribution.js';
import { evidenceOf, idOf, type Finding } from '../correlate/finding.js';
import type { SeenCluster } from '../explain/census.js';
import type { Provider } from '../model/provider.js';
import type { Item, Problem, Report } from '../model/report.js';
import type { Leak, ScannedCluster, ScanReport } from '../model/scan-schema.js';
import { flagWith } from '../words.js';
import { createReport, toPlainData } from './create.js';
import { factsOf } from './facts.js';
import { shownTags } from './shown-tags.js';
import { commandFor } from './suggestion.js';

export interface RegionScan {
  readonly provider: Provider;
  readonly clusters: readonly SeenCluster[];
  readonly networkNames: ReadonlyMap<string, string>;
  readonly unattributed: readonly Finding[];
  readonly problems: readonly Problem[];
}

export function reportOnScan(
  regions: readonly RegionScan[],
  { login, notes, ...given }: Pick<Report, 'problems' | 'notes' | 'login'>,
  clock: Clock,
): ScanReport {
  const scopes = regions.map(({ provider }) => provider.scope);
  const problems = [...given.problems, ...regions.flatMap((region) => region.problems)];
  const unknown = regions.flatMap(({ clusters }) => clusters.filter(({ life }) => life.state === 'unknown'));
  const undecided = new Set(unknown.flatMap(({ made }) => made.map(idOf))).size;
  // What belongs to no region, such as a DNS record, is listed in each.
  const items = [...new Map(regions.flatMap(itemsOf).map((item) => [item.id, item])).values()];
  const outcome = problems.length > 0 ? 'incomplete' : items.length > 0 ? 'planned' : 'clean';
  const scope = scopes.length === 1 ? scopes[0] : undefined;
  return toPlainData({
    ...createReport({ scope, command: 'scan', outcome, login, items, undecided, problems, notes }, clock),
    scopes,
    clusters: regions.flatMap((region) => region.clusters.map((it) => clusterOf(it, region, login))),
    unattributed: regions.flatMap(({ provider, unattributed }) =>
      unattributed.map((finding) => ({
        ...leakOf(finding),
        scope: provider.scope,
        decidingCommand: commandById(finding, provider, login),
      })),
    ),
    priceBasis: regions[0]?.provider.priceBasis,
  });
}

function commandById(finding: Finding, { scope }: Provider, login: Report['login']): string | undefined {
  const { decidedBy } = evidenceOf(finding, 'suspect') ?? {};
  return decidedBy && `${commandFor('sweep', 'NAME', scope, login)} ${flagWith(decidedBy.flag, decidedBy.value)}`;
}

function itemsOf({ clusters, provider }: RegionScan): Item[] {
  const dead = clusters.filter(({ life }) => life.state === 'dead');
  return dead.flatMap(({ name, made }) => made.map((finding) => itemOf(finding, name, provider.scope.region)));
}

function itemOf(finding: Finding, cluster: string, region: string): Item {
  const { id, kind, name, tags } = finding.resource;
  const flag = finding.kind.data ? '; it holds data, so a sweep takes it only under --data' : '';
  const reason = `made by ${finding.controller ?? 'a controller'} for cluster ${cluster}, which is gone${flag}`;
  const facts = { cluster, region, ...factsOf(finding), ...shownTags(tags) };
  return { id, kind, name, action: 'delete', reason, ...facts, evidence: shownEvidence(finding) };
}

function leakOf(finding: Finding): Leak {
  const { id, kind, name } = finding.resource;
  return { id, kind, name, ...factsOf(finding) };
}

function clusterOf(
  { name, network, life: { state, reason, signs, unread }, made }: SeenCluster,
  { provider: { scope }, networkNames }: RegionScan,
  login: Report['login'],
): ScannedCluster {
  const resources = made.map(leakOf);
  const costs = resources.flatMap(({ monthlyCost }) => monthlyCost ?? []);
  const command = commandFor('sweep', name, { ...scope, network }, login);
  const canBeAssumedDead = state === 'unknown' && signs.length > 0 && unread === undefined;
  return {
    name,
    scope: { ...scope, network, networkName: network && networkNames.get(network) },
    state,
    reason,
    resources,
    since: resources.flatMap(({ createdAt }) => createdAt ?? []).sort()[0],
    monthlyCost: costs.length > 0 ? Math.round(costs.reduce((sum, cost) => sum + cost) * 100) / 100 : undefined,
    command: state === 'dead' ? command : undefined,
    decidingCommand: canBeAssumedDead ? `${command} --assume-dead` : undefined,
  };
}
