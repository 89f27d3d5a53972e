// From the SDK's shapes, through the real mappers and controllers, to core's plan. No call is made.
import { correlate, run } from '@unmoor/core';
import { describe, expect, test } from 'vitest';
import { evidenceIn } from '../../../core/test/evidence.js';
import * as aws from '../index.js';
import { OWNED, PLACE, tagList } from '../test-support.js';

const provider = aws.offlineAws();
const UID = '0a1b2c3d-0000-4000-8000-123456789abc';
const NAME = `a${UID.replaceAll('-', '')}`.slice(0, 32);
const HOST = `${NAME}-1.eu-west-1.elb.amazonaws.com`;
const SERVICE = { ...OWNED, 'kubernetes.io/service-name': 'web/shop' };
const NEIGHBOUR = { 'kubernetes.io/cluster/prod-2': 'owned' };
const LBC = { 'elbv2.k8s.aws/cluster': 'prod' };
const FIRST_INGRESS = { 'kubernetes.io/namespace': 'a', 'kubernetes.io/ingress-name': 'b' };
const AUTO = { 'eks:eks-cluster-name': 'prod' };
const POOL = { ...OWNED, 'karpenter.sh/nodepool': 'main' };
const CLASS = { ...OWNED, 'karpenter.k8s.aws/ec2nodeclass': 'main' };
const CLAIM = {
  ...OWNED,
  'kubernetes.io/created-for/pv/name': `pvc-${UID}`,
  'kubernetes.io/created-for/pvc/namespace': 'db',
  'kubernetes.io/created-for/pvc/name': 'data',
};
const CSI = { ...CLAIM, 'ebs.csi.aws.com/cluster': 'true', CSIVolumeName: `pvc-${UID}` };
const CSI_SNAPSHOT = { ...OWNED, CSIVolumeSnapshotName: `snapshot-${UID}` };

const VpcId = 'vpc-1';
const classic = (tags, more = {}) =>
  aws.toClassicBalancer({ LoadBalancerName: NAME, VPCId: VpcId, DNSName: HOST, ...more }, PLACE, tags);
const balancer = (tags, more = {}) =>
  aws.toLoadBalancer({ LoadBalancerArn: 'lb', LoadBalancerName: NAME, VpcId, ...more }, tags);
const targetGroup = (tags, more = {}) => aws.toTargetGroup({ TargetGroupArn: 'tg', VpcId, ...more }, tags);
const rawGroup = (GroupId, tags, GroupName = GroupId, Description = '') => ({
  GroupId,
  GroupName,
  Description,
  VpcId,
  Tags: tagList(tags),
});
const group = (...fields) => aws.toSecurityGroups([rawGroup('sg-1', ...fields)])[0];
const eni = (Description, tags = {}, more = {}) =>
  aws.toNetworkInterface({ NetworkInterfaceId: 'eni-1', VpcId, Description, TagSet: tagList(tags), ...more }, PLACE);
const instance = (tags, more = {}) =>
  aws.toInstance({ InstanceId: 'i-1', VpcId, State: { Name: 'running' }, Tags: tagList(tags), ...more });
const volume = (tags, more = {}) => aws.toVolume({ VolumeId: 'vol-1', Tags: tagList(tags), ...more });
const snapshot = (tags, more = {}) => aws.toSnapshot({ SnapshotId: 'snap-1', Tags: tagList(tags), ...more });
const accessPoint = (ClientToken, tags = OWNED) =>
  aws.toAccessPoint({ AccessPointId: 'fsap-1', ClientToken, Tags: tagList(tags) });
const template = (LaunchTemplateName, tags) =>
  aws.toLaunchTemplate({ LaunchTemplateId: 'lt-1', LaunchTemplateName, Tags: tagList(tags) });
const profile = (Path, tags) =>
  aws.toInstanceProfile({ Arn: 'profile', InstanceProfileName: 'prod_1', Path, Tags: tagList(tags) }, PLACE);
const ELB_GROUP = [`k8s-elb-${NAME}`, `Security group for Kubernetes ELB ${NAME} (web/shop)`];
const MANAGED_GROUP = ['k8s-web-shop-0123456789', '[k8s] Managed SecurityGroup for LoadBalancer'];

function plan(resources, request = {}, failing = []) {
  const kinds = provider.kinds.map((kind) => ({
    ...kind,
    inspect: undefined,
    list: async () =>
      failing.includes(kind.name)
        ? Promise.reject(new Error('down'))
        : resources.filter((each) => each.kind === kind.name),
  }));
  return run({ operation: 'sweep', cluster: 'prod', data: 'force', ...request }, { provider: { ...provider, kinds } });
}
const doomed = async (...args) =>
  (await plan(...args)).items
    .filter(({ action }) => action === 'delete')
    .map(({ id }) => id)
    .sort();

