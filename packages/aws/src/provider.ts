import type { Vpc } from '@aws-sdk/client-ec2';
import { UsageError, type Context, type Provider } from '@unmoor/core';
import { createApis, type Aws } from './api/api.js';
import { logIn } from './api/login.js';
import { Pacer } from './api/pacer.js';
import { DNS_OWNER, DNS_PREFIX, DNS_SUFFIX } from './controllers/external-dns.js';
import { CONTROLLERS } from './controllers/all-controllers.js';
import { ownsFinalizer } from './finalizers.js';
import { EFS_DRIVER } from './kinds/access-point.js';
import { exactly } from './kinds/ec2.js';
import { KINDS } from './kinds/all-kinds.js';
import { present, toTags } from './kinds/shapes.js';
import { EBS_DRIVERS, locate } from './locate.js';
import type { AwsOptions } from './options.js';
import { PRICE_BASIS } from './prices.js';

/** For the calls that any region of the commercial partition can answer. */
const ANY_REGION = 'us-east-1';

/** Logs in to one account and region. */
export async function connectAws(options: AwsOptions, context: Context): Promise<Provider> {
  return createProvider((await logIn(options, context)).aws);
}

/** The regions that are enabled in the account. */
export async function listAwsRegions(options: AwsOptions, context: Context): Promise<string[]> {
  const { aws } = await logIn(options, context, { fallbackRegion: ANY_REGION });
  const { Regions = [] } = await aws.ec2.call('DescribeRegions', {}, context);
  return present(Regions.map(({ RegionName }) => RegionName)).sort();
}

/** AWS's kinds and controllers without a login, for correlating resources that are already at hand. Loads no SDK. */
export function offlineAws(): Provider {
  const refuse = (): never => {
    throw new UsageError('this AWS provider is offline; log in to make calls');
  };
  const aws = { ...createApis(refuse, new Pacer()), partition: 'aws', account: '', region: ANY_REGION };
  // It has no region that an object could contradict.
  return { ...createProvider(aws), locate: undefined };
}

export function createProvider(aws: Aws): Provider {
  const hasNetwork = async (id: string, context: Context): Promise<boolean> =>
    (await findVpcs(aws, 'vpc-id', id, context)).some(({ VpcId }) => VpcId === id);
  return {
    scope: { provider: 'aws', account: aws.account, region: aws.region },
    kinds: KINDS.map((kind) => kind(aws)),
    controllers: CONTROLLERS,
    defaultClusterNames: ['kubernetes'],
    selectors: [DNS_OWNER, DNS_PREFIX, DNS_SUFFIX],
    storageDrivers: [...EBS_DRIVERS, EFS_DRIVER],
    priceBasis: PRICE_BASIS,
    ownsFinalizer,
    clockOffsetMs: () => aws.ec2.clockOffsetMs() ?? aws.sts.clockOffsetMs(),
    hasNetwork,
    async findNetworks(name, context) {
      if (name.startsWith('vpc-') && (await hasNetwork(name, context))) return [name];
      const found = await findVpcs(aws, 'tag:Name', name, context);
      return present(found.map(({ VpcId, Tags }) => toTags(Tags).Name === name && VpcId));
    },
    locate: (object, around) => locate(object, around, aws),
  };
}

function findVpcs({ ec2 }: Aws, filter: string, value: string, context: Context): Promise<Vpc[]> {
  return ec2.list('DescribeVpcs', { Filters: [exactly(filter, [value])] }, context, (page) => page.Vpcs);
}
