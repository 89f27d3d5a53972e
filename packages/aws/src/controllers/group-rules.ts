import type { Controller, Evidence, KubeObject, Reference, Resource, Surroundings } from '@unmoor/core';
import { HANDLE, KIND } from '../kinds/names.js';
import { present } from '../kinds/shapes.js';
import { albIngressEvidence } from './alb-ingress-controller.js';
import { CLOUD_CONTROLLER, cloudControllerGroup, SERVICE_TAG, serviceBehind } from './cloud-controller.js';
import { clustersIn } from './cluster-tags.js';
import { madeBy } from './evidence.js';
import { LOAD_BALANCER_CONTROLLER, loadBalancerControllerGroup } from './load-balancer-controller.js';

export interface RuleDetails {
  /** The group that the rule is in. */
  readonly group: string;
  /** The port that it opens for an NLB: `tcp 30080`. */
  readonly port?: string | undefined;
  /** The group from which it lets in all traffic, as the rule for a Classic ELB does. */
  readonly admitsAll?: string | undefined;
  /** Nothing shows that a controller wrote it. It is listed because one would revoke it. */
  readonly unproven?: boolean;
}

interface RuleShape {
  readonly egress: boolean;
  readonly protocol: string | undefined;
  readonly description: string | undefined;
}

const GROUPS_ANNOTATION = 'service.beta.kubernetes.io/aws-load-balancer-security-groups';
const EXTRA_GROUPS_ANNOTATION = 'service.beta.kubernetes.io/aws-load-balancer-extra-security-groups';
const BINDING_RULE = /(^|,)[\w.]+\/targetGroupBinding=shared(,|$)/;

/** Reads the description of a rule that the cloud controller wrote for an NLB. */
export function nlbRuleOf(description = ''): { role: string; balancer: string } | undefined {
  const [, role, balancer = ''] = /^kubernetes\.io\/rule\/nlb\/(client|health|mtu)(?:=(\S*))?$/.exec(description) ?? [];
  return role === 'mtu' || (role && balancer) ? { role, balancer } : undefined;
}

/** The controller that made this group for its balancers, if one did. */
export function makerOfGroup(group: Resource): string | undefined {
  const evidence = [
    ...cloudControllerGroup(group),
    ...loadBalancerControllerGroup(group),
    ...albIngressEvidence(group),
  ];
  return evidence.find((fact) => fact.type === 'fingerprint')?.controller;
}

/** Whether a controller wrote this rule into a group that it did not make. `source` is the group that it lets in. */
export function isControllersRule(rule: RuleShape, group: Resource, source: Resource | undefined): boolean {
  if (rule.egress || makerOfGroup(group) !== undefined) return false;
  if (rule.description) return BINDING_RULE.test(rule.description) || nlbRuleOf(rule.description) !== undefined;
  if (!source || source.network !== group.network || makerOfGroup(source) === undefined) return false;
  // The cloud controller lets a Classic ELB into the nodes' groups by a rule that it does not describe.
  return rule.protocol === '-1' || clustersIn(group.tags).length > 0;
}

/** Whether the cloud controller would take it for its own if a Classic ELB had `source`. It ignores descriptions. */
export function isLikeClassicRule(rule: RuleShape, group: Resource, source: Resource | undefined): boolean {
  if (rule.egress || rule.protocol !== '-1' || !source || source.network !== group.network) return false;
  if (makerOfGroup(group) !== undefined) return false;
  return clustersIn(group.tags).length > 0 || makerOfGroup(source) !== undefined;
}

/** A rule records no cluster. It belongs with what it lets in and, once that is gone, with the group that it is in. */
export const groupRules: Controller = {
  name: 'security group rules',
  kinds: [KIND.rule],
  recognise: (rule: Resource<RuleDetails>, around) => [
    ...(rule.details?.unproven ? unprovenRule(rule, rule.details, around) : controllersRule(rule, around)),
    ...revocations(rule, around),
  ],
};

function controllersRule(rule: Resource<RuleDetails>, around: Surroundings): Evidence[] {
  const { description, attachedTo = [], details } = rule;
  const enclosing = details ? [details.group] : [];
  const [source] = attachedTo.flatMap((id) => around.find(id));
  const maker = source && makerOfGroup(source);
  if (source && maker !== undefined) {
    return [...madeBy(maker, `it lets in that controller's group ${source.id}`), belongsWith([source.id])];
  }
  if (nlbRuleOf(description)) return nlbRule(rule, enclosing, around);
  if (!BINDING_RULE.test(description ?? '')) return [];
  return [
    ...madeBy(LOAD_BALANCER_CONTROLLER, `description "${description ?? ''}"`),
    belongsWith(enclosing),
    { type: 'cluster-wide', until: 'teardown', detail: 'a rule that all its target groups share' },
  ];
}

