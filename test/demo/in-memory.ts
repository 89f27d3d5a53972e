import { MemoryProvider } from '@unmoor/core';
import { renderText, sweep, why } from '@unmoor/library';
import { styleOf } from '../../packages/cli/src/render/style.js';
import { command, conclude, step } from './narrate.js';

const network = 'net-1';
const madeFor = (cluster: string, controller: string, owner?: string) => ({
  network,
  tags: { cluster, 'made-by': controller, ...(owner && { owner }) },
});

/** What a cluster's controllers leave in its subnet. */
function leaksOf(cluster: string) {
  const [subnet, balancer, group] = ['subnet', 'lb', 'sg'].map((prefix) => `${prefix}-${cluster}`);
  const web = madeFor(cluster, 'the cloud controller', 'Service/default/web');
  const claim = madeFor(cluster, 'the CSI driver', 'PersistentVolumeClaim/default/database');
  return [
    { id: subnet, kind: 'subnet', network, tags: {}, uses: [network] },
    { id: balancer, kind: 'load-balancer', ...web, uses: [group], targets: [] },
    { id: `if-${balancer}`, kind: 'interface', network, tags: {}, partOf: balancer, uses: [subnet, group] },
    { id: group, kind: 'security-group', ...web, uses: [network] },
    { id: `if-pods-${cluster}`, kind: 'interface', ...madeFor(cluster, 'the CNI'), uses: [subnet] },
    { id: `vol-${cluster}`, kind: 'volume', tags: claim.tags },
  ];
}

const neighbours = leaksOf('prod-2');
const nameless = { id: 'vol-nameless', kind: 'volume', tags: { 'made-by': 'the CSI driver' } };
const resources = [{ id: network, kind: 'network', network, tags: {} }, ...leaksOf('prod'), ...neighbours, nameless];
const provider = new MemoryProvider({ resources, lingerMs: 500 });
const print = (report) => process.stdout.write(renderText(report, styleOf(process.stdout)));
const isHeld = () => provider.resources.some(({ uses }) => uses?.includes('subnet-prod'));
const exists = (id: string) => provider.resources.some((resource) => resource.id === id);

console.log(
  "Running in memory: unmoor's own decisions, on a made-up cloud. On Linux with micromamba on the PATH, this",
);
console.log('demo runs the real Terraform and Kubernetes instead.');

step('Cluster prod has been deleted, but its subnet will not go. unmoor says why.');
const wasHeld = isHeld();
command('unmoor why subnet-prod');
print(await why(['subnet-prod'], { provider }));

step("unmoor removes what it can prove to be the dead cluster's. It keeps the data, and says what it cannot tell.");
command('unmoor sweep --cluster prod --yes');
const report = await sweep({ provider, cluster: 'prod', consent: true });
print(report);

conclude({
  'The subnet was held, and now is free.': wasHeld && !isHeld(),
  'The volume is still there.': exists('vol-prod'),
  'The volume that names no cluster is undecided, and still there.': report.undecided === 1 && exists(nameless.id),
  'Every resource of prod-2 is still there.': neighbours.every(({ id }) => exists(id)),
});
