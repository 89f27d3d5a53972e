import type { LogGroup } from '@aws-sdk/client-cloudwatch-logs';
import type { Kind, Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { KIND } from './names.js';
import { readEach } from './reading.js';
import { present, required } from './shapes.js';

const GONE = 'ResourceNotFound';
const PREFIXES = ['/aws/eks/', '/aws/containerinsights/'];

export function toLogGroup({ logGroupName, arn, creationTime }: LogGroup): Resource {
  return {
    id: required(logGroupName),
    kind: KIND.logGroup,
    tags: {},
    createdAt: creationTime,
    // A listing's ARN ends in `:*`, and Terraform's does not.
    handles: present([arn?.replace(/:\*$/, '')]),
  };
}

export function logGroups({ logs }: Aws): Kind {
  return {
    name: KIND.logGroup,
    label: 'log group',
    outsideNetworks: true,
    optional: true,
    optIn: true,
    async list(context) {
      const lists = PREFIXES.map((logGroupNamePrefix) =>
        logs.list('DescribeLogGroups', { logGroupNamePrefix }, context, (page) => page.logGroups?.map(toLogGroup)),
      );
      return (await Promise.all(lists)).flat();
    },
    inspect: (groups, context) =>
      readEach(groups, [GONE], async ({ handles: [resourceArn] = [] }) => {
        const { tags = {} } = await logs.call('ListTagsForResource', { resourceArn }, context);
        return { tags };
      }),
    async delete({ id }, context) {
      await unlessGone(logs.call('DeleteLogGroup', { logGroupName: id }, context), GONE);
      return 'gone';
    },
  };
}
