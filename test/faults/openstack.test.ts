import { beforeAll } from 'vitest';
import { describeLab, waitFor } from '../support/index.js';
import * as cloud from '../support/openstack/index.js';
import { beforeReading, hangOnce, together } from './faults.js';
import { logInToOpenStack } from './openstack-login.js';
import { expectCleanThrough, testCommonFaults, trials } from './scenarios.js';

describeLab(['openstack'], 'a sweep of OpenStack through faults', (lab) => {
  let site: cloud.Site;

  // The lab is slow to build in, so the tests share a project and its look-alikes.
  beforeAll(async () => {
    cloud.setDelay(lab, 0);
    site = await cloud.createNetwork(await cloud.openProject(lab), 'prod');
    const neighbour = { ...site, cluster: 'prod-2' };
    await cloud.leakService(neighbour, 'default/web');
    await cloud.leakGroup(neighbour, 'default/web');
    await cloud.leakVolume(neighbour, 'default/cache');
  });

  const it = trials(lab, async (proxy) => {
    const [service, group, volume] = await Promise.all([
      cloud.leakService(site, 'default/web'),
      cloud.leakGroup(site, 'default/web'),
      cloud.leakVolume(site, 'default/cache'),
    ]);
    return {
      args: ['sweep', '--data', 'force'],
      ...(await logInToOpenStack(lab, site.project, proxy)),
      doomed: [...service.ids, group, volume],
      list: () => cloud.listEverything(site.project),
      ...{ service, volume },
    };
  });

  it('ends clean when a connection hangs', async (trial) => {
    await expectCleanThrough(trial, hangOnce());
  });

  testCommonFaults(it);

  it('heeds what vanishes, is tagged or is attached after the listing', async (trial, { service, volume, doomed }) => {
    const { octavia, cinder, neutron } = site.project;
    const [address, { port }] = await Promise.all([cloud.leakAddress(site, 'default/old'), cloud.createServer(site)]);
    doomed.push(address.id);
    const balancer = `/loadbalancers/${service.balancer.id}`;
    const changes = together(
      beforeReading(service.balancer.id, async () => {
        await octavia.delete(`${balancer}?cascade=true`);
        await waitFor('the balancer to go', async () => (await octavia.send('GET', balancer)).status === 404);
      }),
      beforeReading(volume, () => cinder.post(`/volumes/${volume}/metadata`, { metadata: { 'unmoor/keep': 'yes' } })),
      beforeReading(address.id, () => neutron.put(`/floatingips/${address.id}`, { floatingip: { port_id: port } })),
    );
    await expectCleanThrough(trial, changes, [volume, address.id]);
  });
});