describe("a dead cluster's", () => {
  test.each([
    ['Classic ELB', classic(SERVICE), 'cloud controller', 'Service/web/shop'],
    [
      'legacy ELB',
      classic({ KubernetesCluster: 'prod', 'kubernetes.io/service-name': 'web/shop' }),
      'cloud controller',
      'Service/web/shop',
    ],
    ['NLB', balancer(SERVICE), 'cloud controller', 'Service/web/shop'],
    ['target group', targetGroup(SERVICE), 'cloud controller', 'Service/web/shop'],
    ['ELB group', group(OWNED, ...ELB_GROUP), 'cloud controller', 'Service/web/shop'],
    ['NLB group', group(OWNED, ...MANAGED_GROUP), 'cloud controller', ''],
    ['ALB', balancer({ ...LBC, 'ingress.k8s.aws/stack': 'web/shop' }), 'Balancer Controller', 'Ingress/web/shop'],
    [
      'v1 ALB',
      balancer({ 'ingress.k8s.aws/cluster': 'prod', 'ingress.k8s.aws/stack': 'a/b' }),
      'Balancer Controller',
      'Ingress/a/b',
    ],
    ['first ALB', balancer({ ...OWNED, ...FIRST_INGRESS }), 'ALB Ingress', 'Ingress/a/b'],
    ['beta ALB', balancer({ ...OWNED, 'kubernetes.io/ingress-name': 'a/b' }), 'ALB Ingress', 'Ingress/a/b'],
    ["first ALB's target group", targetGroup({ ...SERVICE, ...FIRST_INGRESS }), 'ALB Ingress', 'Ingress/a/b'],
    [
      "first ALB's group",
      group({ 'kubernetes.io/cluster-name': 'prod', ...FIRST_INGRESS }),
      'ALB Ingress',
      'Ingress/a/b',
    ],
    ['shared ALB', balancer({ ...LBC, 'ingress.k8s.aws/stack': 'all' }), 'Balancer Controller', 'IngressGroup//all'],
    ['Gateway ALB', balancer({ ...LBC, 'gateway.k8s.aws.alb/stack': 'a/b' }), 'Balancer Controller', 'Gateway/a/b'],
    ['Gateway NLB', balancer({ ...LBC, 'gateway.k8s.aws.nlb/stack': 'a/b' }), 'Balancer Controller', 'Gateway/a/b'],
    [
      'frontend group',
      group({ ...LBC, 'service.k8s.aws/stack': 'a/b' }, ...MANAGED_GROUP),
      'Balancer Controller',
      'Service/a/b',
    ],
    ['backend group', group({ ...LBC, 'elbv2.k8s.aws/resource': 'backend-sg' }), 'Balancer Controller', ''],
    ['Auto Mode ALB', balancer({ ...AUTO, 'ingress.eks.amazonaws.com/stack': 'a/b' }), 'Auto Mode', 'Ingress/a/b'],
    ['Auto Mode NLB', balancer({ ...AUTO, 'service.eks.amazonaws.com/stack': 'a/b' }), 'Auto Mode', 'Service/a/b'],
    [
      'Auto Mode backend group',
      group({ ...AUTO, 'service.eks.amazonaws.com/resource': 'ManagedBackendSecurityGroup' }),
      'Auto Mode',
      '',
    ],
    ['Auto Mode interface', eni('', { ...AUTO, 'eks:kubernetes-cni-node-name': 'i-1' }), 'Auto Mode', ''],
    ['Auto Mode volume', volume({ ...AUTO, CSIVolumeName: 'pv' }), 'Auto Mode', 'PersistentVolume//pv'],
    ['EKS group', group({ 'aws:eks:cluster-name': 'prod' }, 'eks-cluster-sg-prod-123'), 'EKS', ''],
    ['CNI interface', eni('aws-K8S-i-0a', { 'cluster.k8s.amazonaws.com/name': 'prod' }), 'VPC CNI', ''],
    ['branch interface', eni('aws-k8s-branch-eni', OWNED), 'resource controller', ''],
    ['Cilium interface', eni('Cilium-CNI (i-0a)', { 'io.cilium/cluster-name': 'prod' }), 'Cilium', ''],
    ['Karpenter node', instance({ ...POOL, 'karpenter.sh/nodeclaim': 'main-x' }), 'Karpenter', 'NodeClaim//main-x'],
    ['new Karpenter node', instance(POOL), 'Karpenter', 'NodePool//main'],
    ['launch template', template('karpenter.k8s.aws/1', CLASS), 'Karpenter', 'EC2NodeClass//main'],
    ['instance profile', profile('/karpenter/eu-west-1/prod/u/', CLASS), 'Karpenter', 'EC2NodeClass//main'],
    ['CSI volume', volume(CSI), 'EBS CSI', 'PersistentVolumeClaim/db/data'],
    ['in-tree volume', volume(CLAIM), 'in-tree', 'PersistentVolumeClaim/db/data'],
    ['CSI snapshot', snapshot(CSI_SNAPSHOT), 'EBS CSI', ''],
    ['access point', accessPoint(`pvc-${UID}`), 'EFS CSI', `PersistentVolume//pvc-${UID}`],
  ])('%s goes, and not that of a cluster with a longer or shorter name', async (_, resource, controller, owner) => {
    const [found] = correlate({ provider, resources: [resource] });
    expect(found.controller).toContain(controller);
    expect(found.owners.map(({ kind, namespace, name }) => `${kind}/${namespace}/${name}`).join()).toBe(owner);
    expect(await doomed([resource])).toEqual([resource.id]);
    for (const cluster of ['prod-2', 'pro', 'PROD']) expect(await doomed([resource], { cluster })).toEqual([]);
  });

  test.each([
    ['balancer with only the cluster tag', classic(OWNED)],
    ['balancer with half of the first ALB tags', balancer({ ...OWNED, 'kubernetes.io/ingress-name': 'b' })],
    ['balancer with tags that people use too', balancer({ ...OWNED, Namespace: 'a', IngressName: 'b' })],
    ['balancer with no cluster tag', classic({ 'kubernetes.io/service-name': 'web/shop' })],
    ['balancer with an empty Service tag', classic({ ...OWNED, 'kubernetes.io/service-name': '' })],
    ['balancer with an empty stack', balancer({ ...LBC, 'ingress.k8s.aws/stack': '' })],
    ['shared balancer', classic({ ...SERVICE, KubernetesCluster: 'prod', 'kubernetes.io/cluster/prod': 'shared' })],
    ['shared and stamped volume', volume({ ...CSI, 'kubernetes.io/cluster/prod': '', 'unmoor/cluster': 'prod' })],
    ["balancer with a neighbour's tag too", classic({ ...SERVICE, 'kubernetes.io/cluster/prod-2': 'shared' })],
    [
      "ALB with a neighbour's listener",
      { ...balancer(SERVICE), contents: [{ id: 'listener', tags: { 'elbv2.k8s.aws/cluster': 'prod-2' } }] },
    ],
    ["user's bound target group", targetGroup(AUTO)],
    ["Terraform's node group", group(OWNED, 'prod-node')],
    ["group with only an ELB group's name", group(OWNED, ELB_GROUP[0], 'by hand')],
    ["group with only an ELB group's description", group(OWNED, 'copy', ELB_GROUP[1])],
    ["group with only an NLB group's description", group(OWNED, 'k8s-copy', MANAGED_GROUP[1])],
    ["group with only the EKS group's name", group(OWNED, 'eks-cluster-sg-prod-123')],
    ["group with only the EKS group's tag", group({ ...OWNED, 'aws:eks:cluster-name': 'prod' }, 'copy')],
    [
      'interface that the CNI merely tagged',
      eni('appliance', { ...OWNED, 'node.k8s.amazonaws.com/instance_id': 'i-0a' }),
    ],
    ['interface with a longer description', eni('aws-K8S-i-0a copy', OWNED)],
    ['interface of a service', eni('aws-K8S-i-0a', OWNED, { RequesterManaged: true })],
    ['interface of another account', eni('aws-K8S-i-0a', OWNED, { OwnerId: '222222222222' })],
    ['stopped node', instance(OWNED, { State: { Name: 'stopped' } })],
    [
      "scaling group's node with Karpenter's tags",
      instance({ ...POOL, 'aws:autoscaling:groupName': 'a' }, { State: { Name: 'stopped' } }),
    ],
    ['node that EKS runs', instance(POOL, { Operator: { Managed: true }, State: { Name: 'stopped' } })],
    [
      'Karpenter node that only joined it',
      instance({ 'karpenter.sh/nodepool': 'main', 'aws:eks:cluster-name': 'prod' }),
    ],
    ["template with Karpenter's tags", template('copy', CLASS)],
    ['profile of no region', profile('/', CLASS)],
    ['profile of another region', profile('/', { ...CLASS, 'topology.kubernetes.io/region': 'us-east-1' })],
    ['volume with only the constant CSI tag', volume({ ...OWNED, 'ebs.csi.aws.com/cluster': 'true' })],
    ['volume that Velero restored', volume({ ...CSI, 'velero.io/backup': 'nightly' })],
    ["snapshot with its volume's tags", snapshot(CSI)],
    ['snapshot of AWS Backup', snapshot({ ...CSI_SNAPSHOT, 'aws:backup:source-resource': 'x' })],
    ['snapshot of a lifecycle policy', snapshot({ ...CSI_SNAPSHOT, 'aws:dlm:lifecycle-policy-id': 'x' })],
    ['copy of a snapshot', snapshot(CSI_SNAPSHOT, { VolumeId: 'vol-ffffffff' })],
    ['access point made by hand', accessPoint('console-1')],
    ['reusable access point', accessPoint('f'.repeat(64), { ...OWNED, 'efs.csi.aws.com/cluster': 'true' })],
    ['Elastic IP', aws.toElasticIp({ AllocationId: 'eipalloc-1', Tags: tagList(SERVICE) })],
  ])('%s stays', async (_, resource) => {
    expect(await doomed([resource])).toEqual([]);
  });
});

