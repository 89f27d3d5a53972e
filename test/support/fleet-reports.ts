// Reports about several clusters, for the tests of the renderers.
import { MemoryProvider, plan, scan, VirtualClock } from '@unmoor/library';
import { MEMORY_KINDS } from '../../packages/core/src/testing/memory-kinds.js';
import { balancerOf, madeFor } from './memory-account.js';

const PRICES = { 'load-balancer': () => 18, volume: ({ sizeGiB }) => sizeGiB / 10 };

const volumeOf = (name: string, cluster: string, sizeGiB: number) => ({
  ...{ id: `vol-${name}`, kind: 'volume', sizeGiB, createdAt: Date.parse('2020-03-01T12:00:00Z') },
  tags: madeFor(`PersistentVolumeClaim/shop/${name}`, cluster),
});
const nodeOf = (cluster: string, running: boolean) => ({
  ...{ id: `i-${cluster}`, kind: 'machine', network: 'net-1', uses: ['subnet-1'] },
  ...{ tags: { cluster }, machine: { running } },
});

/** Two dead clusters with a Service of one name, of which the second costs more. One is alive, and one is stopped. */
export function fleetAccount(more = []) {
  const leaks = [
    ...balancerOf('a', 'ci-a'),
    volumeOf('cache', 'ci-a', 5),
    ...balancerOf('b', 'ci-b'),
    volumeOf('db', 'ci-b', 500),
  ].map((it) => ({ ...it, tags: { ...it.tags, env: 'ci', ...(it.tags.owner?.startsWith('Service') && API) } }));
  const resources = [
    { id: 'net-1', kind: 'network', tags: {} },
    { id: 'subnet-1', kind: 'subnet', tags: {}, network: 'net-1', uses: ['net-1'] },
    ...leaks,
    ...[...balancerOf('live', 'ci-live'), nodeOf('ci-live', true)],
    ...[...balancerOf('stopped', 'ci-stopped'), nodeOf('ci-stopped', false)],
    ...more,
  ];
  const kinds = MEMORY_KINDS.map((kind) => ({ ...kind, monthlyCost: PRICES[kind.name] }));
  return new MemoryProvider({ resources, kinds });
}

const API = { owner: 'Service/shop/api' };

export const planByTag = (options = {}) =>
  plan({ provider: fleetAccount(), tags: [{ key: 'env', value: 'ci' }], clock: new VirtualClock(), ...options });

/** What a prune plans, put together from a scan and a plan for each dead cluster. */
export async function prunePlan(options = {}) {
  const provider = fleetAccount();
  const seen = await scan({ provider });
  const dead = seen.clusters.filter(({ state }) => state === 'dead');
  const plans = await Promise.all(dead.map(({ name }) => plan({ provider, cluster: name, ...options })));
  return {
    ...seen,
    command: 'prune',
    prune: {
      ...{ match: ['ci-*'], except: [], olderThanMs: 3_600_000 },
      ...{ data: 'keep', keep: [], disableProtection: false, timeoutMs: 60_000, ...options },
    },
    undecided: 0,
    items: plans.flatMap(({ items }) => items.map((item) => ({ ...item, region: provider.scope.region }))),
    clusters: seen.clusters.map((it) => ({
      ...it,
      ...(it.state === 'dead' ? { outcome: 'planned' } : { untouched: it.reason }),
    })),
  };
}
