// The kinds, annotations and volume sources of cloud controllers. No other file of this package names a cloud.
import type { V1PersistentVolumeSpec } from '@kubernetes/client-node';
import { z } from 'zod';
import { CONFIG_MAP, GATEWAY, INGRESS, kindIn, SERVICE } from './api/kinds.js';

// EKS Auto Mode serves the kinds of the Load Balancer Controller and of Karpenter's AWS provider in its own group.
const AUTO_MODE = 'eks.amazonaws.com';
const BALANCER_GROUPS = ['elbv2.k8s.aws', AUTO_MODE];

export const INGRESS_CLASS_PARAMS = BALANCER_GROUPS.map((group) =>
  kindIn<{ spec?: { group?: { name?: string } } }>(group, 'IngressClassParams'),
);

export interface TargetGroupBinding {
  spec?: { targetGroupARN?: string; serviceRef?: { name?: string } };
}
export const TARGET_GROUP_BINDINGS = BALANCER_GROUPS.map((group) =>
  kindIn<TargetGroupBinding>(group, 'TargetGroupBinding'),
);
export const targetGroupOf = ({ spec }: TargetGroupBinding): string | undefined => spec?.targetGroupARN;

export const NODE_CLASSES = [kindIn('karpenter.k8s.aws', 'EC2NodeClass'), kindIn(AUTO_MODE, 'NodeClass')];

const GKE = 'networking.gke.io';

/** The kinds that publish a Service to other networks. They hold its load balancer. */
export const SERVICE_ATTACHMENTS = [kindIn(GKE, 'ServiceAttachment')];

/** Where Google's controllers keep their ID for the cluster. */
export const ID_CONFIG_MAP = {
  place: { ...CONFIG_MAP, namespace: 'kube-system', name: 'ingress-uid' },
  keys: ['uid', 'provider-uid'],
};

/** The classes of Gateways that serve several clusters. */
export const MULTI_CLUSTER_CLASS = /^gke-l7-.*-mc$/;

/** Those of these kinds that a freeze refuses, by group. */
export const FROZEN_CLOUD_KINDS = {
  'elbv2.k8s.aws': ['targetgroupbindings'],
  [AUTO_MODE]: ['targetgroupbindings', 'nodeclasses'],
  'karpenter.k8s.aws': ['ec2nodeclasses'],
  [GKE]: ['serviceattachments'],
};

const TYPE = 'service.beta.kubernetes.io/aws-load-balancer-type';
const TARGET_TYPE = 'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type';

/** Sets of annotations that each have a controller make a load balancer for a Service of any type. */
export const BALANCER_REQUESTS: readonly Readonly<Record<string, string>>[] = [
  { [TYPE]: 'nlb-ip' },
  { [TYPE]: 'external', [TARGET_TYPE]: 'ip' },
  { [TYPE]: 'external', [TARGET_TYPE]: 'instance' },
];

/** With this text in this annotation, a Service of any type gets groups of endpoints for a load balancer of the user's. */
export const GROUP_REQUEST = { key: 'cloud.google.com/neg', text: 'exposed_ports' };

/** A Service that has this annotation has groups of endpoints, whatever asked for them. */
export const GROUP_STATUS = 'cloud.google.com/neg-status';

/** The annotations of a Service that name its resources. */
export const NAMING_ANNOTATIONS = [
  'loadbalancer.openstack.org/load-balancer-id',
  'loadbalancer.openstack.org/load-balancer-address',
  'service.beta.kubernetes.io/aws-load-balancer-eip-allocations',
];

export const GROUP_ANNOTATION = 'alb.ingress.kubernetes.io/group.name';
export const GROUP_FINALIZER = /^group\.ingress\.(?:k8s\.aws|eks\.amazonaws\.com)\/(.+)$/;

/** The prefixes of the labels with which a TargetGroupBinding names the object that it was made for. */
export const STACKS = [
  { kind: SERVICE, prefixes: ['service.k8s.aws', 'service.eks.amazonaws.com'] },
  { kind: INGRESS, prefixes: ['ingress.k8s.aws', 'ingress.eks.amazonaws.com'] },
  { kind: GATEWAY, prefixes: ['gateway.k8s.aws.alb', 'gateway.k8s.aws.nlb'] },
].flatMap(({ kind, prefixes }) => prefixes.map((prefix) => ({ kind, prefix })));

/** The groups of network plugins, which derive their objects from others and keep no data behind them. */
export const CLOUD_NETWORK_GROUPS = ['networking.k8s.aws', 'vpcresources.k8s.aws', GKE];

/** The operators that make a cloud resource for each object, by the end of their groups' names. */
export const CLOUD_OPERATORS = [
  { groupSuffix: '.services.k8s.aws', name: 'ACK' },
  { groupSuffix: '.cnrm.cloud.google.com', name: 'Config Connector' },
];

const idsSchema = z.object({ arn: z.string(), id: z.string() }).partial().catch({});
const operatedSchema = z.object({
  status: z.object({ ackResourceMetadata: idsSchema, atProvider: idsSchema, externalRef: z.string().optional() }),
});

/** The IDs by which an object of ACK, Crossplane or Config Connector names its cloud resource. */
export function cloudIdsOf(manifest: unknown): (string | undefined)[] {
  const { ackResourceMetadata: ack, atProvider, externalRef } = operatedSchema.safeParse(manifest).data?.status ?? {};
  return [ack?.arn, atProvider?.arn, atProvider?.id, externalRef];
}

/** How a managed service marks what it installs: a label's key, the start of a name, and a `managed-by` value. */
export const SERVICE_MARKS = { labels: ['eks.amazonaws.com/component'], namePrefixes: ['eks:'], managers: ['eks'] };

/** What a PersistentVolume says in the ways of one cloud. */
export interface CloudVolume {
  readonly handles: readonly (string | undefined)[];
  readonly driver?: string;
  readonly zone?: string;
}

export function cloudVolumeOf(spec: V1PersistentVolumeSpec | undefined): CloudVolume {
  const [csi, ebs, cinder, disk] = [spec?.csi, spec?.awsElasticBlockStore, spec?.cinder, spec?.gcePersistentDisk];
  return {
    handles: [
      // EFS writes FILESYSTEM:PATH:ACCESS_POINT, and the in-tree provisioner aws://ZONE/VOLUME.
      /:(fsap-\w+)$/.exec(csi?.volumeHandle ?? '')?.[1],
      csi?.volumeHandle,
      csi?.volumeAttributes?.shareID,
      ebs?.volumeID.split('/').at(-1),
      cinder?.volumeID,
      // The spelling of Google's CSI driver for a disk whose place is not known.
      disk && `projects/UNSPECIFIED/zones/UNSPECIFIED/disks/${disk.pdName}`,
    ],
    driver: (ebs && 'kubernetes.io/aws-ebs') ?? (cinder && 'kubernetes.io/cinder') ?? (disk && 'kubernetes.io/gce-pd'),
    zone: /^aws:\/\/([^/]+)\//.exec(ebs?.volumeID ?? '')?.[1],
  };
}

/** A provider ID is `CLOUD://PLACE/MACHINE`. Google's machines have names, which are unique only in their zone. */
export function machineId(providerId: string | undefined): string | undefined {
  const [, project, zone = '', name = ''] = /^gce:\/\/([^/]+)\/([^/]+)\/([^/]+)$/.exec(providerId ?? '') ?? [];
  return project ? `projects/${project}/zones/${zone}/instances/${name}` : providerId?.split('/').at(-1);
}
