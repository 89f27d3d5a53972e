import type * as Logs from '@aws-sdk/client-cloudwatch-logs';
import type * as Ec2 from '@aws-sdk/client-ec2';
import type * as Efs from '@aws-sdk/client-efs';
import type * as Eks from '@aws-sdk/client-eks';
import type * as Elb from '@aws-sdk/client-elastic-load-balancing';
import type * as ElbV2 from '@aws-sdk/client-elastic-load-balancing-v2';
import type * as Iam from '@aws-sdk/client-iam';
import type * as Route53 from '@aws-sdk/client-route-53';
import type * as Sts from '@aws-sdk/client-sts';

/** Every call that unmoor can make. No other compiles, and a test holds the example IAM policies to this table. */
export const SERVICES = {
  ec2: {
    sdk: '@aws-sdk/client-ec2',
    client: 'EC2Client',
    iamPrefix: 'ec2',
    reads: [
      'DescribeAddresses',
      'DescribeInstanceAttribute',
      'DescribeInstances',
      'DescribeInternetGateways',
      'DescribeLaunchTemplateVersions',
      'DescribeLaunchTemplates',
      'DescribeNatGateways',
      'DescribeNetworkAcls',
      'DescribeNetworkInterfaces',
      'DescribeRegions',
      'DescribeRouteTables',
      'DescribeSecurityGroupReferences',
      'DescribeSecurityGroupRules',
      'DescribeSecurityGroups',
      'DescribeSnapshots',
      'DescribeSubnets',
      'DescribeTransitGatewayVpcAttachments',
      'DescribeVolumes',
      'DescribeVpcEndpointServiceConfigurations',
      'DescribeVpcEndpoints',
      'DescribeVpcPeeringConnections',
      'DescribeVpcs',
      'DescribeVpnGateways',
    ],
    writes: [
      'CreateTags',
      'DeleteLaunchTemplate',
      'DeleteNetworkInterface',
      'DeleteSecurityGroup',
      'DeleteSnapshot',
      'DeleteVolume',
      'ModifyInstanceAttribute',
      'RevokeSecurityGroupEgress',
      'RevokeSecurityGroupIngress',
      'TerminateInstances',
    ],
  },
  efs: {
    sdk: '@aws-sdk/client-efs',
    client: 'EFSClient',
    iamPrefix: 'elasticfilesystem',
    reads: ['DescribeAccessPoints'],
    writes: ['DeleteAccessPoint', 'TagResource'],
  },
  eks: {
    sdk: '@aws-sdk/client-eks',
    client: 'EKSClient',
    iamPrefix: 'eks',
    reads: ['DescribeCluster', 'DescribeNodegroup', 'ListClusters', 'ListNodegroups'],
    writes: [],
  },
  elb: {
    sdk: '@aws-sdk/client-elastic-load-balancing',
    client: 'ElasticLoadBalancingClient',
    iamPrefix: 'elasticloadbalancing',
    reads: ['DescribeInstanceHealth', 'DescribeLoadBalancers', 'DescribeTags'],
    writes: ['AddTags', 'DeleteLoadBalancer'],
  },
  elbv2: {
    sdk: '@aws-sdk/client-elastic-load-balancing-v2',
    client: 'ElasticLoadBalancingV2Client',
    iamPrefix: 'elasticloadbalancing',
    reads: [
      'DescribeListenerCertificates',
      'DescribeListeners',
      'DescribeLoadBalancerAttributes',
      'DescribeLoadBalancers',
      'DescribeTags',
      'DescribeTargetGroups',
      'DescribeTargetHealth',
    ],
    writes: ['AddTags', 'DeleteLoadBalancer', 'DeleteTargetGroup', 'ModifyLoadBalancerAttributes'],
  },
  iam: {
    sdk: '@aws-sdk/client-iam',
    client: 'IAMClient',
    iamPrefix: 'iam',
    reads: ['GetInstanceProfile', 'ListInstanceProfiles'],
    writes: ['DeleteInstanceProfile', 'RemoveRoleFromInstanceProfile', 'TagInstanceProfile'],
  },
  logs: {
    sdk: '@aws-sdk/client-cloudwatch-logs',
    client: 'CloudWatchLogsClient',
    iamPrefix: 'logs',
    reads: ['DescribeLogGroups', 'ListTagsForResource'],
    writes: ['DeleteLogGroup'],
  },
  route53: {
    sdk: '@aws-sdk/client-route-53',
    client: 'Route53Client',
    iamPrefix: 'route53',
    reads: ['ListHostedZones', 'ListResourceRecordSets'],
    writes: ['ChangeResourceRecordSets'],
  },
  sts: {
    sdk: '@aws-sdk/client-sts',
    client: 'STSClient',
    iamPrefix: 'sts',
    reads: ['GetCallerIdentity'],
    writes: [],
  },
} as const;

interface Sdks {
  ec2: typeof Ec2;
  efs: typeof Efs;
  eks: typeof Eks;
  elb: typeof Elb;
  elbv2: typeof ElbV2;
  iam: typeof Iam;
  logs: typeof Logs;
  route53: typeof Route53;
  sts: typeof Sts;
}

export type Service = keyof typeof SERVICES;
type Operations = { [S in Service]: (typeof SERVICES)[S]['reads' | 'writes'][number] };
export type Operation<S extends Service> = Operations[S];

type CommandOf<S extends Service, O extends string> =
  Sdks[S] extends Record<`${O}Command`, { prototype: infer Command }> ? Command : never;

export type Input<S extends Service, O extends string> = CommandOf<S, O> extends { input: infer I } ? I : never;

export type Output<S extends Service, O extends string> =
  CommandOf<S, O> extends { resolveMiddleware(...args: never[]): (args: never) => Promise<{ output: infer Result }> }
    ? Result
    : never;

export function iamAction(service: Service, operation: string): string {
  return `${SERVICES[service].iamPrefix}:${operation}`;
}

export function isWrite(service: Service, operation: string): boolean {
  return SERVICES[service].writes.some((write) => write === operation);
}
