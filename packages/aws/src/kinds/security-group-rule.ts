import type { Filter, SecurityGroupRule } from '@aws-sdk/client-ec2';
import type { Kind, Reference, Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import {
  isControllersRule,
  isLikeClassicRule,
  makerOfGroup,
  nlbRuleOf,
  type RuleDetails,
} from '../controllers/group-rules.js';
import { readByIds } from './ec2.js';
import { BALANCED_OBJECTS, BALANCERS, HANDLE, KIND } from './names.js';
import { BOUND_PORTS, portName, sendersTo } from './ports.js';
import { withUntaggedUsers } from './rule-users.js';
import { describeRules, listGroupsAndRules, RULE_GONE } from './security-group.js';
import { present, required, toTags } from './shapes.js';

type Rule = Resource<RuleDetails>;

/**
 * The rules that a controller wrote, or would revoke, in someone else's group. All others are a part of their group, and
 * are shown only if they are `known`.
 */
export function toSecurityGroupRules(
  rules: readonly SecurityGroupRule[],
  groups: readonly Resource[],
  known?: ReadonlySet<string>,
): Rule[] {
  const byId = new Map<string | undefined, Resource>(groups.map((group) => [group.id, group]));
  return rules.flatMap((rule): Rule | [] => {
    const group = byId.get(rule.GroupId);
    const source = byId.get(rule.ReferencedGroupInfo?.GroupId);
    const shape = { egress: rule.IsEgress === true, protocol: rule.IpProtocol, description: rule.Description };
    if (!group) return [];
    const unproven = !isControllersRule(shape, group, source);
    const admitsAll = isLikeClassicRule(shape, group, source) ? source?.id : undefined;
    if (unproven && admitsAll === undefined) {
      if (!known?.has(rule.SecurityGroupRuleId ?? '')) return [];
      return { ...ownFacts(rule), network: group.network, details: { group: group.id, unproven } };
    }
    const facts = {
      ...ownFacts(rule),
      network: group.network,
      handles: present([
        rule.SecurityGroupRuleArn,
        nlbRuleOf(rule.Description)?.role === 'client' && HANDLE.clientRulesIn(group.id),
      ]),
      usedBy: admitsAll === undefined ? usersOf(rule, group, source) : [HANDLE.balancersIn(admitsAll)],
      details: { group: group.id, port: nlbPortOf(rule), admitsAll, unproven },
    };
    // The group that an unproven rule is in still holds its source.
    if (unproven) return facts;
    const attachedTo = source && makerOfGroup(source) !== undefined ? [source.id] : [];
    return { ...facts, uses: present([source?.id]), attachedTo };
  });
}

/** The cloud controller adds no rule that another balancer already has, so the description names only the first user. */
function usersOf(rule: SecurityGroupRule, group: Resource, source: Resource | undefined): Reference[] {
  const nlb = nlbRuleOf(rule.Description);
  if (!nlb) return source && makerOfGroup(source) !== undefined ? [] : sendersTo(BOUND_PORTS, group);
  const port = nlbPortOf(rule);
  if (port === undefined) return [HANDLE.clientRulesIn(group.id)];
  return [HANDLE.balancerNamed(nlb.balancer), ...sendersTo(port, group)];
}

function nlbPortOf({ Description, IpProtocol = '', FromPort }: SecurityGroupRule): string | undefined {
  const role = nlbRuleOf(Description)?.role;
  return role === undefined || role === 'mtu' ? undefined : portName(IpProtocol, FromPort ?? '');
}

/** What can change while the rule keeps its ID. The name holds its source, so that a new source counts as a change. */
function ownFacts(rule: SecurityGroupRule): Rule {
  const { IpProtocol = '', FromPort, ToPort, GroupId = '' } = rule;
  const ports = FromPort === ToPort ? `${FromPort ?? ''}` : `${FromPort ?? ''}-${ToPort ?? ''}`;
  const traffic = IpProtocol === '-1' ? 'all traffic' : `${IpProtocol} ${ports}`;
  const [source = ''] = present([rule.ReferencedGroupInfo?.GroupId, rule.CidrIpv4, rule.CidrIpv6, rule.PrefixListId]);
  return {
    id: required(rule.SecurityGroupRuleId),
    kind: KIND.rule,
    name: `${traffic} from ${source} into ${GroupId}`,
    description: rule.Description,
    tags: toTags(rule.Tags),
  };
}

export function securityGroupRules(aws: Aws): Kind<RuleDetails> {
  return {
    name: KIND.rule,
    label: 'security group rule',
    // A rule carries no cluster's name. A new one comes with a new group or load balancer that does.
    listNew: () => Promise.resolve([]),
    blockedBy: [...BALANCERS, KIND.targetGroup, KIND.securityGroup],
    madeFor: BALANCED_OBJECTS,
    async list(context, _named, known) {
      const { rules, groups } = await listGroupsAndRules(aws, context);
      return toSecurityGroupRules(rules, groups, known);
    },
    inspect: (rules, context) => withUntaggedUsers(aws, rules, context),
    async refresh(rules, context) {
      const read = async (filters: Filter[]): Promise<Rule[]> =>
        (await describeRules(aws, context, filters)).map(ownFacts);
      const before = new Map(rules.map((rule) => [rule.id, rule]));
      const now = await readByIds(rules, 'security-group-rule-id', read);
      return now.map((rule) => ({ ...before.get(rule.id), ...rule }));
    },
    async delete({ id, details }, context) {
      const request = { GroupId: details?.group, SecurityGroupRuleIds: [id] };
      await unlessGone(aws.ec2.call('RevokeSecurityGroupIngress', request, context), ...RULE_GONE);
      return 'gone';
    },
    remedy: () => 'revoke that rule',
  };
}
