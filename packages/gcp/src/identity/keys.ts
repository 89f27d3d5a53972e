// The IDs that Google's controllers put into names. None of them can be derived from the cluster's name.
import { createHash } from 'node:crypto';

/**
 * `service`: a Service's UID. `ingress`: the cluster's `ingress-uid`. `system`: the UID of its `kube-system`.
 * `gke`: GKE's ID for it. `name`: a node tag or a label that is no more than a name.
 */
export type KeyType = 'service' | 'ingress' | 'system' | 'gke' | 'name';

export interface Key {
  readonly type: KeyType;
  /** The type and the part of the ID that every resource has. Two keys are the same if this is. */
  readonly key: string;
  /** The ID as far as this resource spells it out, in a form that `--cluster-id` takes. */
  readonly text: string;
}

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;
const NODE_TAG = /^gke-(?<name>.+)-(?<id>[\da-f]{8})-node$/;

const keyOf = (type: KeyType, short: string, text = short): Key => ({ type, key: `${type}:${short}`, text });

export const sha256 = (text: string): Buffer => createHash('sha256').update(text).digest();

/** ingress-gce's hash of eight characters. */
export function shortHash(text: string): string {
  return [...sha256(text).subarray(0, 8)].map((byte) => (byte % 36).toString(36)).join('');
}

/** Takes the 31 digits of a load balancer's name, or the whole UID. */
export const serviceKey = (uid: string): Key => keyOf('service', uid.replaceAll('-', '').slice(0, 31));
export const ingressKey = (id: string): Key => keyOf('ingress', id.slice(0, 8), id);
export const hashedSystemKey = (hash: string): Key => keyOf('system', hash);
export const systemKey = (uid: string): Key => keyOf('system', shortHash(uid), uid);
export const nameKey = (name: string): Key => keyOf('name', name);
export const gkeKey = (name: string, id: string): Key =>
  keyOf('gke', id.slice(0, 8), `gke-${name}-${id.slice(0, 8)}-node`);

/** The cluster's name in a node tag of GKE's, with its key. */
export function readNodeTag(tag: string): { name: string; key: Key } | undefined {
  const { name, id } = NODE_TAG.exec(tag)?.groups ?? {};
  return name && id ? { name, key: gkeKey(name, id) } : undefined;
}

/** What an ID from the user or from the live cluster may be. */
export function keysFor(given: string): Key[] {
  const id = given.toLowerCase();
  const tag = readNodeTag(id);
  const keys = tag ? [tag.key] : UUID.test(id) ? [systemKey(id)] : /^[\da-f]{16}$/.test(id) ? [ingressKey(id)] : [];
  const short = /^[\da-z]{8}$/.test(id) ? [hashedSystemKey(id), ingressKey(id)] : [];
  return (keys.length > 0 ? keys : [...short, nameKey(id)]).map((key) => ({ ...key, text: given }));
}
