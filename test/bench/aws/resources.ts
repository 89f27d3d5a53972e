// The resources of the benchmarks' accounts, with the fields that AWS sends for each and the tags of their controllers.

export const ACCOUNT = '123456789012';
export const REGION = 'us-east-1';
const ZONES = ['a', 'b'].map((letter) => REGION + letter);
const CREATED = '2025-01-01T00:00:00.000Z';

export interface Item {
  type: 'classic' | 'balancer' | 'targetGroup' | 'group' | 'rule' | 'interface' | 'instance' | 'volume' | 'snapshot';
  id: string;
  tags: Record<string, string>;
  /** The answer's fields, but for the tags. */
  fields(exists: (id: string) => boolean): object;
  /** None of these can be deleted while it exists. */
  uses?: string[];
  /** These go by themselves, `lingerMs` after it. */
  parts?: Item[];
  lingerMs?: number;
  /** The group of a rule. */
  group?: string;
}

export interface Cluster {
  name: string;
  vpc: string;
  subnet: string;
}

let serial = 0;
const hex = (digits: number) => (++serial).toString(16).padStart(digits, '0');
const newId = (prefix: string) => `${prefix}-${hex(17)}`;
const newAddress = () => [10, ...[16, 8, 0].map((shift) => (serial >> shift) & 255)].join('.');
const owned = ({ name }: Cluster) => ({ [`kubernetes.io/cluster/${name}`]: 'owned' });

export const newCluster = (name: string): Cluster => ({ name, vpc: newId('vpc'), subnet: newId('subnet') });

const stackTags = ({ name }: Cluster, service: string, resource: string) => ({
  'elbv2.k8s.aws/cluster': name,
  'service.k8s.aws/stack': `default/${service}`,
  'service.k8s.aws/resource': resource,
});

/** `admits` are the groups that its rules refer to. */
function group({ vpc }: Cluster, groupName: string, groupDescription: string, tags: Item['tags'], admits = []): Item {
  const id = newId('sg');
  const groups = admits.map((groupId) => ({ userId: ACCOUNT, groupId }));
  const ipRanges = [{ cidrIp: '0.0.0.0/0' }];
  const fields = () => ({
    ...{ ownerId: ACCOUNT, groupId: id, groupName, groupDescription, vpcId: vpc },
    securityGroupArn: `arn:aws:ec2:${REGION}:${ACCOUNT}:security-group/${id}`,
    ipPermissions: [{ ipProtocol: 'tcp', fromPort: 443, toPort: 443, groups, ipRanges, ipv6Ranges: [] }],
    ipPermissionsEgress: [{ ipProtocol: '-1', groups: [], ipRanges, ipv6Ranges: [] }],
  });
  return { type: 'group', id, tags, fields, uses: admits };
}

/** A group of the Load Balancer Controller's. */
export function managedGroup(cluster: Cluster, service: string, admits: string[] = []) {
  const tags = stackTags(cluster, service, 'ManagedLBSecurityGroup');
  return group(cluster, `k8s-default-${hex(10)}`, '[k8s] Managed SecurityGroup for LoadBalancer', tags, admits);
}

export function rule(groupId: string): Item {
  const id = newId('sgr');
  const traffic = { isEgress: false, ipProtocol: 'tcp', fromPort: 443, toPort: 443, cidrIpv4: '0.0.0.0/0' };
  const fields = () => ({ securityGroupRuleId: id, groupId, groupOwnerId: ACCOUNT, ...traffic });
  return { type: 'rule', id, tags: {}, fields, group: groupId };
}

