import type { Cluster } from '@aws-sdk/client-eks';
import { CloudError, type Context, type Kind, type Resource } from '@unmoor/core';
import type { Aws, Place } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { HANDLE, KIND } from './names.js';
import { readEach } from './reading.js';
import { present, required } from './shapes.js';

export interface EksDetails {
  readonly status?: string;
  /** A node group that is being deleted. That can take minutes in which no instance changes. */
  readonly endingNodeGroup?: string;
}

export const EKS_GONE = 'ResourceNotFound';
/** Other clusters have other names, such as kOps' `prod.example.com`, which EKS may refuse to be asked about. */
const EKS_NAME = /^[0-9A-Za-z][\w-]{0,99}$/;

export function toEksCluster(cluster: Cluster, { partition, region, account }: Place): Resource<EksDetails> {
  const name = required(cluster.name);
  const { vpcId, clusterSecurityGroupId, securityGroupIds = [] } = cluster.resourcesVpcConfig ?? {};
  return {
    id: `arn:${partition}:eks:${region}:${account}:cluster/${name}`,
    kind: KIND.eksCluster,
    name,
    tags: cluster.tags ?? {},
    network: present([vpcId])[0],
    createdAt: cluster.createdAt?.getTime(),
    handles: present([cluster.endpoint?.toLowerCase().replace(/\/+$/, ''), HANDLE.eksCluster(name)]),
    uses: present([clusterSecurityGroupId, ...securityGroupIds]),
    protected: cluster.deletionProtection,
    details: { status: cluster.status },
  };
}

export function eksClusters(aws: Aws): Kind<EksDetails> {
  const { eks } = aws;
  const describe = async (name: string | undefined, context: Context): Promise<Resource<EksDetails>> =>
    toEksCluster({ name, ...(await eks.call('DescribeCluster', { name }, context)).cluster }, aws);
  return {
    name: KIND.eksCluster,
    label: 'EKS cluster',
    showsLife: true,
    controlPlane: true,
    // Every cluster is described: the endpoint of another one is what shows that a context is the wrong one.
    async list(context) {
      const named = await eks.list('ListClusters', {}, context, (page) =>
        page.clusters?.map((name) => toEksCluster({ name }, aws)),
      );
      return readEach(named, [EKS_GONE], ({ name }) => describe(name, context));
    },
    async listSignsOfLife(names, context) {
      const reads = names.filter((name) => EKS_NAME.test(name)).map((name) => describe(name, context));
      const clusters = await Promise.all(reads.map((read) => unlessGone(read, EKS_GONE)));
      return clusters.filter((cluster) => cluster !== undefined);
    },
    inspect: (clusters, context) =>
      readEach(clusters, [], async ({ name, details }) => ({
        details: { ...details, endingNodeGroup: await findEndingNodeGroup(aws, name, context) },
      })),
  };
}

/** This only tells a hook whether waiting is worthwhile. The cluster is alive either way, so a failed read is no harm. */
async function findEndingNodeGroup(
  { eks }: Aws,
  clusterName: string | undefined,
  context: Context,
): Promise<string | undefined> {
  try {
    for (const nodegroupName of await eks.list('ListNodegroups', { clusterName }, context, (page) => page.nodegroups)) {
      const answer = await unlessGone(eks.call('DescribeNodegroup', { clusterName, nodegroupName }, context), EKS_GONE);
      if (answer?.nodegroup?.status === 'DELETING') return nodegroupName;
    }
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    context.emit({ type: 'debug', message: error.message });
  }
  return undefined;
}
