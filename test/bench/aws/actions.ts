import type { Account } from './account.js';
import { ACCOUNT, type Item } from './resources.js';

/** One call in AWS's query protocol. `api` is `ec2`, `elb`, `elbv2`, `iam` or `sts`. */
export interface Request {
  api: string;
  action: string;
  form: URLSearchParams;
}

export class Refusal extends Error {}

/** For each listing: the type, the field that holds the page, and the largest page that AWS gives. */
const LISTINGS = {
  'ec2 DescribeSecurityGroups': ['group', 'securityGroupInfo', 1000],
  'ec2 DescribeSecurityGroupRules': ['rule', 'securityGroupRuleSet', 1000],
  'ec2 DescribeNetworkInterfaces': ['interface', 'networkInterfaceSet', 1000],
  'ec2 DescribeInstances': ['instance', 'reservationSet', 1000],
  'ec2 DescribeVolumes': ['volume', 'volumeSet', 500],
  'ec2 DescribeSnapshots': ['snapshot', 'snapshotSet', 1000],
  'elb DescribeLoadBalancers': ['classic', 'LoadBalancerDescriptions', 400],
  'elbv2 DescribeLoadBalancers': ['balancer', 'LoadBalancers', 400],
  'elbv2 DescribeTargetGroups': ['targetGroup', 'TargetGroups', 400],
} as const;

/** For each deletion: the parameter with the ID, the code if that is in use, and the code if it is gone. */
const DELETIONS = {
  'ec2 DeleteSecurityGroup': ['GroupId', 'DependencyViolation', 'InvalidGroup.NotFound'],
  'ec2 DeleteNetworkInterface': ['NetworkInterfaceId', undefined, 'InvalidNetworkInterfaceID.NotFound'],
  'ec2 DeleteVolume': ['VolumeId', undefined, 'InvalidVolume.NotFound'],
  'ec2 DeleteSnapshot': ['SnapshotId', undefined, 'InvalidSnapshot.NotFound'],
  'ec2 TerminateInstances': ['InstanceId.1', undefined, 'InvalidInstanceID.NotFound'],
  'elb DeleteLoadBalancer': ['LoadBalancerName'],
  'elbv2 DeleteLoadBalancer': ['LoadBalancerArn'],
  'elbv2 DeleteTargetGroup': ['TargetGroupArn', 'ResourceInUse'],
};

/** What each filter looks at. Any other looks at the ID. */
const FILTERS = {
  'tag-key': ({ tags }: Item) => Object.keys(tags),
  'tag-value': ({ tags }: Item) => Object.values(tags),
  'group-id': ({ id, group }: Item) => [group ?? id],
};

const CONSTANT = {
  GetCallerIdentity: { Account: ACCOUNT, Arn: `arn:aws:iam::${ACCOUNT}:user/bench` },
  DescribeLoadBalancerAttributes: { Attributes: [{ Key: 'deletion_protection.enabled', Value: false }] },
  DescribeTargetHealth: { TargetHealthDescriptions: [] },
  DescribeInstanceAttribute: { disableApiTermination: { value: false } },
};

/** Each balancer has one listener, with the balancer's tags. This ends its ARN. */
const LISTENER = '/listener';

export const isRead = (action: string) => /^(Describe|List|Get)/.test(action);

/** The fields of the answer. Throws a `Refusal` with AWS's code. */
export function carryOut(request: Request, account: Account): object {
  const { api, action } = request;
  const name = `${api} ${action}`;
  if (name in LISTINGS) return page(request, account, ...LISTINGS[name]);
  if (name in DELETIONS) return remove(request, account, ...DELETIONS[name]);
  if (action === 'DescribeListeners') {
    return { Listeners: [{ ListenerArn: `${request.form.get('LoadBalancerArn')}${LISTENER}`, Port: 443 }] };
  }
  if (action === 'DescribeTags') return describeTags(request, account);
  if (action === 'CreateTags') return createTags(request, account);
  // The account has nothing of any other kind.
  if (isRead(action)) return CONSTANT[action] ?? {};
  throw new Refusal('InvalidAction');
}

const valuesOf = (form: URLSearchParams, key: RegExp) => [...form].flatMap(([k, value]) => (key.test(k) ? value : []));

function page({ api, form }: Request, account: Account, type: Item['type'], field: string, most: number) {
  const values = new Set(valuesOf(form, /^Filter\.1\.Value\./));
  const filtered = FILTERS[form.get('Filter.1.Name')] ?? (({ id }) => [id]);
  const items = account.list(type).filter((item) => values.size === 0 || filtered(item).some((it) => values.has(it)));
  // The token is an ID, so that a deletion between two pages hides nothing.
  const token = form.get('NextToken') ?? form.get('Marker') ?? '';
  const rest = items.filter(({ id }) => id >= token);
  const size = Math.min(most, Number(form.get('MaxResults') ?? form.get('PageSize') ?? most));
  const described = rest.slice(0, size).map((item) => {
    const tagSet = Object.entries(item.tags).map(([key, value]) => ({ key, value }));
    const fields = { ...item.fields(account.exists), ...(api === 'ec2' && { tagSet }) };
    return type === 'instance' ? { ownerId: ACCOUNT, instancesSet: [fields] } : fields;
  });
  return { [field]: described, [api === 'ec2' ? 'nextToken' : 'NextMarker']: rest[size]?.id };
}

function remove({ form }: Request, account: Account, parameter: string, busy?: string, absent?: string) {
  const code = { busy, absent }[account.remove(form.get(parameter))];
  if (code) throw new Refusal(code);
  return {};
}

function createTags({ form }: Request, account: Account) {
  const [keys, values] = [/^Tag\.\d+\.Key/, /^Tag\.\d+\.Value/].map((key) => valuesOf(form, key));
  const tags = Object.fromEntries(keys.map((key, index) => [key, values[index]]));
  for (const item of valuesOf(form, /^ResourceId\./).map((id) => account.get(id)))
    item.tags = { ...item.tags, ...tags };
  return {};
}

function describeTags({ api, form }: Request, account: Account) {
  const ids = valuesOf(form, /\.member\./);
  if (ids.length > 20) throw new Refusal('ValidationError');
  const TagDescriptions = ids.map((id) => {
    const item = account.get(id.replace(LISTENER, ''));
    if (!item) throw new Refusal(id.includes(':targetgroup/') ? 'TargetGroupNotFound' : 'LoadBalancerNotFound');
    const Tags = Object.entries(item.tags).map(([Key, Value]) => ({ Key, Value }));
    return { [api === 'elb' ? 'LoadBalancerName' : 'ResourceArn']: id, Tags };
  });
  return { TagDescriptions };
}