describe('storage', () => {
  test('backups and restored disks stay under every flag', async () => {
    const resources = [snapshot(CSI), volume(CSI, { SnapshotId: 'snap-1' })];
    const byTag = {
      cluster: undefined,
      tags: [{ key: 'ebs.csi.aws.com/cluster', value: 'true' }],
      includeUnproven: true,
    };
    expect(await doomed(resources, byTag)).toEqual([]);
    expect(await doomed(resources, byTag, ['snapshot'])).toEqual([]);
  });

  test("a claim's volume that the driver made from a snapshot goes", async () => {
    expect(await doomed([snapshot(CSI_SNAPSHOT), volume(CSI, { SnapshotId: 'snap-1' })])).toEqual(['snap-1', 'vol-1']);
  });

  test("a node takes its root volume along, but never a claim's", async () => {
    const Attachments = [{ InstanceId: 'i-1', DeleteOnTermination: true }];
    expect(await doomed([instance(POOL), volume({}, { Attachments })], { data: 'keep' })).toEqual(['i-1', 'vol-1']);
    expect(await doomed([instance(POOL), volume(CSI, { Attachments })], { data: 'keep' })).toEqual([]);
  });
});

test.each([
  ['EKS knows it', aws.toEksCluster({ name: 'prod', status: 'DELETING' }, PLACE), 'refused'],
  ['a node runs', instance(OWNED), 'refused'],
  ['a node that it shares runs', instance({ 'kubernetes.io/cluster/prod': 'shared' }), 'refused'],
  ['a managed node runs', instance({ 'eks:cluster-name': 'prod' }), 'refused'],
  ['a node shuts down', instance(OWNED, { State: { Name: 'shutting-down' } }), 'refused'],
  ['an Auto Mode node runs', instance({ ...POOL, 'eks:kubernetes-node-pool-name': 'system' }), 'refused'],
  ["only Karpenter's node runs", instance(POOL), 'planned'],
  ["only a neighbour's node runs", instance(NEIGHBOUR), 'planned'],
])('whether a sweep goes ahead when %s', async (_, sign, outcome) => {
  expect((await plan([classic(SERVICE), sign])).outcome).toBe(outcome);
});

test("a balancer that sends traffic to a neighbour's pod stays", async () => {
  const Attachment = { InstanceId: 'i-1', DeviceIndex: 1 };
  const node = [instance(NEIGHBOUR), eni('', {}, { Attachment, PrivateIpAddress: '10.0.0.5' })];
  const targets = [{ Target: { Id: '10.0.0.5' }, TargetHealth: { State: 'unhealthy' } }];
  const ours = [
    balancer(SERVICE),
    aws.withTargets(targetGroup(SERVICE, { TargetType: 'ip', LoadBalancerArns: ['lb'] }), targets),
  ];
  expect(await doomed(ours)).toEqual(['lb', 'tg']);
  expect(await doomed([...ours, ...node])).toEqual([]);
});

