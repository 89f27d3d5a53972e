import type { Controller, Evidence, Resource } from '@unmoor/core';
import { KIND } from '../kinds/names.js';
import { madeBy, objectAt, tagDetail } from './evidence.js';
import { stackEvidence } from './load-balancer-controller.js';

const ALB_INGRESS_CONTROLLER = 'the ALB Ingress Controller';

export const INGRESS_TAG = 'kubernetes.io/ingress-name';
const NAMESPACE_TAG = 'kubernetes.io/namespace';
/** What version 1.1 writes on its security groups, in place of the usual cluster tag. */
const CLUSTER_TAG = 'kubernetes.io/cluster-name';

export function albIngressEvidence(resource: Resource): Evidence[] {
  const { tags } = resource;
  const detail = tagDetail(tags, INGRESS_TAG);
  if (detail === undefined || stackEvidence(resource).length > 0) return [];
  // Its beta releases wrote the namespace into the Ingress's tag.
  const name = tags[INGRESS_TAG] ?? '';
  const owner = objectAt('Ingress', name) ?? objectAt('Ingress', `${tags[NAMESPACE_TAG] ?? ''}/${name}`);
  if (!owner) return [];
  const cluster = tags[CLUSTER_TAG];
  const naming: Evidence[] = cluster ? [{ type: 'cluster', cluster, detail: `tag ${CLUSTER_TAG}=${cluster}` }] : [];
  return [...madeBy(ALB_INGRESS_CONTROLLER, detail, owner), ...naming];
}

/** The Load Balancer Controller's forerunner, before it wrote stack tags. */
export const albIngressController: Controller = {
  name: ALB_INGRESS_CONTROLLER,
  kinds: [KIND.loadBalancer, KIND.targetGroup, KIND.securityGroup],
  recognise: albIngressEvidence,
};
