import { CloudWatchLogs } from '@aws-sdk/client-cloudwatch-logs';
import { EC2 } from '@aws-sdk/client-ec2';
import { EFS } from '@aws-sdk/client-efs';
import { EKS } from '@aws-sdk/client-eks';
import { ElasticLoadBalancing } from '@aws-sdk/client-elastic-load-balancing';
import { ElasticLoadBalancingV2 } from '@aws-sdk/client-elastic-load-balancing-v2';
import { IAM } from '@aws-sdk/client-iam';
import { Route53 } from '@aws-sdk/client-route-53';
import type { Lab } from '../lab.js';

export const ACCOUNT_ID = '123456789012';

/** SDK clients for the lab's account. The lab spares the default key its faults, denials and paging. */
export function awsAccount(lab: Lab, { region = 'us-east-1', key = 'fixture', maxAttempts = 3 } = {}) {
  const endpoint = lab.env.AWS_ENDPOINT_URL;
  if (!endpoint) throw new Error('This lab has no AWS server.');
  const config = { endpoint, region, maxAttempts, credentials: { accessKeyId: key, secretAccessKey: key } };
  return {
    region,
    ec2: new EC2(config),
    efs: new EFS(config),
    eks: new EKS(config),
    elb: new ElasticLoadBalancing(config),
    elbv2: new ElasticLoadBalancingV2(config),
    iam: new IAM(config),
    logs: new CloudWatchLogs(config),
    route53: new Route53(config),
  };
}

export type Account = ReturnType<typeof awsAccount>;
export type Tags = Record<string, string>;

export const tagList = (tags: Tags) => Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));

export const tagged = (ResourceType, tags: Tags) =>
  Object.keys(tags).length > 0 ? { TagSpecifications: [{ ResourceType, Tags: tagList(tags) }] } : {};

export const owned = (cluster: string) => ({ [`kubernetes.io/cluster/${cluster}`]: 'owned' });
