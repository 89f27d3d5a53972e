// What the tests of Argo CD and Flux share: a Service that is made again whenever it is deleted, and its teardown.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import type { Lab } from '../../support/index.js';
import { endCluster } from './end-cluster.js';
import { type Cluster, createCluster, createSite } from './scenario.js';
import { serve, startCloudController } from './cloud-controller.js';

export const SERVICE = cloud.loadBalancerService('web');

/** A cluster with a cloud controller, beside a neighbour that has a Service of the same name. */
export async function createGitOpsCluster(lab: Lab) {
  const site = await createSite(lab);
  const neighbour = await createCluster(lab, cloud.neighbourOf(site));
  startCloudController(neighbour);
  await serve(neighbour, 'web');
  await neighbour.kill();
  const cluster = await createCluster(lab, site);
  startCloudController(cluster);
  return cluster;
}

export const served = ({ kube, waitFor }: Cluster, earlier = undefined) =>
  waitFor('GitOps to make the Service', async () => {
    const service = await kube.get(SERVICE);
    return service.metadata.uid !== earlier?.metadata.uid && service.status.loadBalancer.ingress && service;
  });

/** Deletes the Service, and gives the milliseconds after which it is back. */
export async function timeRepair(cluster: Cluster) {
  const service = await served(cluster);
  const startedAt = Date.now();
  await cluster.kube.remove(service);
  await served(cluster, service);
  return Date.now() - startedAt;
}

/** The freeze is lifted by hand, so that only the pause keeps the Service away, and only a thaw brings it back. */
export async function expectPauseToHold(cluster: Cluster) {
  const { lab, kube, node } = cluster;
  const repairMs = await timeRepair(cluster);
  await endCluster(lab, 'alive', [node]);

  await lab.kubectl(['delete', 'validatingadmissionpolicybindings', '-l', 'unmoor/freeze']);
  await sleep(Math.max(3 * repairMs, 5000));
  expect(await kube.surviving(SERVICE)).toEqual([]);

  expect((await lab.unmoor(['thaw', '--context', 'lab', '--yes'])).exitCode).toBe(0);
  await served(cluster);
}
