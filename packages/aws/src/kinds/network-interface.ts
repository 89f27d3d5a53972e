import type { NetworkInterface } from '@aws-sdk/client-ec2';
import { CloudError, type Kind, type Reference, type Resource } from '@unmoor/core';
import type { Aws, Place } from '../api/api.js';
import { hasCode, unlessGone } from '../api/errors.js';
import { addressesIn, addressHandle } from './addresses.js';
import { dryRun, EC2_PAGE, ec2Stamping, filterable, type Operated } from './ec2.js';
import { BALANCERS, HANDLE, KIND } from './names.js';
import { present, required, toTags } from './shapes.js';

export interface InterfaceDetails extends Operated {
  /** `interface`, `lambda`, `nat_gateway` and so on. */
  readonly type?: string;
  /** The service that made it, if only that service can delete it. */
  readonly requester?: string;
  /** The account that it belongs to, if that is another one in a shared VPC. */
  readonly otherAccount?: string;
  readonly groups: readonly string[];
}

export function toNetworkInterface(eni: NetworkInterface, { account }: Place): Resource<InterfaceDetails> {
  const { VpcId: vpc, Attachment: attachment } = eni;
  const tags = toTags(eni.TagSet);
  const groups = present((eni.Groups ?? []).map(({ GroupId }) => GroupId));
  const otherAccount = eni.OwnerId === account ? undefined : eni.OwnerId;
  const partOf = otherAccount === undefined ? wholeOf(eni) : undefined;
  const instance = attachment?.Status !== 'detached' && attachment?.InstanceId;
  // A pod's branch interface hangs off the node's trunk, and shows no attachment.
  const trunk = eni.Status !== 'available' && tags['vpcresources.k8s.aws/trunk-eni-id'];
  const createdAt = Date.parse(tags['node.k8s.amazonaws.com/createdAt'] ?? '');
  return {
    id: required(eni.NetworkInterfaceId),
    kind: KIND.networkInterface,
    name: present([eni.Description, tags.Name])[0],
    description: eni.Description,
    tags,
    network: vpc,
    createdAt: Number.isNaN(createdAt) ? undefined : createdAt,
    handles: [
      ...addressesOf(eni).map((address) => addressHandle(address, vpc)),
      ...groups.map(HANDLE.interfacesIn),
      ...handlesAsPart(eni),
    ],
    uses: present([eni.SubnetId, ...groups, eni.Association?.PublicIp && vpc && HANDLE.gatewayOf(vpc)]),
    usedBy: partOf === undefined ? present([instance, trunk]) : [],
    hosts: hostsOf(eni, partOf),
    partOf,
    details: {
      type: eni.InterfaceType,
      requester: eni.RequesterManaged ? (eni.RequesterId ?? 'AWS') : undefined,
      operated: eni.Operator?.Managed,
      otherAccount,
      groups,
    },
  };
}

function wholeOf(eni: NetworkInterface): Reference | undefined {
  const { Description: description = '', Attachment: attachment } = eni;
  // Anyone can write such a description, so it counts only where AWS has a hand in the interface.
  if (eni.RequesterManaged && description.startsWith(HANDLE.balancerLabelled(''))) return description;
  if (attachment && !attachment.InstanceId && description.startsWith(HANDLE.eksCluster(''))) return description;
  // A CNI's interface is set to go with its node too, but is the very one that leaks when the node goes.
  const isFabric = eni.InterfaceType?.startsWith('efa') && attachment?.DeleteOnTermination;
  return attachment?.DeviceIndex === 0 || isFabric ? attachment.InstanceId : undefined;
}

/** What AWS attaches for a balancer, a control plane or another of its services is on no machine of a cluster. */
function hostsOf({ Attachment, RequesterManaged }: NetworkInterface, partOf?: Reference): Reference[] | undefined {
  if (!Attachment || Attachment.Status === 'detached') return undefined;
  if (Attachment.InstanceId) return [Attachment.InstanceId];
  return RequesterManaged || partOf !== undefined ? undefined : [''];
}

/** By these it shows that a balancer or a file system is there, even if no listing has that. */
function handlesAsPart({ Description = '', RequesterManaged }: NetworkInterface): Reference[] {
  if (!RequesterManaged) return [];
  const [, balancer] = /^ELB (?:(?:app|net|gwy)\/)?([^/]+)/.exec(Description) ?? [];
  const [, fileSystem] = /^EFS mount target for (fs-\w+)/.exec(Description) ?? [];
  return present([
    balancer && HANDLE.interfacesOfBalancer(balancer.toLowerCase()),
    fileSystem && HANDLE.partsOfFileSystem(fileSystem),
  ]);
}

function addressesOf(eni: NetworkInterface): string[] {
  return present([
    eni.PrivateIpAddress,
    ...(eni.PrivateIpAddresses ?? []).map(({ Primary, PrivateIpAddress }) => !Primary && PrivateIpAddress),
    ...(eni.Ipv4Prefixes ?? []).flatMap(({ Ipv4Prefix = '' }) => addressesIn(Ipv4Prefix)),
    ...(eni.Ipv6Addresses ?? []).map(({ Ipv6Address }) => Ipv6Address),
    ...(eni.Ipv6Prefixes ?? []).map(({ Ipv6Prefix }) => Ipv6Prefix?.split('/')[0]),
  ]);
}

export function networkInterfaces(aws: Aws): Kind<InterfaceDetails> {
  const { ec2 } = aws;
  return {
    name: KIND.networkInterface,
    label: 'network interface',
    showsLife: true,
    // Its groups may show that another cluster shares it.
    blockedBy: [...BALANCERS, KIND.instance, KIND.securityGroup, KIND.elasticIp, KIND.launchTemplate],
    ...filterable('network-interface-id', (context, Filters) =>
      ec2.list(
        'DescribeNetworkInterfaces',
        { Filters, MaxResults: EC2_PAGE, IncludeManagedResources: true },
        context,
        (page) => page.NetworkInterfaces?.map((eni) => toNetworkInterface(eni, aws)),
      ),
    ),
    async delete({ id }, context) {
      try {
        const call = ec2.call('DeleteNetworkInterface', { NetworkInterfaceId: id }, context);
        await unlessGone(call, 'InvalidNetworkInterfaceID.NotFound');
        return 'gone';
      } catch (error) {
        // EC2 gives this code, as well as InvalidNetworkInterface.InUse, for one that is still attached.
        if (!hasCode(error, 'InvalidParameterValue') || !error.message.includes('in use')) throw error;
        throw new CloudError('busy', error.message, { cause: error });
      }
    },
    checkDelete: dryRun('eni', (NetworkInterfaceId, context) =>
      aws.ec2.call('DeleteNetworkInterface', { NetworkInterfaceId, DryRun: true }, context),
    ),
    ...ec2Stamping(aws),
    remedy: ({ partOf, usedBy }) =>
      partOf === undefined && !usedBy?.length ? 'delete that interface, if nobody needs it' : undefined,
  };
}
