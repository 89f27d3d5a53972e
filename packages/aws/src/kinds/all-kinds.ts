import type { Kind } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { accessPoints } from './access-point.js';
import { certificates } from './certificate.js';
import { classicBalancers } from './classic-load-balancer.js';
import { dnsRecords } from './dns-record.js';
import { eksClusters } from './eks-cluster.js';
import { elasticIps } from './elastic-ip.js';
import { endpointServices } from './endpoint-service.js';
import { instanceProfiles } from './instance-profile.js';
import { instances } from './instance.js';
import { launchTemplates } from './launch-template.js';
import { loadBalancers } from './load-balancer.js';
import { logGroups } from './log-group.js';
import { networkInterfaces } from './network-interface.js';
import { internetGateways } from './network/internet-gateway.js';
import { natGateways } from './network/nat-gateway.js';
import { networkAcls } from './network/network-acl.js';
import { routeTables } from './network/route-table.js';
import { subnets } from './network/subnet.js';
import { transitAttachments } from './network/transit-gateway-attachment.js';
import { vpcEndpoints } from './network/vpc-endpoint.js';
import { peeringConnections } from './network/vpc-peering-connection.js';
import { vpcs } from './network/vpc.js';
import { vpnGateways } from './network/vpn-gateway.js';
import { peerRules } from './peer-rule.js';
import { securityGroupRules } from './security-group-rule.js';
import { securityGroups } from './security-group.js';
import { snapshots } from './snapshot.js';
import { targetGroups } from './target-group.js';
import { volumes } from './volume.js';

// A listing costs a call for each page, and one for each 20 load balancers' or target groups' tags. It also costs one for
// each EKS cluster, each of Karpenter's instance profiles and each target group that leads to an ALB, and reads every
// hosted zone in full. Protection, target health and listeners are read only for what the run concerns.
export const KINDS: readonly ((aws: Aws) => Kind)[] = [
  classicBalancers,
  loadBalancers,
  targetGroups,
  securityGroups,
  securityGroupRules,
  networkInterfaces,
  elasticIps,
  instances,
  launchTemplates,
  instanceProfiles,
  volumes,
  snapshots,
  accessPoints,
  dnsRecords,
  logGroups,
  eksClusters,
  endpointServices,
  vpcs,
  subnets,
  internetGateways,
  natGateways,
  vpcEndpoints,
  peeringConnections,
  transitAttachments,
  vpnGateways,
  routeTables,
  networkAcls,
  peerRules,
  certificates,
];
