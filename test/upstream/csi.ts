// What the tests of the CSI drivers share: the sidecars, and claims and snapshots for them to serve.
import { join } from 'node:path';
import type { Lab } from '../support/index.js';
import { moduleDirectory } from './pins.mjs';
import type { Cluster } from './aws/scenario.js';

export const SIDECARS = ['csi-provisioner', 'csi-snapshotter', 'snapshot-controller'];
const SNAPSHOTS = 'snapshot.storage.k8s.io/v1';

type AnyCluster = Pick<Cluster, 'lab' | 'kube' | 'start' | 'waitFor'>;

export async function installSnapshotKinds(lab: Lab) {
  const client = moduleDirectory('csi-snapshotter', 'github.com/kubernetes-csi/external-snapshotter/client/v8');
  await lab.kubectl(['create', '-k', join(client, 'config/crd')]);
}

export const socketOf = (lab: Lab) => `unix://${lab.path('csi.sock')}`;

export function startSidecars({ lab, start }: AnyCluster) {
  const kubeconfig = `--kubeconfig=${lab.env.KUBECONFIG}`;
  const sidecar = [kubeconfig, `--csi-address=${socketOf(lab)}`, '--extra-create-metadata'];
  start('csi-provisioner', [...sidecar, '--immediate-topology=false']);
  start('csi-snapshotter', sidecar);
  start('snapshot-controller', [kubeconfig]);
}

/** A claim and a snapshot under each policy, and a claim filled from a snapshot. Gives their handles by policy. */
export async function createData({ kube, waitFor }: AnyCluster, driver: string) {
  const named = (name: string) => ({ metadata: { name, namespace: 'default' } });

  async function createClaim(name: string, storageClassName: string, dataSource = undefined) {
    const resources = { requests: { storage: '1Gi' } };
    const spec = { accessModes: ['ReadWriteOnce'], resources, storageClassName, dataSource };
    const claim = await kube.create({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', ...named(name), spec });
    await waitFor(`a volume for ${name}`, async () => (await kube.get(claim)).status.phase === 'Bound');
    const metadata = { name: `pvc-${claim.metadata.uid}` };
    return (await kube.get({ apiVersion: 'v1', kind: 'PersistentVolume', metadata })).spec.csi.volumeHandle;
  }

  async function createSnapshot(name: string) {
    const spec = { volumeSnapshotClassName: name, source: { persistentVolumeClaimName: name } };
    const snapshot = await kube.create({ apiVersion: SNAPSHOTS, kind: 'VolumeSnapshot', ...named(name), spec });
    await waitFor(`snapshot ${name}`, async () => (await kube.get(snapshot)).status.readyToUse);
    const metadata = { name: `snapcontent-${snapshot.metadata.uid}` };
    return (await kube.get({ apiVersion: SNAPSHOTS, kind: 'VolumeSnapshotContent', metadata })).status.snapshotHandle;
  }

  async function createUnder(policy: 'Delete' | 'Retain') {
    const name = policy.toLowerCase();
    const metadata = { name };
    const storageClass = { metadata, provisioner: driver, reclaimPolicy: policy };
    await kube.create({ apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', ...storageClass });
    await kube.create({ apiVersion: SNAPSHOTS, kind: 'VolumeSnapshotClass', metadata, driver, deletionPolicy: policy });
    return [await createClaim(name, name), await createSnapshot(name)];
  }

  const [deleted, retained] = await Promise.all([createUnder('Delete'), createUnder('Retain')]);
  const source = { apiGroup: 'snapshot.storage.k8s.io', kind: 'VolumeSnapshot', name: 'delete' };
  return { deleted: [...deleted, await createClaim('restored', 'delete', source)], retained };
}
