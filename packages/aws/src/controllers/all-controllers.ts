import type { Controller } from '@unmoor/core';
import { albIngressController } from './alb-ingress-controller.js';
import { attachedGroups } from './attached-groups.js';
import { awsServices } from './aws-services.js';
import { backups } from './backups.js';
import { cloudController } from './cloud-controller.js';
import { clusterTags } from './cluster-tags.js';
import { cni } from './cni.js';
import { ebs } from './ebs.js';
import { efs } from './efs.js';
import { eks } from './eks.js';
import { elasticIps } from './elastic-ips.js';
import { externalDns } from './external-dns.js';
import { groupRules } from './group-rules.js';
import { karpenter } from './karpenter.js';
import { listeners } from './listeners.js';
import { loadBalancerController } from './load-balancer-controller.js';
import { logs } from './logs.js';
import { networkTies } from './network-ties.js';
import { nodes } from './nodes.js';
import { suspects } from './suspects.js';

const RECOGNISERS: readonly Controller[] = [
  clusterTags,
  cloudController,
  loadBalancerController,
  albIngressController,
  listeners,
  groupRules,
  attachedGroups,
  elasticIps,
  cni,
  eks,
  nodes,
  karpenter,
  ebs,
  efs,
  backups,
  externalDns,
  logs,
  awsServices,
  networkTies,
];

export const CONTROLLERS: readonly Controller[] = [...RECOGNISERS, suspects(RECOGNISERS)];
