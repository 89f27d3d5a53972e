import type { TargetGroup, TargetHealthDescription } from '@aws-sdk/client-elastic-load-balancing-v2';
import { unique, type Context, type Kind, type Resource, type Tags, type Target } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { stackEvidence } from '../controllers/load-balancer-controller.js';
import { addressHandle } from './addresses.js';
import { EC2_PAGE } from './ec2.js';
import { ELB_GONE, ELB_PAGE, elbv2Stamp, elbv2Tags, taggedApart } from './elb.js';
import { BALANCED_OBJECTS, KIND, TARGETS } from './names.js';
import { BOUND_PORTS, portName, sendingTo } from './ports.js';
import { readEach } from './reading.js';
import { present, required } from './shapes.js';

export interface TargetGroupDetails {
  /** `instance`, `ip`, `lambda` or `alb`. */
  readonly targetType?: string;
  /** Where its traffic and its health checks arrive: `tcp 30080`. */
  readonly ports?: readonly string[];
}

type Group = Resource<TargetGroupDetails>;

/** `initial` and `unavailable` say nothing either way. */
const HEALTH: Partial<Record<string, Target['health']>> = {
  healthy: 'healthy',
  unhealthy: 'unhealthy',
  'unhealthy.draining': 'unhealthy',
  draining: 'unhealthy',
  unused: 'unhealthy',
};

export function toTargetGroup(group: TargetGroup, tags: Tags = {}): Group {
  return withPortHandles({
    id: required(group.TargetGroupArn),
    kind: KIND.targetGroup,
    name: group.TargetGroupName,
    tags,
    network: group.VpcId,
    usedBy: group.LoadBalancerArns,
    targets: [],
    details: { targetType: group.TargetType, ports: portsOf(group) },
  });
}

function portsOf({ Protocol = 'TCP', Port, HealthCheckPort = 'traffic-port' }: TargetGroup): string[] {
  if (Port === undefined) return [];
  const isUdp = /UDP|QUIC/.test(Protocol);
  return unique(
    present([
      (!isUdp || Protocol.startsWith('TCP')) && portName('tcp', Port),
      isUdp && portName('udp', Port),
      portName('tcp', HealthCheckPort === 'traffic-port' ? Port : HealthCheckPort),
    ]),
  );
}

/** These depend on its tags, which are read after the listing. Without a balancer it sends nothing. */
function withPortHandles(group: Group): Group {
  if (!group.usedBy?.length) return group;
  const ports = stackEvidence(group).length > 0 ? [BOUND_PORTS] : [];
  return { ...group, handles: [...ports, ...(group.details?.ports ?? [])].flatMap((port) => sendingTo(port, group)) };
}

/** The group as it is with these targets. An ALB among them is held, and is no sign of life in itself. */
export function withTargets(group: Group, descriptions: readonly TargetHealthDescription[]): Group {
  if (leadsToAlb(group)) return { ...group, uses: present(descriptions.map(({ Target }) => Target?.Id)) };
  const targets = descriptions.map(({ Target: { Id = '' } = {}, TargetHealth }) => ({
    reference: group.details?.targetType === 'ip' ? addressHandle(Id, group.network) : Id,
    health: HEALTH[TargetHealth?.State ?? ''] ?? 'unknown',
  }));
  return { ...group, targets };
}

/** AWS gives a target outside the group's VPC the zone `all`, and does not say which VPC has the address. */
async function targetsAbroad(
  { ec2 }: Aws,
  { details, network }: Group,
  descriptions: readonly TargetHealthDescription[],
  context: Context,
): Promise<Target[]> {
  const abroad = descriptions.filter(({ Target }) => Target?.AvailabilityZone === 'all');
  if (details?.targetType !== 'ip' || abroad.length === 0) return [];
  const vpcs = await ec2.list('DescribeVpcs', { MaxResults: EC2_PAGE }, context, (page) => page.Vpcs);
  const others = vpcs.filter(({ VpcId }) => VpcId !== network);
  return abroad.flatMap(({ Target: { Id = '' } = {} }) =>
    // These are guesses. They can show that a balancer is shared, never that its cluster is alive.
    others.map(({ VpcId }): Target => ({ reference: addressHandle(Id, VpcId), health: 'unhealthy' })),
  );
}

function leadsToAlb({ details }: Group): boolean {
  return details?.targetType === 'alb';
}

/** The wanted groups, and the others of their load balancers: a new one shows that somebody has added a listener. */
function withSiblings<Details>(wanted: readonly Resource[], listed: readonly Resource<Details>[]): Resource<Details>[] {
  const keys = new Set(wanted.flatMap(({ id, usedBy = [] }) => [id, ...usedBy]));
  return listed.filter(({ id, usedBy = [] }) => [id, ...usedBy].some((key) => keys.has(key)));
}

export function targetGroups(aws: Aws): Kind<TargetGroupDetails> {
  const { elbv2 } = aws;
  const readTargets = (
    groups: readonly Group[],
    wanted: (group: Group) => boolean,
    context: Context,
  ): Promise<Group[]> =>
    readEach(groups, ELB_GONE, async (group) => {
      if (!wanted(group)) return {};
      const health = await elbv2.call('DescribeTargetHealth', { TargetGroupArn: group.id }, context);
      const descriptions = health.TargetHealthDescriptions ?? [];
      const { targets = [], ...facts } = withTargets(group, descriptions);
      return { ...facts, targets: [...targets, ...(await targetsAbroad(aws, group, descriptions, context))] };
    });
  const describe = async (context: Context): Promise<Group[]> => {
    const groups = await elbv2.list('DescribeTargetGroups', { PageSize: ELB_PAGE }, context, (page) =>
      page.TargetGroups?.map((group) => toTargetGroup(group)),
    );
    // Anyone's NLB may stand in front of the cluster's ALB, so these few cannot wait for an inspection.
    return readTargets(groups, leadsToAlb, context);
  };
  const { list, listNew, refresh } = taggedApart(describe, elbv2Tags(aws), withSiblings);

  return {
    name: KIND.targetGroup,
    label: 'target group',
    showsLife: true,
    blockedBy: [KIND.loadBalancer, ...TARGETS],
    madeFor: BALANCED_OBJECTS,
    list: async (context) => (await list(context)).map(withPortHandles),
    listNew: async (names, known, context) => (await listNew(names, known, context)).map(withPortHandles),
    refresh: async (groups, context) => (await refresh(groups, context)).map(withPortHandles),
    inspect: (groups, context) => readTargets(groups, (group) => !leadsToAlb(group), context),
    async delete({ id }, context) {
      await unlessGone(elbv2.call('DeleteTargetGroup', { TargetGroupArn: id }, context), 'TargetGroupNotFound');
      return 'gone';
    },
    stamp: elbv2Stamp(aws),
    remedy: (group) => (leadsToAlb(group) ? 'deregister the ALB from that target group' : undefined),
  };
}