function networkInterface({ vpc, subnet }: Cluster, description: string, groupId: string, tags, more = {}): Item {
  const [id, privateIpAddress] = [newId('eni'), newAddress()];
  const address = { privateIpAddress, privateDnsName: `ip-${privateIpAddress.replaceAll('.', '-')}.ec2.internal` };
  const fields = () => ({
    ...{ networkInterfaceId: id, subnetId: subnet, vpcId: vpc, availabilityZone: ZONES[0], description, ...address },
    ...{ ownerId: ACCOUNT, requesterManaged: false, status: 'available', macAddress: '02:00:00:00:00:01' },
    ...{ sourceDestCheck: true, interfaceType: 'interface', ipv6AddressesSet: [], operator: { managed: false } },
    groupSet: [{ groupId, groupName: 'k8s-default' }],
    privateIpAddressesSet: [{ ...address, primary: true }],
    ...more,
  });
  return { type: 'interface', id, tags, fields, uses: [groupId] };
}

/** A detached interface of the VPC CNI. */
export function podInterface(cluster: Cluster, groupId: string) {
  const node = newId('i');
  const tags = {
    'cluster.k8s.amazonaws.com/name': cluster.name,
    'node.k8s.amazonaws.com/instance_id': node,
    'node.k8s.amazonaws.com/createdAt': CREATED,
  };
  return networkInterface(cluster, `aws-K8S-${node}`, groupId, tags);
}

function interfacesOf(cluster: Cluster, label: string, groupId: string) {
  const attachment = { deviceIndex: 1, instanceOwnerId: 'amazon-aws', status: 'attached', deleteOnTermination: false };
  const managed = { requesterManaged: true, requesterId: 'amazon-elb', status: 'in-use', attachment };
  return ZONES.map(() => networkInterface(cluster, `ELB ${label}`, groupId, {}, managed));
}

/** The Load Balancer Controller's NLB for a Service, its target group, its security group and its two interfaces. */
export function networkBalancer(cluster: Cluster, service: string, lingerMs = 0, admits: string[] = []): Item[] {
  const name = `k8s-default-${hex(10)}`;
  const label = `net/${name}/${hex(16)}`;
  const prefix = `arn:aws:elasticloadbalancing:${REGION}:${ACCOUNT}`;
  const [arn, targetsArn] = [`${prefix}:loadbalancer/${label}`, `${prefix}:targetgroup/${name}/${hex(16)}`];
  const own = managedGroup(cluster, service, admits);
  const parts = interfacesOf(cluster, label, own.id);
  const balancer: Item = {
    ...{ type: 'balancer', id: arn, uses: [own.id, targetsArn], parts, lingerMs },
    tags: stackTags(cluster, service, 'LoadBalancer'),
    fields: () => ({
      ...{ LoadBalancerArn: arn, LoadBalancerName: name, DNSName: `${name}.elb.${REGION}.amazonaws.com` },
      ...{ Type: 'network', Scheme: 'internal', VpcId: cluster.vpc, CreatedTime: CREATED, State: { Code: 'active' } },
      AvailabilityZones: ZONES.map((ZoneName) => ({ ZoneName, SubnetId: cluster.subnet, LoadBalancerAddresses: [] })),
      SecurityGroups: [own.id],
    }),
  };
  const targetGroup: Item = {
    ...{ type: 'targetGroup', id: targetsArn, tags: stackTags(cluster, service, `default/${service}:443`) },
    fields: (exists) => ({
      ...{ TargetGroupArn: targetsArn, TargetGroupName: name, Protocol: 'TCP', Port: 443, VpcId: cluster.vpc },
      ...{ TargetType: 'ip', HealthCheckProtocol: 'TCP', HealthCheckPort: 'traffic-port', HealthCheckEnabled: true },
      LoadBalancerArns: [arn].filter(exists),
    }),
  };
  return [balancer, targetGroup, own, ...parts];
}

/** The cloud controller's Classic ELB for a Service, its security group and its two interfaces. */
export function classicBalancer(cluster: Cluster, service: string, lingerMs = 0): Item[] {
  const name = `a${hex(31)}`;
  const description = `Security group for Kubernetes ELB ${name} (default/${service})`;
  const own = group(cluster, `k8s-elb-${name}`, description, owned(cluster));
  const parts = interfacesOf(cluster, name, own.id);
  const balancer: Item = {
    ...{ type: 'classic', id: name, uses: [own.id], parts, lingerMs },
    tags: { ...owned(cluster), 'kubernetes.io/service-name': `default/${service}` },
    fields: () => ({
      ...{ LoadBalancerName: name, DNSName: `${name}.${REGION}.elb.amazonaws.com`, VPCId: cluster.vpc },
      ...{ CreatedTime: CREATED, Subnets: [cluster.subnet], SecurityGroups: [own.id], Instances: [] },
    }),
  };
  return [balancer, own, ...parts];
}

