import type { CloudWatchLogsClient } from '@aws-sdk/client-cloudwatch-logs';
import type { EC2Client } from '@aws-sdk/client-ec2';
import type { EFSClient } from '@aws-sdk/client-efs';
import type { EKSClient } from '@aws-sdk/client-eks';
import type { ElasticLoadBalancingClient } from '@aws-sdk/client-elastic-load-balancing';
import type { ElasticLoadBalancingV2Client } from '@aws-sdk/client-elastic-load-balancing-v2';
import type { IAMClient } from '@aws-sdk/client-iam';
import type { Route53Client } from '@aws-sdk/client-route-53';
import type { STSClient, STSClientConfig } from '@aws-sdk/client-sts';

/** SDK clients of your own, all for one account and region. They keep their own retries and timeouts. */
export interface AwsClients {
  readonly ec2?: EC2Client;
  readonly efs?: EFSClient;
  readonly eks?: EKSClient;
  readonly elb?: ElasticLoadBalancingClient;
  readonly elbv2?: ElasticLoadBalancingV2Client;
  readonly iam?: IAMClient;
  readonly logs?: CloudWatchLogsClient;
  readonly route53?: Route53Client;
  readonly sts?: STSClient;
}

/** How to log in to AWS. The files and variables of the AWS CLI fill in the rest. */
export interface AwsOptions {
  /** Default: that of `clients`, then `AWS_REGION`, `AWS_DEFAULT_REGION` and the profile's. */
  readonly region?: string;
  readonly profile?: string;
  /** A role to assume with the credentials. It is assumed again before its session ends. */
  readonly roleArn?: string;
  /** Keys, or a function that gives them. Default: those of `clients`, then those that the AWS CLI would use. */
  readonly credentials?: STSClientConfig['credentials'];
  /** One URL for every service that has no client in `clients`. Default: `AWS_ENDPOINT_URL`, then AWS's own. */
  readonly endpoint?: string;
  /** Those that are missing are made with the region and credentials of those that are given. */
  readonly clients?: AwsClients;
}
