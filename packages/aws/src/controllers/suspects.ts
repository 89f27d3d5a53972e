import { firstOf, type Controller, type Evidence, type Resource } from '@unmoor/core';
import { BALANCERS, KIND } from '../kinds/names.js';
import type { InterfaceDetails } from '../kinds/network-interface.js';
import { INGRESS_TAG } from './alb-ingress-controller.js';
import { serviceBehind } from './cloud-controller.js';
import { clustersIn } from './cluster-tags.js';
import { cni, nodeAndGroupsOf } from './cni.js';
import { tagDetail } from './evidence.js';

/** Tags that a controller writes beside those by which it is recognised. */
const OF_BALANCING = [
  'ingress.k8s.aws/resource',
  'service.k8s.aws/resource',
  'gateway.k8s.aws.alb/resource',
  'gateway.k8s.aws.nlb/resource',
  'ingress.eks.amazonaws.com/resource',
  'service.eks.amazonaws.com/resource',
  INGRESS_TAG,
  // The ALB Ingress Controller's before 1.0. People use such a key too.
  'IngressName',
];
const OF_KARPENTER = ['karpenter.sh/nodepool', 'karpenter.sh/provisioner-name'];
const TAGS: Partial<Record<string, readonly string[]>> = {
  [KIND.loadBalancer]: OF_BALANCING,
  [KIND.targetGroup]: OF_BALANCING,
  [KIND.securityGroup]: OF_BALANCING,
  [KIND.networkInterface]: [
    'node.k8s.amazonaws.com/instance_id',
    'cluster.k8s.amazonaws.com/name',
    'eks:eni:owner',
    'vpcresources.k8s.aws/trunk-eni-id',
    'io.cilium/cilium-managed',
  ],
  [KIND.volume]: ['ebs.csi.aws.com/cluster', 'kubernetes.io/created-for/pvc/name', ...OF_KARPENTER],
  [KIND.launchTemplate]: [...OF_KARPENTER, 'karpenter.k8s.aws/cluster'],
};

function signOf({ kind, name, tags }: Resource): string | undefined {
  const tag = firstOf(TAGS[kind] ?? [], (key) => tagDetail(tags, key));
  if (tag !== undefined) return tag;
  const balancer = kind === KIND.securityGroup ? /^k8s-elb-(.*)$/.exec(name ?? '')?.[1] : name;
  const isNamedSo = (kind === KIND.securityGroup || BALANCERS.includes(kind)) && serviceBehind(balancer) !== undefined;
  return isNamedSo ? `name ${name ?? ''}` : undefined;
}

function suspect(resource: Resource): Evidence[] {
  // The first releases of the ALB Ingress Controller wrote no cluster's name on their groups.
  if (resource.kind === KIND.securityGroup && resource.tags.ManagedBy === 'alb-ingress') {
    return [{ type: 'suspect', detail: 'it has the tag ManagedBy=alb-ingress, but not a whole fingerprint' }];
  }
  const sign = signOf(resource);
  if (sign === undefined || resource.partOf !== undefined) return [];
  const evidence: Evidence = {
    type: 'suspect',
    detail: `it has a controller's ${sign}, but not its whole fingerprint`,
  };
  if (resource.kind !== KIND.networkInterface) {
    return clustersIn(resource.tags).some(({ type }) => type === 'cluster') ? [evidence] : [];
  }
  // The VPC CNI tags every interface of a node, whoever attached it. Only one that is left over matters.
  const { hosts, details } = resource as Resource<InterfaceDetails>;
  return hosts || details?.requester ? [] : [evidence, nodeAndGroupsOf(resource as Resource<InterfaceDetails>)];
}

/** What has a part of a controller's fingerprint, and is recognised by none of `others`. */
export function suspects(others: readonly Controller[]): Controller {
  return {
    name: 'partial fingerprints',
    kinds: [...Object.keys(TAGS), KIND.classicBalancer],
    recognise(resource, around) {
      // Most interfaces are a network plugin's, and asking it first spares a large account all the rest.
      if (resource.kind === KIND.networkInterface && cni.recognise(resource, around).length > 0) return [];
      const evidence = suspect(resource);
      const isSettledBy = (other: Controller): boolean =>
        other.kinds?.includes(resource.kind) === true &&
        other.recognise(resource, around).some(({ type }) => type === 'fingerprint' || type === 'exempt');
      return evidence.length === 0 || others.some(isSettledBy) ? [] : evidence;
    },
  };
}