test.each([
  [[OWNED], ['eni-1']],
  [[OWNED, {}], ['eni-1']],
  [[OWNED, NEIGHBOUR], []],
  [[{ ...OWNED, 'kubernetes.io/cluster/prod-2': 'shared' }], []],
  [[{}], []],
])('an untagged CNI interface in groups %j leaves %j to delete', async (tagSets, expected) => {
  const groups = tagSets.map((tags, n) => rawGroup(`sg-${n}`, tags));
  expect(await doomed([...aws.toSecurityGroups(groups), eni('aws-K8S-i-0a', {}, { Groups: groups })])).toEqual(
    expected,
  );
});

test("Cilium's placeholder for a name leaves it to the interface's group", async () => {
  const unnamed = eni('Cilium-CNI (i-0a)', { 'io.cilium/cluster-name': 'default' }, { Groups: [{ GroupId: 'sg-1' }] });
  expect(await doomed([group(OWNED), unnamed])).toEqual(['eni-1']);
  expect(await doomed([unnamed], { cluster: 'default' })).toEqual([]);
});

describe('a rule in a group that stays', () => {
  const BINDING = 'elbv2.k8s.aws/targetGroupBinding=shared';
  const nlb = (role) => ({ Description: `kubernetes.io/rule/nlb/${role}` });
  const fromElb = (IpProtocol, more = {}) => ({ IpProtocol, ReferencedGroupInfo: { GroupId: 'sg-elb' }, ...more });

  /** The ELB's group, and a group with these tags and rules, as both of EC2's listings show them. */
  function withRules(tags, ...fields) {
    const rules = fields.map((rule, n) => ({ SecurityGroupRuleId: `sgr-${n}`, GroupId: 'sg-node', ...rule }));
    const permissions = (egress) =>
      rules
        .filter(({ IsEgress = false, ReferencedGroupInfo }) => IsEgress === egress && ReferencedGroupInfo)
        .map(({ IpProtocol, Description }) => ({ IpProtocol, UserIdGroupPairs: [{ GroupId: 'sg-elb', Description }] }));
    const node = {
      ...rawGroup('sg-node', tags),
      IpPermissions: permissions(false),
      IpPermissionsEgress: permissions(true),
    };
    const groups = aws.toSecurityGroups([node, rawGroup('sg-elb', OWNED, ...ELB_GROUP)]);
    return [...groups, ...aws.toSecurityGroupRules(rules, groups)];
  }

  test.each([
    ['for all traffic from the ELB', {}, fromElb('-1')],
    ["for one port from the ELB into a node's group", OWNED, fromElb('tcp')],
    ['of a binding', {}, fromElb('tcp', { Description: BINDING })],
    ['of a binding, from an address range', OWNED, { Description: BINDING }],
    ['for the clients of an NLB that is gone', OWNED, nlb('client=a1')],
    ['for its health checks', OWNED, nlb('health=a1')],
    ['for its path MTU', OWNED, nlb('mtu')],
  ])('%s goes', async (_, tags, rule) => {
    expect(await doomed(withRules(tags, rule))).toEqual(['sg-elb', 'sgr-0']);
  });

  test.each([
    ['that someone described', OWNED, fromElb('-1', { Description: 'debugging' })],
    ["for one port into a database's group", {}, fromElb('tcp')],
    ['for egress', OWNED, fromElb('-1', { IsEgress: true })],
  ])("%s stays, and holds the ELB's group", async (_, tags, rule) => {
    const { items, outcome } = await plan(withRules(tags, rule));
    expect(items.find(({ id }) => id === 'sg-elb')).toMatchObject({ action: 'keep', cause: 'blocked' });
    expect(items.filter(({ action }) => action === 'delete')).toEqual([]);
    expect(outcome).toBe('incomplete');
  });

  test.each([
    ["in a neighbour's group", NEIGHBOUR, nlb('client=a1')],
    ['in a group that two clusters use', { ...OWNED, ...NEIGHBOUR }, { Description: BINDING }],
    ['with a longer description', OWNED, nlb('client=a1 by hand')],
  ])('%s stays', async (_, tags, rule) => {
    expect(await doomed(withRules(tags, rule))).toEqual(['sg-elb']);
  });

  test.each([
    ['its traffic', 'client', { IpProtocol: 'tcp', FromPort: 30080 }, {}, false],
    ['its health checks', 'health', { IpProtocol: 'tcp', FromPort: 10256 }, { HealthCheckPort: '10256' }, false],
    ['UDP', 'client', { IpProtocol: 'udp', FromPort: 30080 }, { Protocol: 'TCP_UDP' }, false],
    ['no balancer', 'client', { IpProtocol: 'tcp', FromPort: 30080 }, { LoadBalancerArns: [] }, true],
    ['another port', 'client', { IpProtocol: 'tcp', FromPort: 30081 }, {}, true],
    ['another protocol', 'client', { IpProtocol: 'udp', FromPort: 30080 }, {}, true],
  ])('of an NLB that is gone, beside a kept target group: %s', async (_, role, fields, more, goes) => {
    const resources = withRules(OWNED, { ...nlb(`${role}=a1`), ...fields });
    const sender = (tags) => targetGroup(tags, { Protocol: 'TCP', Port: 30080, LoadBalancerArns: ['lb'], ...more });
    expect((await doomed([...resources, sender({ ...SERVICE, 'unmoor/keep': 'true' })])).includes('sgr-0')).toBe(goes);
    expect(await doomed([...resources, sender(SERVICE)])).toContain('sgr-0');
    expect(await doomed([...resources, sender(NEIGHBOUR)])).toContain('sgr-0');
  });

  test('of a binding, from an address range, stays while a target group of that controller does', async () => {
    const kept = targetGroup(
      { ...LBC, 'service.k8s.aws/stack': 'a/b', 'unmoor/keep': 'true' },
      { LoadBalancerArns: ['lb'] },
    );
    expect(await doomed([...withRules(OWNED, { Description: BINDING }), kept])).toEqual(['sg-elb']);
  });

  test("for a neighbour's NLB stays, and so does the MTU rule", async () => {
    const resources = withRules(OWNED, nlb(`client=${NAME}`), nlb('mtu'), nlb('client=a1'));
    const theirs = balancer({ ...NEIGHBOUR, 'kubernetes.io/service-name': 'a/b' });
    expect(await doomed([...resources, theirs])).toEqual(['sg-elb', 'sgr-2']);
    expect(await doomed(resources, {}, ['load-balancer'])).toEqual([]);
  });
});

