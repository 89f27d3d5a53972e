import { beforeAll, expect } from 'vitest';
import { describeLab, kubeApi } from '../support/index.js';
import * as cloud from '../support/openstack/index.js';
import { eraseObjects } from '../upstream/objects.js';
import * as faults from './faults.js';
import { idOf, teardownThrough } from './kube-login.js';
import { logInToOpenStack } from './openstack-login.js';
import type { Fault } from './proxy.js';
import { expectCleanThrough, testCommonFaults, trials } from './scenarios.js';
import { expectClean, expectIncomplete } from './trial.js';

const FINALIZER = 'service.kubernetes.io/load-balancer-cleanup';

const isAboutBalancers = ({ name }) => name.includes('/loadbalancers');

/** Octavia shows every balancer in ERROR. */
const showError: Fault = async (_, pass) => {
  const answer = await pass();
  return { ...answer, body: answer.body.replaceAll('"ACTIVE"', '"ERROR"') };
};

/** Octavia takes a request, and then does nothing. */
const accept: Fault = (call) => ({ status: (call.status = 204), body: '' });

describeLab(['openstack', 'kube'], 'a teardown through faults of the API server and of OpenStack', (lab) => {
  let site: cloud.Site, server: cloud.Server;

  // The lab is slow to build in, so the tests share a project and its look-alikes.
  beforeAll(async () => {
    cloud.setDelay(lab, 0);
    site = await cloud.createNetwork(await cloud.openProject(lab), 'prod');
    server = await cloud.createServer(site);
    const neighbour = { ...site, cluster: 'prod-2' };
    await cloud.leakService(neighbour, 'default/web');
    await cloud.leakGroup(neighbour, 'default/web');
    await cloud.leakVolume(neighbour, 'default/cache');
  });

  // No controller runs, so unmoor makes every change itself.
  const it = trials(lab, async (proxy) => {
    const kube = kubeApi(lab);
    await eraseObjects(kube);
    const [{ balancer, address, ids }, volume] = await Promise.all([
      cloud.leakService(site, 'default/web', [server]),
      cloud.provisionClaim(lab, site, 'default/cache'),
      cloud.provisionClaim(lab, site, 'default/ledger', 'Retain'),
      cloud.joinNode(lab, server),
    ]);
    const manifest = cloud.loadBalancerService('web', { 'loadbalancer.openstack.org/load-balancer-id': balancer.id });
    manifest.metadata.finalizers = [FINALIZER];
    const status = { loadBalancer: { ingress: [{ ip: address.floating_ip_address }] } };
    const service = await kube.create({ ...manifest, status });
    const group = await cloud.leakGroup(site, 'default/web', [server], service.metadata.uid);
    const kinds = ['Service', 'PersistentVolumeClaim', 'PersistentVolume'];
    const objects = async () => (await Promise.all(kinds.map((kind) => kube.list('v1', kind)))).flat().map(idOf);
    const going = [idOf(service), 'PersistentVolumeClaim/default/cache', 'PersistentVolume/pv-cache'];
    return {
      ...(await logInToOpenStack(lab, site.project, proxy)),
      args: await teardownThrough(lab, proxy),
      doomed: [...ids, group, volume, ...going],
      list: async () => [...(await cloud.listEverything(site.project)), ...(await objects())],
      ...{ balancer, isServiceHeld: async () => (await kube.get(service)).metadata.finalizers.includes(FINALIZER) },
    };
  });

  testCommonFaults(it);

  it('names a balancer that stays pending and holds its Service; the next run finishes', async (trial, scene) => {
    cloud.setDelay(lab, 600);
    await site.project.octavia.put(`/loadbalancers/${scene.balancer.id}`, { loadbalancer: { admin_state_up: true } });
    expectIncomplete(await trial.run(undefined, '--timeout', '15s'), /PENDING_UPDATE/);
    expect(await scene.isServiceHeld()).toBe(true);
    cloud.setDelay(lab, 0);
    expectClean(await trial.run());
  });

  it('deletes a balancer that is in ERROR', async (trial) => {
    await expectCleanThrough(trial, faults.on(isAboutBalancers, showError));
  });

  it('names a balancer that falls back to ERROR and holds its Service; the next run finishes', async (trial, scene) => {
    const failing = faults.on(isAboutBalancers, (call, pass) => (call.mutates ? accept : showError)(call, pass));
    expectIncomplete(await trial.run(failing), /ERROR.*ask the cloud's operator/);
    expect(await scene.isServiceHeld()).toBe(true);
    expectClean(await trial.run());
  });
});
