import type { Reference } from '@unmoor/core';

/** The names of the kinds that other kinds or controllers speak of. Reports and saved plans hold them. */
export const KIND = {
  accessPoint: 'efs-access-point',
  classicBalancer: 'classic-load-balancer',
  dnsRecord: 'dns-record',
  eksCluster: 'eks-cluster',
  elasticIp: 'elastic-ip',
  endpointService: 'endpoint-service',
  instance: 'instance',
  instanceProfile: 'instance-profile',
  launchTemplate: 'launch-template',
  loadBalancer: 'load-balancer',
  logGroup: 'log-group',
  networkInterface: 'network-interface',
  rule: 'security-group-rule',
  securityGroup: 'security-group',
  snapshot: 'snapshot',
  targetGroup: 'target-group',
  volume: 'volume',
} as const;

export const BALANCERS: readonly string[] = [KIND.classicBalancer, KIND.loadBalancer];

/** The kinds that show whose machine a balancer's target is. */
export const TARGETS: readonly string[] = [KIND.instance, KIND.networkInterface];

/** The kinds of object that a balancer, and all that serves it, is made for. */
export const BALANCED_OBJECTS: readonly string[] = ['Service', 'Ingress', 'Gateway'];

/** The handles by which one resource names another whose ID it does not record. */
export const HANDLE = {
  /** Also the description of its interfaces. `label` is a Classic ELB's name, or the end of an ARN. */
  balancerLabelled: (label: string): Reference => `ELB ${label}`,
  balancerNamed: (name: string): Reference => `load balancer ${name}`,
  balancerAt: (allocationId: string): Reference => `load balancer at ${allocationId}`,
  balancersIn: (group: string): Reference => `load balancers in ${group}`,
  groupNamed: (name: string): Reference => `security group ${name}`,
  interfacesIn: (group: string): Reference => `interfaces in ${group}`,
  interfacesOfBalancer: (name: string): Reference => `interfaces of load balancer ${name}`,
  recordsOf: (owner: string): Reference => `records of DNS owner ${owner}`,
  /** Its access points and the interfaces of its mount targets. */
  partsOfFileSystem: (id: string): Reference => `parts of ${id}`,
  /** Also the description of its interfaces. */
  eksCluster: (name: string): Reference => `Amazon EKS ${name}`,
  snapshotsNamed: (name: string): Reference => `snapshots tagged as ${name}`,
  gatewayOf: (vpc: string): Reference => `internet gateway of ${vpc}`,
  clientRulesIn: (group: string): Reference => `NLB client rules in ${group}`,
} as const;