describe('a DNS record', () => {
  function records(owner) {
    const sets = [{ Name: 'www.example.', Type: 'A', AliasTarget: { DNSName: HOST } }];
    const Value = `"heritage=external-dns,external-dns/owner=${owner}"`;
    if (owner) sets.push({ Name: 'a-www.example.', Type: 'TXT', ResourceRecords: [{ Value }] });
    return aws.toDnsRecords({ Id: 'Z', Name: 'example.' }, sets, PLACE.region);
  }
  const BALANCERS = { ours: [classic(SERVICE)], theirs: [classic({ ...NEIGHBOUR })], gone: [] };

  test.each([
    ['me', 'me', 'ours', 'delete'],
    ['me', 'me', 'gone', 'delete'],
    ['me', 'me', 'theirs', undefined],
    ['me', 'm', 'ours', 'keep'],
    ['me', undefined, 'ours', 'keep'],
    ['me', undefined, 'gone', 'keep'],
    ['default', 'default', 'ours', 'delete'],
    ['default', 'default', 'gone', 'keep'],
    [undefined, 'me', 'ours', 'keep'],
    [undefined, 'me', 'gone', 'keep'],
  ])('of owner %s, under --dns-owner %s, at a balancer that is %s: %s', async (owner, flag, where, action) => {
    const own = records(owner);
    const { items } = await plan([...own, ...BALANCERS[where]], { named: flag ? { 'dns-owner': [flag] } : {} });
    expect(items.find(({ id }) => id === own[0].id)?.action).toBe(action);
    expect(items.filter((item) => item.kind === 'dns-record' && item.action === 'delete')).toHaveLength(
      action === 'delete' ? 2 : 0,
    );
  });

  test('does not dangle while a listing of balancers fails, and stays if its TXT record must', async () => {
    const named = { 'dns-owner': ['me'] };
    expect(await doomed(records('me'), { named }, ['classic-load-balancer'])).toEqual([]);
    expect(await doomed(records('me'), { named, keep: ['Z_a-www.example_TXT'] })).toEqual([]);
  });
});

describe("somebody's group on a Service's load balancer", () => {
  const SHARED = { 'kubernetes.io/cluster/prod': 'shared' };
  const EXTRA = { 'service.beta.kubernetes.io/aws-load-balancer-extra-security-groups': 'sg-3, sg-1' };
  const own = aws.toSecurityGroups([rawGroup('sg-own', OWNED, ...ELB_GROUP)]);
  const elb = (...SecurityGroups) => classic(SERVICE, { SecurityGroups });
  const nlb = balancer(SERVICE, { SecurityGroups: ['sg-1'] });
  const beside = [elb('sg-own', 'sg-1'), ...own];

  test.each([
    ['shared', SHARED, beside, {}, true],
    ['owned', OWNED, beside, {}, true],
    ['with the legacy tag', { KubernetesCluster: 'prod' }, beside, {}, true],
    ["with a neighbour's tag", NEIGHBOUR, beside, {}, false],
    ['named by an annotation', SHARED, beside, EXTRA, false],
    ["put in the place of the controller's", SHARED, [elb('sg-1'), ...own], {}, true],
    ["that may be in the controller's configuration", OWNED, [elb('sg-1')], {}, false],
    ['that may be there, and is marked', { ...OWNED, 'unmoor/keep': '' }, [elb('sg-1')], {}, true],
    ['owned, on an NLB', OWNED, [nlb], {}, true],
    ['shared, on an NLB', SHARED, [nlb], {}, false],
  ])('%s', (_, tags, others, annotations, goes) => {
    const objects = [{ kind: 'Service', namespace: 'web', name: 'shop', uid: UID, annotations }];
    expect(evidenceIn(provider, [group(tags), ...others], { objects }).includes('collateral')).toBe(goes);
  });
});

test("nobody is told to delete a controller's group by hand", () => {
  const { remedy } = provider.kinds.find(({ name }) => name === 'security-group');
  expect([group(OWNED, ...ELB_GROUP), group(OWNED)].map(remedy)).toEqual([
    undefined,
    expect.stringContaining('delete'),
  ]);
});

test('an Elastic IP is shown with the Service of its NLB', async () => {
  const AvailabilityZones = [{ LoadBalancerAddresses: [{ AllocationId: 'eipalloc-1' }] }];
  const { items } = await plan([
    balancer(SERVICE, { AvailabilityZones }),
    aws.toElasticIp({ AllocationId: 'eipalloc-1' }),
  ]);
  expect(items.find(({ id }) => id === 'eipalloc-1')).toMatchObject({ action: 'keep', owners: [{ name: 'shop' }] });
});

test("a balancer's name tells its Service from a later one of the same name", () => {
  const resources = [balancer(SERVICE), targetGroup(SERVICE, { LoadBalancerArns: ['lb'] }), group(OWNED, ...ELB_GROUP)];
  const linked = (uid) =>
    correlate({ provider, resources, objects: [{ kind: 'Service', namespace: 'web', name: 'shop', uid }] }).map(
      ({ objects }) => objects.length,
    );
  expect(linked(UID)).toEqual([1, 1, 1]);
  expect(linked(UID.replace('0a', 'ff'))).toEqual([0, 0, 0]);
});

