import type { Controller, Evidence, OwnerHint, Resource, Surroundings } from '@unmoor/core';
import { BALANCERS, KIND } from '../kinds/names.js';
import { INGRESS_TAG } from './alb-ingress-controller.js';
import { madeBy, objectAt, tagDetail } from './evidence.js';
import { stackEvidence } from './load-balancer-controller.js';

export const CLOUD_CONTROLLER = 'the AWS cloud controller';

export const SERVICE_TAG = 'kubernetes.io/service-name';
const CLASSIC_GROUP = /^Security group for Kubernetes ELB (\S+) \((.*)\)$/;
/** The Load Balancer Controller writes the same, but adds its stack tags. */
const NLB_GROUP = '[k8s] Managed SecurityGroup for LoadBalancer';

/** A balancer is named after its Service's UID, which tells the Service from a later one of the same name. */
export function serviceBehind(balancerName: string | undefined, path = ''): OwnerHint | undefined {
  const [, uid] = /^a([0-9a-f]{31})$/.exec(balancerName ?? '') ?? [];
  const service = objectAt('Service', path);
  return uid === undefined ? service : { kind: 'Service', ...service, uid };
}

export function cloudControllerGroup(group: Resource): Evidence[] {
  const { name = '', description = '' } = group;
  const [, balancer, service] = CLASSIC_GROUP.exec(description) ?? [];
  if (balancer !== undefined && name === `k8s-elb-${balancer}`) {
    return madeBy(CLOUD_CONTROLLER, `description "${description}"`, serviceBehind(balancer, service));
  }
  const servesNlb = description === NLB_GROUP && /^k8s-.*-[0-9a-f]{10}$/.test(name);
  return servesNlb && stackEvidence(group).length === 0 ? madeBy(CLOUD_CONTROLLER, `description "${description}"`) : [];
}

function balancerNameOf({ kind, name, usedBy = [] }: Resource, around: Surroundings): string | undefined {
  return kind === KIND.targetGroup ? usedBy.flatMap((arn) => around.find(arn))[0]?.name : name;
}

/** cloud-provider-aws, and the in-tree code before it: Classic ELBs and NLBs for Services. */
export const cloudController: Controller = {
  name: CLOUD_CONTROLLER,
  kinds: [...BALANCERS, KIND.targetGroup, KIND.securityGroup],
  recognise(resource, around) {
    if (resource.kind === KIND.securityGroup) return cloudControllerGroup(resource);
    const detail = tagDetail(resource.tags, SERVICE_TAG);
    const path = resource.tags[SERVICE_TAG] ?? '';
    // The ALB Ingress Controller set this tag too, on the target groups of an Ingress.
    if (detail === undefined || !objectAt('Service', path) || INGRESS_TAG in resource.tags) return [];
    return madeBy(CLOUD_CONTROLLER, detail, serviceBehind(balancerNameOf(resource, around), path));
  },
};
