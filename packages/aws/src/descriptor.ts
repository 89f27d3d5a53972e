import type { Cloud } from '@unmoor/core';
import type { AwsOptions } from './options.js';

interface Options extends Pick<AwsOptions, 'region' | 'profile' | 'roleArn'> {
  readonly aws?: Omit<AwsOptions, 'region' | 'profile' | 'roleArn'>;
}

const own = ({ aws, region, profile, roleArn }: Options): AwsOptions => ({ ...aws, region, profile, roleArn });

/** The ID of an EC2 or EFS resource, alone or at the end of its ARN. */
const SHORT_ID = /^(?:arn:[^:]+:(?:ec2|elasticfilesystem):[^:]*:\d*:[\w-]+\/)?([a-z-]+-(?:[\da-f]{17}|[\da-f]{8}))$/i;
/** A classic load balancer is listed by its name. */
const CLASSIC_BALANCER = /^arn:[^:]+:elasticloadbalancing:[^:]*:\d*:loadbalancer\/([^/]+)$/;
/** A listener's rules and certificates are not listed. Their IDs begin as the listener's does, and stand for it. */
const OF_LISTENER = /^(arn:[^:]+:elasticloadbalancing:[^:]*:\d*:listener)(?:-rule)?((?:\/[\w-]+){3}\/[\da-z]+)[/_].*$/;

/** The descriptor of AWS. */
export const awsCloud: Cloud<Options> = {
  name: 'aws',
  label: 'AWS',
  login: {
    flags: [
      {
        flag: 'profile',
        option: 'profile',
        value: 'NAME',
        help: 'the profile to log in with',
        variable: { name: 'profile', description: 'the profile to log in with.' },
      },
      {
        flag: 'role-arn',
        option: 'roleArn',
        value: 'ARN',
        help: 'a role to assume',
        variable: {
          name: 'role_arn',
          description: "a role to assume, usually the one that Terraform's provider assumes.",
          format: { pattern: '^arn:[a-z-]+:iam::[0-9]{12}:role/.', words: 'the ARN of an IAM role' },
        },
      },
    ],
    secretOptions: ['aws'],
    variables: /^AWS_(ACCESS_KEY_ID|(DEFAULT_)?(PROFILE|REGION)|ROLE_ARN)$/,
    secretVariables: /^AWS_.*(SECRET(_ACCESS_KEY)?|PASSWORD|TOKEN)$/,
    // The SDK's notice about Node versions would bury a one-line error.
    commandVariables: { AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true' },
  },
  selectors: [
    {
      flag: 'dns-owner',
      value: 'ID',
      help: 'an external-dns owner whose records may go',
      variable: { name: 'dns_owners', description: 'the external-dns owner IDs whose records may go.' },
    },
    {
      flag: 'dns-prefix',
      value: 'TEXT',
      help: 'the --txt-prefix of that external-dns',
      variable: { name: 'dns_prefixes', description: 'the --txt-prefix of each external-dns in dns_owners.' },
    },
    {
      flag: 'dns-suffix',
      value: 'TEXT',
      help: 'the --txt-suffix of that external-dns',
      variable: { name: 'dns_suffixes', description: 'the --txt-suffix of each external-dns in dns_owners.' },
    },
  ],
  ids: {
    network: /^((vpc|subnet|sg|igw)-|arn:[\w-]+:acm:)/,
    inErrors:
      /(?<![\w-])((?:vpc|subnet|sg|igw)-(?:[0-9a-f]{17}|[0-9a-f]{8})|arn:[\w-]{1,20}:acm:[\w-]{1,30}:\d{12}:certificate\/[\da-f-]{36})(?!\w)/g,
    liesOutside(id, { account, region }) {
      const parts = id.split(/[.:]/);
      if (id.startsWith('arn:')) return !parts.includes(region) || !parts.includes(account);
      return /\.amazonaws\.com(\.cn)?$/.test(id) && !parts.includes(region);
    },
    normalise: (id) =>
      SHORT_ID.exec(id)?.[1]?.toLowerCase() ?? CLASSIC_BALANCER.exec(id)?.[1] ?? id.replace(OF_LISTENER, '$1$2'),
  },
  finalizers: [
    // Every controller of AWS's, also one that unmoor does not know: Global Accelerator, VPC Lattice, App Mesh.
    /^[\w.-]+\.(k8s\.aws|amazonaws\.com)\//,
    /^(aws|rosa)\w+\.controlplane\.cluster\.x-k8s\.io$/,
    /^external-attacher\/ebs-csi-/,
  ],
  terraform: {
    clusterTypes: ['aws_eks_cluster'],
    networkTypes: ['aws_vpc'],
    networkPartTypes: ['aws_subnet', 'aws_security_group', 'aws_internet_gateway', 'aws_acm_certificate'],
    modules: {
      cluster: /(^|\/)terraform-aws-modules\/eks\/aws$/,
      network: /(^|\/)terraform-aws-modules\/vpc\/aws$/,
    },
    networkOutput: 'vpc_arn',
    networkArguments: ['vpc', 'vpc_id'],
    scopeVariables: ['account', 'region'],
    scopeOf({ arn, region: given }) {
      const [, , , region = given, account] = typeof arn === 'string' ? arn.split(':') : [];
      return { region, account };
    },
    // The Terraform provider makes up the `id` of a rule.
    otherIds: (type, { arn, security_group_rule_id: rule }) => (type === 'aws_security_group_rule' ? [rule] : [arn]),
  },
  managedClusters: {
    option: 'eks',
    label: 'EKS',
    // Such a token is signed afresh, so another login would not help.
    adviceOnRejection: (token, principal = 'the IAM principal') =>
      token.startsWith('k8s-aws-v1.')
        ? `${principal} needs an access entry in the cluster (aws eks create-access-entry)`
        : undefined,
    access: async (name, options, context) => (await import('./index.js')).eksAccess(name, own(options), context),
  },
  connect: async (options, context) => (await import('./index.js')).connectAws(own(options), context),
  listRegions: async (options, context) => (await import('./index.js')).listAwsRegions(own(options), context),
  terraformConflict: async (options, context) =>
    (await import('./index.js')).awsTerraformConflict(own(options), context),
  check: async (options, context) => (await import('./index.js')).checkAws(own(options), context),
};
