import type { Controller, Evidence, Tags } from '@unmoor/core';
import { KIND } from '../kinds/names.js';

export const KEY_PREFIX = 'kubernetes.io/cluster/';
const CILIUM_TAG = 'io.cilium/cluster-name';

/** The tags whose value is the name of the cluster that owns the resource. */
const NAMING_TAGS = new Set([
  'KubernetesCluster',
  'cluster.k8s.amazonaws.com/name',
  'ebs.csi.aws.com/cluster-name',
  'eks:eks-cluster-name',
  'elbv2.k8s.aws/cluster',
  'ingress.k8s.aws/cluster',
  CILIUM_TAG,
  'karpenter.k8s.aws/cluster',
  'karpenter.sh/managed-by',
]);

export type Naming = Extract<Evidence, { type: 'cluster' | 'user' }>;

/** The clusters that these tags name. Any value but `owned` means "used by", and outweighs the other tags. */
export function clustersIn(tags: Tags): Naming[] {
  const namings: Naming[] = [];
  for (const key of Object.keys(tags)) {
    const inKey = key.startsWith(KEY_PREFIX);
    if (!inKey && !NAMING_TAGS.has(key)) continue;
    const value = tags[key] ?? '';
    // What Cilium writes when it cannot find out the name.
    if (key === CILIUM_TAG && value === 'default') continue;
    const cluster = inKey ? key.slice(KEY_PREFIX.length) : value;
    const type = (inKey ? value : (tags[KEY_PREFIX + cluster] ?? 'owned')) === 'owned' ? 'cluster' : 'user';
    if (cluster !== '' && (inKey || type === 'cluster')) namings.push({ type, cluster, detail: `tag ${key}=${value}` });
  }
  return namings;
}

/** Tags say whose a resource is, never who made it. Instances are left to `nodes` and `karpenter`. */
export const clusterTags: Controller = {
  name: 'cluster tags',
  kinds: Object.values(KIND).filter((kind) => kind !== KIND.instance && kind !== KIND.eksCluster),
  recognise({ tags }) {
    const namings = clustersIn(tags);
    const [first] = namings;
    if (!first || namings.some(({ type }) => type === 'cluster')) return namings;
    // No stamp, neighbour or live object may make it the cluster's after all.
    return [...namings, { type: 'exempt', detail: `no cluster owns it (${first.detail})` }];
  },
};