test.each([
  [{ InterfaceType: 'lambda' }, 'Lambda'],
  [{ RequesterManaged: true, RequesterId: 'amazon-rds' }, 'RDS'],
  [{ Description: 'EFS mount target for fs-1 (fsmt-1)' }, 'EFS mount target'],
  [{ InterfaceType: 'nat_gateway' }, 'NAT gateway'],
  [{ InterfaceType: 'vpc_endpoint' }, 'VPC endpoint'],
  [{ InterfaceType: 'transit_gateway' }, 'transit gateway'],
  [{ InterfaceType: 'api_gateway_managed' }, 'VPC link'],
  [{ RequesterManaged: true, RequesterId: 'amazon-new' }, 'amazon-new'],
])("an interface %j in the cluster's group is named as a holder: %s", async (fields, words) => {
  const { items } = await plan([group(OWNED, ...ELB_GROUP), eni('', {}, { Groups: [{ GroupId: 'sg-1' }], ...fields })]);
  expect(items).toMatchObject([{ id: 'sg-1', cause: 'blocked', reason: expect.stringContaining(words) }]);
});

test.each([
  ['service.kubernetes.io/load-balancer-cleanup', true],
  ['group.ingress.k8s.aws/shop', true],
  ['service.eks.amazonaws.com/resources', true],
  ['karpenter.sh/termination', true],
  ['snapshot.storage.kubernetes.io/volumesnapshot-as-source-protection', true],
  ['provisioner.storage.kubernetes.io/volumesnapshot-as-source-protection', true],
  ['provisioner.storage.kubernetes.io/cloning-protection', true],
  ['snapshot.storage.kubernetes.io/pvc-as-source-protection', true],
  ['snapshot.storage.kubernetes.io/volumesnapshot-in-group-protection', false],
  ['aga.k8s.aws/resources', false],
  ['kubernetes.io/pvc-protection', false],
  ['example.com/service.k8s.aws/resources', false],
])('the finalizer %s guards only what unmoor sees: %s', (finalizer, owned) => {
  expect(provider.ownsFinalizer(finalizer)).toBe(owned);
});