/** A running node that no controller launched. */
export function clusterNode(cluster: Cluster): Item {
  const [instance] = karpenterNode(cluster, '');
  return { ...instance, tags: owned(cluster), parts: [] };
}

/** An instance of Karpenter's, with its primary interface and its root volume. */
export function karpenterNode(cluster: Cluster, groupId: string): Item[] {
  const instanceId = newId('i');
  const tags = { ...owned(cluster), 'karpenter.sh/nodepool': 'default', 'karpenter.sh/nodeclaim': `default-${hex(5)}` };
  const attached = { instanceId, status: 'attached', attachTime: CREATED, deleteOnTermination: true };
  const more = { status: 'in-use', attachment: { ...attached, deviceIndex: 0 } };
  const eni = networkInterface(cluster, '', groupId, tags, more);
  const root = volume(tags, [{ ...attached, device: '/dev/xvda' }]);
  const fields = (exists) => ({
    ...{ instanceId, imageId: 'ami-0123456789abcdef0', instanceType: 'm5.large', launchTime: CREATED },
    ...{ instanceState: { code: 16, name: 'running' }, subnetId: cluster.subnet, vpcId: cluster.vpc },
    ...{ placement: { availabilityZone: ZONES[0], tenancy: 'default' }, monitoring: { state: 'disabled' } },
    ...{ architecture: 'x86_64', rootDeviceType: 'ebs', rootDeviceName: '/dev/xvda', hypervisor: 'xen' },
    blockDeviceMapping: [{ deviceName: '/dev/xvda', ebs: { volumeId: root.id, status: 'attached' } }],
    networkInterfaceSet: [eni.fields(exists)],
    cpuOptions: { coreCount: 1, threadsPerCore: 2 },
    metadataOptions: { state: 'applied', httpTokens: 'required', httpEndpoint: 'enabled' },
  });
  return [{ type: 'instance', id: instanceId, tags, fields, parts: [eni, root] }, eni, root];
}

function volume(tags: Item['tags'], attachmentSet: object[] = []): Item {
  const id = newId('vol');
  const fields = () => ({
    ...{ volumeId: id, size: 20, snapshotId: '', availabilityZone: ZONES[0], createTime: CREATED, attachmentSet },
    ...{ status: attachmentSet.length > 0 ? 'in-use' : 'available', volumeType: 'gp3', iops: 3000, encrypted: true },
  });
  return { type: 'volume', id, tags, fields };
}

/** The EBS CSI driver's volume for a claim, and a snapshot of it. */
export function claimedVolume(cluster: Cluster, claim: string, uid = `00000000-0000-4000-8000-${hex(12)}`): Item[] {
  const driver = { ...owned(cluster), 'ebs.csi.aws.com/cluster': 'true' };
  const disk = volume({
    ...driver,
    CSIVolumeName: `pvc-${uid}`,
    'kubernetes.io/created-for/pv/name': `pvc-${uid}`,
    'kubernetes.io/created-for/pvc/namespace': 'default',
    'kubernetes.io/created-for/pvc/name': claim,
  });
  const id = newId('snap');
  const fields = () => ({
    ...{ snapshotId: id, volumeId: disk.id, status: 'completed', startTime: CREATED, ownerId: ACCOUNT, volumeSize: 20 },
    description: `Created by AWS EBS CSI driver for volume ${disk.id}`,
  });
  return [disk, { type: 'snapshot', id, tags: { ...driver, CSIVolumeSnapshotName: `snapshot-${uid}` }, fields }];
}

/** `count` things, each made from its number. */
export const times = (count: number, make: (index: number) => Item | Item[]) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
