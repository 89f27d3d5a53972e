// The objects that a scene puts into the lab's API server: read, removed, and made again.
import { waitFor } from '../support/index.js';
import type { KubeApi } from '../support/kube.js';

const ADMISSION = [
  'MutatingWebhookConfiguration',
  'ValidatingWebhookConfiguration',
  'ValidatingAdmissionPolicyBinding',
  'ValidatingAdmissionPolicy',
].map((kind) => ['admissionregistration.k8s.io/v1', kind]);

const BUILT_IN = Object.entries({
  v1: ['Node', 'Service', 'Pod', 'PersistentVolumeClaim', 'PersistentVolume'],
  'networking.k8s.io/v1': ['IngressClass', 'Ingress'],
  'policy/v1': ['PodDisruptionBudget'],
  'storage.k8s.io/v1': ['StorageClass', 'CSIDriver', 'CSINode', 'VolumeAttachment'],
}).flatMap(([apiVersion, kinds]) => kinds.map((kind) => [apiVersion, kind]));

const isTheApiServer = ({ kind, metadata }) => kind === 'Service' && metadata.name === 'kubernetes';

async function listKinds(kube: KubeApi, kinds) {
  const lists = await Promise.all(kinds.map(([apiVersion, kind]) => kube.list(apiVersion, kind)));
  return lists.flat().filter((object) => !isTheApiServer(object));
}

/** As `[apiVersion, kind, scope]`. */
export async function customKinds(kube: KubeApi) {
  const definitions = await kube.list('apiextensions.k8s.io/v1', 'CustomResourceDefinition');
  return definitions.map(({ spec: { group, names, scope, versions } }) => {
    return [`${group}/${versions.find(({ storage }) => storage).name}`, names.kind, scope];
  });
}

export const listObjects = async (kube: KubeApi) => listKinds(kube, [...BUILT_IN, ...(await customKinds(kube))]);

/** Empties the cluster, as if no controller had seen it. Namespaces and definitions stay. */
export async function eraseObjects(kube: KubeApi) {
  await Promise.all((await listKinds(kube, ADMISSION)).map(kube.erase));
  const spec = { type: 'LoadBalancer', ports: [{ port: 80 }] };
  const probe = { apiVersion: 'v1', kind: 'Service', metadata: { name: 'probe', namespace: 'default' }, spec };
  await waitFor('webhooks and an earlier freeze to lift', () => kube.create(probe));
  await waitFor('an empty cluster', async () => {
    const objects = await listObjects(kube);
    await Promise.all(objects.map(kube.erase));
    return objects.length === 0;
  });
}

/** Without what the API server fills in anew. The UID stays, since others refer to it. */
export function essenceOf(object) {
  const { name, namespace, uid, labels, annotations, finalizers, ownerReferences } = structuredClone(object.metadata);
  delete annotations?.['kubectl.kubernetes.io/last-applied-configuration'];
  const spec = object.spec && { ...object.spec, clusterIP: undefined, clusterIPs: undefined };
  return { ...object, metadata: { name, namespace, uid, labels, annotations, finalizers, ownerReferences }, spec };
}

/**
 * Makes the objects again. The API server gives each a new UID, and controllers write UIDs into names and tags, so
 * this returns a function that puts the new ones into any data.
 */
export async function recreateObjects(kube: KubeApi, objects) {
  const renamings = [];
  const renew = (data) => JSON.parse(renamings.reduce((text, pair) => text.replaceAll(...pair), JSON.stringify(data)));
  const mentions = (data, { metadata }) => JSON.stringify(data ?? null).includes(metadata.uid);
  const waiting = new Set(objects);
  while (waiting.size > 0) {
    const object = [...waiting].find((one) => [...waiting].every((other) => other === one || !mentions(one, other)));
    if (!object) throw new Error('The recorded objects refer to each other in a circle.');
    waiting.delete(object);
    // A claim names its volume after its own UID, which is known only once it exists.
    const spec = object.spec && Object.fromEntries(Object.entries(object.spec).filter(([, v]) => !mentions(v, object)));
    const made = await kube.create(renew({ ...object, spec, status: undefined }));
    const [old, current] = [object, made].map(({ metadata }) => spellings(metadata.uid));
    renamings.push(...old.map((spelling, index) => [spelling, current[index]]));
    if (mentions(object.spec, object)) await kube.patch(made, renew({ spec: object.spec }));
    if (object.status) await kube.setStatus(made, renew(object.status));
  }
  return renew;
}

/** The cloud controller names a load balancer after 31 digits of its Service's UID. */
const spellings = (uid: string) => [uid, uid.replaceAll('-', '').slice(0, 31)];