describe('the evidence on', () => {
  const said = (_, resources, expected, observations) => {
    expect(evidenceIn(provider, resources, observations)).toBe(expected);
  };
  const EKS_TEXT = 'EKS created security group applied to ENI that is attached to the control plane';
  const eksCluster = (status, endingNodeGroup) => ({
    ...aws.toEksCluster({ name: 'prod' }, PLACE),
    details: { status, endingNodeGroup },
  });
  const BY_HAND = { LoadBalancerName: 'api' };
  const CNI_TAGS = { 'cluster.k8s.amazonaws.com/name': 'prod', 'node.k8s.amazonaws.com/instance_id': 'i-0a' };
  const DRIVERS = { VolumeId: 'vol-1', Description: 'Created by AWS EBS CSI driver for volume vol-1' };
  const COPY = 'cluster prod, exempt, fingerprint, owner VolumeSnapshot/by-uid';
  const ORIGINAL = COPY.replace('exempt, ', '');
  const twins = (more) => [snapshot(CSI_SNAPSHOT), snapshot(CSI_SNAPSHOT, { SnapshotId: 'snap-2', ...more })];
  const boundTo = (id) => ({
    objects: [{ kind: 'VolumeSnapshotContent', namespace: '', name: 'c', uid: 'c', handles: [id] }],
  });
  const STOPPED = { State: { Name: 'stopped' } };

  test.each([
    ...[
      'my aws-K8S-i-0a',
      'my aws-k8s-trunk-eni',
      'aws-k8s-trunk-eni 2',
      'my Cilium-CNI (i-0a)',
      'Cilium-CNI (i-0a) 2',
    ].map((description) => [`an interface described as "${description}"`, eni(description), '']),
    ["a node's primary interface", eni('aws-K8S-i-0a', {}, { Attachment: { InstanceId: 'i-0a', DeviceIndex: 0 } }), ''],
    ["a control plane's interface", eni('Amazon EKS prod', {}, { Attachment: {} }), 'exempt'],
    ['a default group', group({}, 'default'), 'exempt'],
    ["GuardDuty's group, by tag", group({ GuardDutyManaged: 'true' }), 'exempt, foreign'],
    ["GuardDuty's group, by name", group({}, 'GuardDutyManagedSecurityGroup-vpc-1'), 'exempt, foreign'],
    ['a volume that a service runs', volume({}, { Operator: { Managed: true } }), 'exempt, foreign'],
    ['an Elastic IP', aws.toElasticIp({ AllocationId: 'eipalloc-1' }), 'exempt'],

    [
      "EKS's group, by its description",
      group({}, 'eks-cluster-sg-prod-1', EKS_TEXT),
      'cluster-wide death, fingerprint',
    ],
    ["a copy of EKS's group", group({}, 'my-eks-cluster-sg-prod-1', EKS_TEXT), ''],
    ["a group with EKS's name cut short", group({}, 'eks-cluster-sg-prod-1-', EKS_TEXT), ''],
    ['an active cluster', eksCluster('ACTIVE'), 'cluster prod, life'],
    ['a cluster that is being deleted', eksCluster('DELETING'), 'cluster prod, life ending'],
    ['a cluster whose node group is', eksCluster('ACTIVE', 'main'), 'cluster prod, life ending'],
    ['a stopped node', instance(OWNED, STOPPED), 'cluster prod'],
    ['an instance of no cluster', instance({}), ''],
    ['a node that a cluster shares', instance({ 'kubernetes.io/cluster/prod': 'shared' }), 'cluster prod, life'],

    ['the backend group', group({ 'elbv2.k8s.aws/resource': 'backend-sg' }), 'cluster-wide teardown, fingerprint'],
    ["a balancer with the backend group's tag", balancer({ 'elbv2.k8s.aws/resource': 'backend-sg' }), ''],
    ...['all', 'a/b/c'].map((stack) => [
      `a Service's stack "${stack}"`,
      balancer({ 'service.k8s.aws/stack': stack }),
      '',
    ]),
    ['a Service tag without a namespace', classic({ 'kubernetes.io/service-name': 'shop' }), ''],
    ['a balancer named after a UID', balancer(SERVICE), 'cluster prod, fingerprint, owner Service/web/shop/by-uid'],
    ...[`x${NAME}`, `${NAME}x`].map((LoadBalancerName) => [
      `a balancer named ${LoadBalancerName}`,
      balancer(SERVICE, { LoadBalancerName }),
      'cluster prod, fingerprint, owner Service/web/shop',
    ]),
    ["a longer description than an ELB group's", group({}, ELB_GROUP[0], `Copy of ${ELB_GROUP[1]}`), ''],
    ['or one that goes on', group({}, ELB_GROUP[0], `${ELB_GROUP[1]} by hand`), ''],
    ['a group named after no ELB', group({}, 'k8s-elb-undefined'), ''],
    ["only an NLB group's name", group({}, MANAGED_GROUP[0], 'by hand'), ''],
    ...[`my-${MANAGED_GROUP[0]}`, `${MANAGED_GROUP[0]}-copy`].map((name) => [
      `the name ${name}`,
      group({}, name, MANAGED_GROUP[1]),
      '',
    ]),
    [
      'an ALB with a listener of its own',
      { ...balancer(LBC, BY_HAND), contents: [{ id: 'listener', tags: LBC }] },
      'cluster prod',
    ],
    [
      'what one cluster owns and another shares',
      classic({ ...OWNED, 'kubernetes.io/cluster/dev': 'shared' }, BY_HAND),
      'cluster prod, user dev',
    ],
    ['a cluster that is called default', balancer({ 'elbv2.k8s.aws/cluster': 'default' }, BY_HAND), 'cluster default'],

    ...[`copy-${UID}`, `my.pvc-${UID}`, `pvc-${UID}-2`].map((name) => [
      `a volume called ${name}`,
      volume({ ...CSI, CSIVolumeName: name }),
      'cluster prod, fingerprint, owner PersistentVolumeClaim/db/data',
    ]),
    ['a template without a class', template('karpenter.k8s.aws/1', {}), ''],
    ['a profile of no region', profile('/', {}), 'exempt'],
    [
      'half the name of a claim',
      volume({ CSIVolumeName: 'pv', 'kubernetes.io/created-for/pvc/name': 'data' }),
      'fingerprint, owner PersistentVolume/pv',
    ],
    [
      'an in-tree disk that was restored',
      [volume(CLAIM, { SnapshotId: 'snap-1' }), snapshot(CLAIM)],
      'cluster prod, exempt, fingerprint, owner PersistentVolumeClaim/db/data/by-uid',
    ],
    ['a CSI snapshot', snapshot(CSI_SNAPSHOT), 'cluster prod, fingerprint, owner VolumeSnapshot/by-uid'],
    ['one with a name of its own', snapshot({ CSIVolumeSnapshotName: 'mine' }), 'fingerprint'],
    ['any other snapshot', snapshot({}), 'exempt'],
    ["a snapshot with the driver's description", snapshot(CSI_SNAPSHOT, DRIVERS), ORIGINAL],
    ['a copy with that description', snapshot(CSI_SNAPSHOT, { ...DRIVERS, VolumeId: 'vol-0123' }), COPY],
    [
      'a copy with its own',
      snapshot(CSI_SNAPSHOT, { ...DRIVERS, Description: '[Copied snap-0 from eu-west-1]' }),
      COPY,
    ],
    ['a copy that EC2 calls one', snapshot(CSI_SNAPSHOT, { ...DRIVERS, TransferType: 'standard' }), COPY],
    ['one of two snapshots that read alike', twins(), COPY],
    ['the one beside an evident copy', twins({ TransferType: 'standard' }), ORIGINAL],
    ['the one that a live object names', twins(), ORIGINAL, boundTo('snap-1')],
    ['the other one', twins(), `${ORIGINAL}, retained`, boundTo('snap-2')],
    [
      'a copy of a volume',
      [volume(CSI, { SnapshotId: '', SourceVolumeId: 'vol-0' }), volume(CSI, { VolumeId: 'vol-0' })],
      'cluster prod, exempt, fingerprint, owner PersistentVolumeClaim/db/data/by-uid',
    ],

    ["a detached interface with the CNI's tags alone", eni('', CNI_TAGS), 'cluster prod, suspect'],
    ['an attached one', eni('', CNI_TAGS, { Attachment: { InstanceId: 'i-0a', DeviceIndex: 1 } }), 'cluster prod'],
    ['one with its description too', eni('aws-K8S-i-0a', CNI_TAGS), 'cluster prod, fingerprint'],
    [
      "one with the node's tag alone",
      [eni('', { 'node.k8s.amazonaws.com/instance_id': 'i-1' }), instance(OWNED)],
      'cluster prod, suspect',
    ],
    ["an interface with the cluster's tag alone", eni('', OWNED), 'cluster prod'],
    ['a balancer that has lost its Service tag', classic(OWNED), 'cluster prod, suspect'],
    [
      'a group that has lost its stack tag',
      group({ ...LBC, 'ingress.k8s.aws/resource': 'x' }),
      'cluster prod, suspect',
    ],
    ['a target group that a user binds', targetGroup(LBC), 'cluster prod'],
    [
      'a volume that has lost its name',
      volume({ ...OWNED, 'ebs.csi.aws.com/cluster': 'true' }),
      'cluster prod, suspect',
    ],
    [
      'a node of Karpenter before 0.32',
      instance({ ...OWNED, 'karpenter.sh/provisioner-name': 'default' }),
      'cluster prod, cluster-wide death, fingerprint',
    ],
    [
      "a node group's node with that tag",
      instance({ ...OWNED, 'karpenter.sh/provisioner-name': 'default', 'aws:autoscaling:groupName': 'main' }),
      'cluster prod, life',
    ],
    [
      'a reusable access point',
      accessPoint('f'.repeat(64), { 'efs.csi.aws.com/cluster': 'true' }),
      'exempt, fingerprint',
    ],
  ])('%s', said);

  const rule = (fields, { tags = OWNED, name = 'node', source = rawGroup('sg-source', {}), description } = {}) => {
    const groups = aws.toSecurityGroups([rawGroup('sg-1', tags, name, description), source]);
    return [
      ...aws.toSecurityGroupRules([{ SecurityGroupRuleId: 'sgr', GroupId: 'sg-1', ...fields }], groups),
      ...groups,
    ];
  };
  const fromSource = { IpProtocol: '-1', ReferencedGroupInfo: { GroupId: 'sg-source' } };
  const ofElb = rawGroup('sg-source', OWNED, ...ELB_GROUP);
  const client = { Description: `kubernetes.io/rule/nlb/client=${NAME}` };

  test.each([
    ["a person's group, in a group of no cluster", rule(fromSource, { tags: {} })],
    ['an address range', rule({ IpProtocol: '-1' })],
    ["an ELB's group in another VPC", rule(fromSource, { source: { ...ofElb, VpcId: 'vpc-2' } })],
    ["the ELB's group, inside a controller's group", rule(client, { name: ELB_GROUP[0], description: ELB_GROUP[1] })],
    ['the clients of no NLB', rule({ Description: 'kubernetes.io/rule/nlb/client' })],
    ['a longer description', rule({ Description: `like ${client.Description}` })],
  ])("a rule for %s is that it is no controller's", (_, resources) => {
    expect(resources.map(({ kind }) => kind)).not.toContain('security-group-rule');
  });

  test.each([
    [
      "a binding's rule",
      rule({ Description: 'elbv2.k8s.aws/targetGroupBinding=shared' }),
      'cluster prod, cluster-wide teardown, fingerprint',
    ],
    ['a rule for an NLB that is gone', rule(client), 'cluster prod, fingerprint, owner Service/by-uid'],
    [
      "a rule for a neighbour's NLB",
      [...rule(client), balancer({ ...NEIGHBOUR, 'service.k8s.aws/stack': 'a/b' })],
      'cluster prod-2, fingerprint, owner Service/a/b',
    ],
    ['a rule that says nothing', { ...rule(client)[0], description: 'by hand' }, ''],
    [
      "a rule that hangs off a person's group",
      [{ ...rule(client)[0], description: '', attachedTo: ['sg-1'] }, group({})],
      '',
    ],
  ])('%s', said);

  const service = (annotations = {}) => ({
    objects: [{ kind: 'Service', namespace: 'web', name: 'shop', uid: UID, annotations }],
  });
  const groupsIn = (key, value) => service({ [`service.beta.kubernetes.io/aws-load-balancer-${key}`]: value });
  const elb = classic(SERVICE, { SecurityGroups: ['sg-source'] });
  const member = eni('bastion', {}, { Groups: [{ GroupId: 'sg-source' }] });

  test.each([
    ['all traffic from a group that nothing uses', rule(fromSource), 'cluster prod, suspect'],
    ["from the group of a gone Service's ELB", [...rule(fromSource), elb], 'cluster prod, suspect'],
    [
      "from a group with the cluster's tag",
      rule(fromSource, { source: rawGroup('sg-source', OWNED) }),
      'cluster prod, notice',
    ],
    ["from a bastion's group", [...rule(fromSource), member], 'exempt'],
    ['from the group itself', rule({ ...fromSource, ReferencedGroupInfo: { GroupId: 'sg-1' } }), 'exempt'],
    ['with a description', rule({ ...fromSource, Description: 'VPN' }), 'exempt'],
    [
      "from a live Service's own group",
      [...rule(fromSource), elb],
      'exempt, revoked',
      groupsIn('security-groups', 'sg-source, sg-2'),
    ],
    ['with a description', [...rule({ ...fromSource, Description: 'ELB' }), elb], 'exempt, revoked', service()],
    ['from its second group', [...rule(fromSource), elb], 'exempt', groupsIn('security-groups', 'sg-2,sg-source')],
    ['from an extra group', [...rule(fromSource), elb], 'exempt', groupsIn('extra-security-groups', 'sg-source')],
    [
      "the clients of a live Service's NLB",
      [...rule(client), balancer(SERVICE)],
      'cluster prod, fingerprint, owner Service/web/shop/by-uid, revoked',
      service(),
    ],
  ])('a rule for %s', said);

  const record = (...owners) => {
    const claim = (owner, index) => ({
      ...{ Name: `${['a', 'cname'][index]}-www.example.`, Type: 'TXT' },
      ResourceRecords: [
        { Value: `"heritage=external-dns,external-dns/owner=${owner},external-dns/resource=service/a/b"` },
      ],
    });
    const sets = [{ Name: 'www.example.', Type: 'A', AliasTarget: { DNSName: HOST } }, ...owners.map(claim)];
    return aws.toDnsRecords({ Id: 'Z', Name: 'example.' }, sets, PLACE.region)[0];
  };
  const named = { 'dns-owner': ['me'] };

  test.each([
    ['a dangling record', record('me'), 'fingerprint, named, owner Service/a/b', { named }],
    ['one that may dangle', record('me'), 'fingerprint, owner Service/a/b', { named, unlisted: ['load-balancer'] }],
    ['one that a second owner claims', record('me', 'you'), 'notice, owner Service/a/b', { named }],
    ["one at a person's balancer", [record(), classic({})], '', { named }],
    ["one at the cluster's balancer", [record(), classic(OWNED)], 'cluster prod, notice', { named }],
  ])('%s', said);
});

test.each([
  ["Karpenter's launch template", template('Karpenter-prod-1', { 'karpenter.k8s.aws/cluster': 'prod' })],
  ["Karpenter's detached volume", volume({ ...OWNED, 'karpenter.sh/nodepool': 'default' })],
  ["the ALB Ingress Controller's group", group({ ManagedBy: 'alb-ingress' })],
])('%s without a whole fingerprint is undecided', async (_, resource) => {
  expect((await plan([resource])).items).toMatchObject([{ id: resource.id, action: 'keep', undecided: true }]);
});