function nlbRule(
  { description = '', usedBy = [] }: Resource,
  enclosing: Reference[],
  around: Surroundings,
): Evidence[] {
  // A target group that has the port needs the rule, and says nothing of whose it is.
  const users = usedBy.flatMap((reference) => around.find(reference)).filter(({ kind }) => kind !== KIND.targetGroup);
  const service = users.length > 0 ? undefined : serviceBehind(nlbRuleOf(description)?.balancer);
  return [
    ...madeBy(CLOUD_CONTROLLER, `description "${description}"`, service),
    belongsWith(users.length > 0 ? users.map(({ id }) => id) : enclosing),
  ];
}

/**
 * The cloud controller writes its rule for a group that a Service names too, and leaves it behind when the Service names
 * another. People write the same rule, for a group that has other members than Classic ELBs of Services.
 */
function unprovenRule({ description, tags }: Resource, details: RuleDetails, around: Surroundings): Evidence[] {
  const { group, admitsAll: source = '' } = details;
  const balancers = around.find(HANDLE.balancersIn(source));
  const isOfGoneService = (balancer: Resource): boolean =>
    balancer.kind === KIND.classicBalancer && SERVICE_TAG in balancer.tags && servicesOf(balancer, around).length === 0;
  const isOfBalancer = ({ partOf }: Resource): boolean => partOf?.startsWith(HANDLE.balancerLabelled('')) === true;
  const mayBeLeft =
    source !== '' &&
    !description &&
    Object.keys(tags).length === 0 &&
    source !== group &&
    balancers.every(isOfGoneService) &&
    around.find(HANDLE.interfacesIn(source)).every(isOfBalancer);
  if (!mayBeLeft) return [{ type: 'exempt', detail: 'it is a part of its security group' }];
  const detail = `it lets in all traffic from ${source}, as the cloud controller's rule for a Service's own group does`;
  // The groups of a cluster's own machines refer to each other in the same way, and have no members once those are gone.
  const isClusters = balancers.length === 0 && around.find(source).some((found) => clustersIn(found.tags).length > 0);
  return [{ type: isClusters ? 'notice' : 'suspect', detail }, belongsWith([group])];
}

/** The cloud controller revokes a balancer's rules with it, and does not ask what else needs them. */
function revocations({ description, details }: Resource<RuleDetails>, around: Surroundings): Evidence[] {
  const source = details?.admitsAll;
  const named = nlbRuleOf(description)?.balancer;
  const services =
    source === undefined
      ? around.find(HANDLE.balancerNamed(named ?? '')).flatMap((balancer) => servicesOf(balancer, around))
      : around
          .find(HANDLE.balancersIn(source))
          .filter(({ kind }) => kind === KIND.classicBalancer)
          .flatMap((balancer) => servicesOf(balancer, around))
          .filter((service) => mayBeMainGroup(source, service, around));
  return services.map(({ kind, namespace, name }) => ({
    type: 'revoked',
    object: { kind, namespace, name },
    detail: `${CLOUD_CONTROLLER} revokes it with the load balancer of Service ${namespace}/${name}`,
  }));
}

/** The live Service after which the cloud controller named this balancer. */
export function servicesOf({ name }: Resource, around: Surroundings): readonly KubeObject[] {
  const service = serviceBehind(name);
  return service ? around.objectsNamed(service) : [];
}

/** The security groups that a Service names for its load balancer. */
export function annotatedGroups({ annotations = {} }: KubeObject): { main: string[]; extra: string[] } {
  const listed = (key: string): string[] => present((annotations[key] ?? '').split(',').map((id) => id.trim()));
  return { main: listed(GROUPS_ANNOTATION), extra: listed(EXTRA_GROUPS_ANNOTATION) };
}

/** Only the first of a Classic ELB's groups gets a rule. One with a cluster tag can be sorted ahead of the others. */
function mayBeMainGroup(group: string, service: KubeObject, around: Surroundings): boolean {
  const { main, extra } = annotatedGroups(service);
  if (around.find(group).some(({ tags }) => clustersIn(tags).length > 0)) return true;
  return main.length === 0 ? !extra.includes(group) : main[0] === group;
}

function belongsWith(from: readonly Reference[]): Evidence {
  return { type: 'inherits', from, detail: 'a rule records no cluster of its own' };
}
