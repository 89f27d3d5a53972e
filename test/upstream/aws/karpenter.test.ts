import { join } from 'node:path';

import { moduleDirectory } from '../pins.mjs';
import { type Cluster, describeController } from './scenario.js';

const PROGRAM = 'karpenter';

/** In an isolated VPC it asks for no prices. */
function start({ name, start }: Cluster) {
  const flags = ['--isolated-vpc', '--disable-leader-election', '--disable-dry-run'];
  start(PROGRAM, [`--cluster-name=${name}`, '--cluster-endpoint=https://cluster.invalid', ...flags]);
}

async function createPool({ kube, name, site, nodeGroup, shared }: Cluster) {
  await site.aws.iam.createRole({ RoleName: `${name}-node`, AssumeRolePolicyDocument: '{}' });
  const metadata = { name: 'default' };
  const nodeClass = {
    role: `${name}-node`,
    amiFamily: 'Custom',
    amiSelectorTerms: [{ id: shared }],
    subnetSelectorTerms: [{ id: site.subnets[0] }],
    securityGroupSelectorTerms: [{ id: nodeGroup }],
  };
  await kube.create({ apiVersion: 'karpenter.k8s.aws/v1', kind: 'EC2NodeClass', metadata, spec: nodeClass });
  const requirements = Object.entries({
    'node.kubernetes.io/instance-type': 'm5.large',
    'karpenter.sh/capacity-type': 'on-demand',
  }).map(([key, value]) => ({ key, operator: 'In', values: [value] }));
  const nodeClassRef = { group: 'karpenter.k8s.aws', kind: 'EC2NodeClass', ...metadata };
  const spec = { template: { spec: { nodeClassRef, requirements } }, disruption: { consolidateAfter: 'Never' } };
  await kube.create({ apiVersion: 'karpenter.sh/v1', kind: 'NodePool', metadata, spec });
}

/** Does the work of the scheduler and the kubelet: reports a pod as unschedulable, and registers the node for it. */
async function launchNode({ kube, waitFor }: Cluster) {
  const pod = await kube.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'app', namespace: 'default' },
    spec: { containers: [{ name: 'app', image: 'app' }], nodeSelector: { 'karpenter.sh/nodepool': 'default' } },
    status: { conditions: [{ type: 'PodScheduled', status: 'False', reason: 'Unschedulable' }] },
  });
  const claim = await waitFor('an instance', async () =>
    (await kube.list('karpenter.sh/v1', 'NodeClaim')).find(({ status }) => status?.providerID),
  );
  await kube.remove(pod);
  const { providerID, capacity, allocatable } = claim.status;
  await kube.create({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name: claim.metadata.name },
    spec: { providerID, taints: [{ key: 'karpenter.sh/unregistered', effect: 'NoExecute' }] },
    status: { capacity, allocatable, conditions: [{ type: 'Ready', status: 'True' }] },
  });
  await waitFor('its tags', async () => (await kube.get(claim)).metadata.annotations['karpenter.k8s.aws/tagged']);
}

describeController({
  name: PROGRAM,
  programs: [PROGRAM],
  install: (lab) =>
    lab.kubectl([
      'create',
      '-f',
      join(moduleDirectory(PROGRAM, 'github.com/aws/karpenter-provider-aws'), 'pkg/apis/crds'),
    ]),
  async prepare(site) {
    return (await site.aws.ec2.registerImage({ Name: 'node', Architecture: 'x86_64' })).ImageId;
  },
  async create(cluster) {
    start(cluster);
    await createPool(cluster);
    await launchNode(cluster);
  },
});
