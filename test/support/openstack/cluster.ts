import { setTimeout as sleep } from 'node:timers/promises';
import { kubeApi } from '../kube.js';
import type { Lab } from '../lab.js';
import type { Server, Site } from './infrastructure.js';
import { leakVolume } from './leaks.js';
import type { Project } from './project.js';

export { loadBalancerService, serve } from '../aws/cluster.js';

/** Registers a server as a Ready Node. */
export function joinNode(lab: Lab, { id, address }: Server) {
  return kubeApi(lab).create({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: `node-${id}` },
    spec: { providerID: `openstack:///${id}` },
    status: { conditions: [{ type: 'Ready', status: 'True' }], addresses: [{ type: 'InternalIP', address }] },
  });
}

/** Kubernetes' own Service controller, which uses the legacy names. It works in the project `demo`. */
export const startServiceController = (lab: Lab, site: Site) =>
  lab.startController('openstack', site.cluster, site.subnet);

const DRIVER = 'cinder.csi.openstack.org';
const VOLUME = { accessModes: ['ReadWriteOnce'], storageClassName: '' };

async function createClaim(lab: Lab, namespace: string, name: string) {
  const { create, get } = kubeApi(lab);
  const home = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } };
  if (!(await get(home))) await create(home);
  const spec = { ...VOLUME, volumeName: `pv-${name}`, resources: { requests: { storage: '1Gi' } } };
  return create({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, namespace }, spec });
}

function createVolumeFor(lab: Lab, { metadata: { namespace, name, uid } }, volumeHandle: string, policy: string) {
  return kubeApi(lab).create({
    apiVersion: 'v1',
    kind: 'PersistentVolume',
    metadata: { name: `pv-${name}`, annotations: { 'pv.kubernetes.io/provisioned-by': DRIVER } },
    spec: {
      ...VOLUME,
      capacity: { storage: '1Gi' },
      persistentVolumeReclaimPolicy: policy,
      claimRef: { namespace, name, uid },
      csi: { driver: DRIVER, volumeHandle },
    },
  });
}

/** A claim and its volume, as the Cinder CSI provisioner leaves them. */
export async function bindClaim(lab: Lab, name: string, volumeHandle: string, policy: 'Delete' | 'Retain') {
  await createVolumeFor(lab, await createClaim(lab, 'default', name), volumeHandle, policy);
}

/** A claim `namespace/name` with a new Cinder volume, whose ID is returned. */
export async function provisionClaim(lab: Lab, site: Site, path: string, policy = 'Delete') {
  const [namespace, name] = path.split('/');
  const claim = await createClaim(lab, namespace, name);
  const volume = await leakVolume(site, path, {}, claim.metadata.uid);
  await createVolumeFor(lab, claim, volume, policy);
  return volume;
}

/** Stands in for the CSI driver: detaches and deletes each released volume. Returns a function that stops it. */
export function reclaimVolumes(lab: Lab, { cinder }: Project) {
  const kube = kubeApi(lab);
  let isRunning = true;
  const work = async () => {
    for (; isRunning; await sleep(500)) {
      for (const volume of await kube.list('v1', 'PersistentVolume')) {
        if (volume.status.phase !== 'Released') continue;
        const path = `/volumes/${volume.spec.csi.volumeHandle}`;
        await cinder.send('POST', `${path}/action`, { 'os-detach': {} });
        if ((await cinder.send('DELETE', path)).status === 404) await kube.remove(volume);
      }
    }
  };
  const working = work();
  return () => {
    isRunning = false;
    return working;
  };
}
