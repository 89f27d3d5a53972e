import type { Filter, IpPermission, SecurityGroup, SecurityGroupRule } from '@aws-sdk/client-ec2';
import {
  groupBy,
  sortBy,
  unique,
  type Content,
  type Context,
  type DeleteContext,
  type Kind,
  type Resource,
} from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { isControllersRule, makerOfGroup } from '../controllers/group-rules.js';
import { dryRun, EC2_PAGE, ec2Stamping, exactly, readByClusters, readByIds } from './ec2.js';
import { BALANCED_OBJECTS, BALANCERS, HANDLE, KIND } from './names.js';
import { withPeerRules } from './peer-rule.js';
import { present, required, toTags } from './shapes.js';

export const RULE_GONE = ['InvalidGroup.NotFound', 'InvalidPermission.NotFound', 'InvalidSecurityGroupRuleId.NotFound'];

/** Takes a whole listing, since a rule that a controller wrote is told by the groups at both of its ends. */
export function toSecurityGroups(
  groups: readonly SecurityGroup[],
  rules: readonly SecurityGroupRule[] = [],
): Resource[] {
  const rulesIn = groupBy(rules, ({ GroupId }) => GroupId);
  const pairs = groups.map((group) => ({ group, resource: withoutRules(group) }));
  const byId = new Map(pairs.map(({ resource }) => [resource.id, resource]));
  return pairs.map(({ group, resource }) => {
    const referencesIn = (permissions: readonly IpPermission[] = [], egress: boolean): string[] =>
      permissions.flatMap(({ IpProtocol: protocol, UserIdGroupPairs = [] }) =>
        UserIdGroupPairs.flatMap(({ GroupId = '', Description: description }) =>
          // A controller's rule is a resource of its own, and holds the other group in this one's place.
          isControllersRule({ egress, protocol, description }, resource, byId.get(GroupId)) ? [] : GroupId,
        ),
      );
    const references = [...referencesIn(group.IpPermissions, false), ...referencesIn(group.IpPermissionsEgress, true)];
    // The default group goes with its VPC.
    const uses = unique(present([group.GroupName !== 'default' && group.VpcId, ...references]));
    return { ...resource, uses, contents: sortBy((rulesIn.get(resource.id) ?? []).map(toContent), ({ id }) => id) };
  });
}

function toContent({ SecurityGroupRuleId, Tags }: SecurityGroupRule): Content {
  const id = required(SecurityGroupRuleId);
  return { id, label: `rule ${id}`, tags: toTags(Tags) };
}

function withoutRules(group: SecurityGroup): Resource {
  return {
    id: required(group.GroupId),
    kind: KIND.securityGroup,
    name: group.GroupName,
    description: group.Description,
    tags: toTags(group.Tags),
    network: group.VpcId,
    handles: present([
      group.SecurityGroupArn,
      group.GroupName?.startsWith('k8s-elb-') && HANDLE.groupNamed(group.GroupName),
    ]),
  };
}

export function describeRules({ ec2 }: Aws, context: Context, Filters?: Filter[]): Promise<SecurityGroupRule[]> {
  const request = { Filters, MaxResults: EC2_PAGE };
  return ec2.list('DescribeSecurityGroupRules', request, context, (page) => page.SecurityGroupRules);
}

interface Listing {
  readonly groups: Resource[];
  readonly rules: SecurityGroupRule[];
}

async function describe(aws: Aws, context: Context, Filters?: Filter[]): Promise<Listing> {
  const request = { Filters, MaxResults: EC2_PAGE };
  const [groups, rules] = await Promise.all([
    aws.ec2.list('DescribeSecurityGroups', request, context, (page) => page.SecurityGroups),
    describeRules(aws, context, Filters),
  ]);
  return { groups: toSecurityGroups(groups, rules), rules };
}

const underWay = new WeakMap<Aws, Promise<Listing>>();

/** Groups and rules are listed side by side and both need this listing, so they share one that is under way. */
export function listGroupsAndRules(aws: Aws, context: Context): Promise<Listing> {
  const listing = underWay.get(aws) ?? describe(aws, context).finally(() => underWay.delete(aws));
  underWay.set(aws, listing);
  return listing;
}

export function securityGroups(aws: Aws): Kind {
  const refresh = (groups: readonly Resource[], context: Context): Promise<Resource[]> =>
    readByIds(groups, 'group-id', async (filters) => (await describe(aws, context, filters)).groups);
  return {
    name: KIND.securityGroup,
    label: 'security group',
    blockedBy: [...BALANCERS, KIND.networkInterface, KIND.rule, KIND.launchTemplate],
    madeFor: BALANCED_OBJECTS,
    list: async (context) => (await listGroupsAndRules(aws, context)).groups,
    async listNew(names, known, context) {
      const tagged = await readByClusters(names, (Filters) =>
        aws.ec2.list('DescribeSecurityGroups', { Filters, MaxResults: EC2_PAGE }, context, (page) =>
          page.SecurityGroups?.map(withoutRules),
        ),
      );
      // The listing of rules has no filter for the tags of their group.
      return refresh(
        tagged.filter(({ id }) => !known.has(id)),
        context,
      );
    },
    refresh,
    inspect: (groups, context) => withPeerRules(aws, groups, context),
    inspectOnce: () => true,
    async delete({ id }, context) {
      await breakCycle(aws, id, context);
      await unlessGone(aws.ec2.call('DeleteSecurityGroup', { GroupId: id }, context), 'InvalidGroup.NotFound');
      return 'gone';
    },
    checkDelete: dryRun('sg', (GroupId, context) =>
      aws.ec2.call('DeleteSecurityGroup', { GroupId, DryRun: true }, context),
    ),
    ...ec2Stamping(aws),
    remedy(group) {
      // The next run deletes it.
      if (makerOfGroup(group) !== undefined) return undefined;
      const { name, uses = [] } = group;
      const refers = uses.some((used) => used.startsWith('sg-'));
      if (name === 'default') return refers ? 'revoke its rules that refer to other groups' : undefined;
      return refers
        ? 'delete that group, or its rules that refer to other groups'
        : 'delete that group once it is free';
    },
  };
}

/** Revokes the rules by which this group and the others of its cycle refer to each other. All of them are to go. */
async function breakCycle(aws: Aws, id: string, context: DeleteContext): Promise<void> {
  const others = context.cycle.filter(({ kind }) => kind === KIND.securityGroup).map((group) => group.id);
  if (others.length === 0) return;
  const rules = await describeRules(aws, context, [exactly('group-id', [id, ...others])]);
  for (const { SecurityGroupRuleId, GroupId = '', IsEgress, ReferencedGroupInfo: { GroupId: to = '' } = {} } of rules) {
    if (!(GroupId === id && others.includes(to)) && !(to === id && others.includes(GroupId))) continue;
    const rule = required(SecurityGroupRuleId);
    const operation = IsEgress ? 'RevokeSecurityGroupEgress' : 'RevokeSecurityGroupIngress';
    await context.mutate({ action: 'revoke', kind: KIND.rule, id: rule, detail: `${GroupId} refers to ${to}` }, () =>
      unlessGone(aws.ec2.call(operation, { GroupId, SecurityGroupRuleIds: [rule] }, context), ...RULE_GONE),
    );
  }
}
