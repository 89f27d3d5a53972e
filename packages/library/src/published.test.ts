import { describe, expect, test } from 'vitest';
import { offlineAws, toSecurityGroups, toVolume } from './aws.js';
import * as forCommand from './index.js';
import { namingOptions } from './option-names.js';
import { ALL_FLAGS } from './option-table.js';
import * as published from './published.js';

const { MemoryProvider, sweep, UsageError, VirtualClock } = published;
const messageOf = (call) =>
  call.then(
    () => 'no error',
    (error) => error.message,
  );

test('the published library has every export, and wraps every function that can reject', () => {
  expect(Object.keys(published).sort()).toEqual(Object.keys(forCommand).sort());
  const direct = Object.keys(forCommand).filter((name) => /^[a-z]/.test(name) && published[name] === forCommand[name]);
  expect(direct.sort(), 'add the new function to published.ts').toEqual([
    'conformanceChecks',
    'correlate',
    'renderHtml',
    'renderMarkdown',
    'renderText',
  ]);
});

describe('an error', () => {
  const provider = new MemoryProvider();

  test.each([
    ['sweep', { provider, aliases: ['old'] }, '`aliases` needs `cluster`', '--cluster-alias needs --cluster NAME'],
    ['sweep', { provider }, 'pass `cluster` or `tags: [{ key, value }]`', 'pass --cluster NAME or --tag KEY=VALUE'],
    ['sweep', { provider, cluster: 'a', named: { container: ['b'] } }, "`named['container']` does not", '--container'],
    ['sweep', { provider, cluster: 'a', named: { bucket: ['b'] } }, "`named['bucket']` does not", '--bucket'],
    ['sweep', { provider: 'aws', osCloud: 'lab', cluster: 'a' }, '`osCloud` does not apply', '--os-cloud does not'],
    ['sweep', { provider: 'aws', roleArn: 'admin', cluster: 'a' }, 'give `roleArn` as', 'give --role-arn as'],
    ['sweep', { provider, eks: true }, '`eks` needs `cluster`', '--eks needs --cluster NAME'],
    ['teardown', { provider, cluster: 'a' }, 'pass `context` or `eks`', 'pass --context NAME or --eks'],
    ['scan', { provider: 'aws', regions: [] }, 'with `region`', 'with --region'],
  ])('of %s names options for a program, and flags for the command (%#)', async (name, options, option, flag) => {
    const error = await published[name](options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(option);
    expect(error.stack).not.toMatch(/ --[a-z]/);
    expect(await messageOf(forCommand[name](options))).toContain(flag);
  });

  const renamed = (error) => namingOptions(() => Promise.reject(error))().catch((thrown) => thrown);

  test('has an option for every flag, except those of the output', async () => {
    const { message } = await renamed(new UsageError([...ALL_FLAGS.keys()].map((name) => `--${name}`).join(' ')));
    expect(message.match(/--[\w-]+/g)).toEqual(['--json', '--markdown', '--html', '--verbose']);
  });

  test("keeps a command, a user's value and a name as they are, and an error that is not unmoor's", async () => {
    const text = 'run `aws login --profile x`; "--region" is no name, nor is a--region';
    expect((await renamed(new UsageError(text))).message).toBe(text);
    expect((await renamed(new Error('give --region'))).message).toBe('give --region');
  });

  test('says how a key of named is spelt', async () => {
    expect(await messageOf(sweep({ provider: 'aws', cluster: 'a', named: { dnsOwner: ['a'] } }))).toBe(
      "named has no key dnsOwner; write named: { 'dns-owner': […] }",
    );
  });
});

describe('a MemoryProvider like AWS', () => {
  const tagged = (tags) => ({ Tags: Object.entries(tags).map(([Key, Value]) => ({ Key, Value })) });
  const group = (GroupId, tags) => ({ GroupId, GroupName: GroupId, VpcId: 'vpc-1', ...tagged(tags) });
  const stack = { 'service.k8s.aws/stack': 'shop/web' };
  const resources = [
    ...toSecurityGroups([
      group('sg-ours', { 'elbv2.k8s.aws/cluster': 'ci-1', ...stack }),
      group('sg-theirs', { 'elbv2.k8s.aws/cluster': 'ci-10', ...stack }),
      group('sg-by-hand', { 'kubernetes.io/cluster/ci-1': 'owned' }),
    ]),
    toVolume({
      VolumeId: 'vol-ours',
      ...tagged({ 'kubernetes.io/cluster/ci-1': 'owned', 'ebs.csi.aws.com/cluster': 'true', CSIVolumeName: 'pvc-1' }),
    }),
  ];
  const { kinds, controllers } = offlineAws();

  test.each([
    [{ like: offlineAws() }, {}, ['sg-theirs', 'sg-by-hand', 'vol-ours']],
    [{ like: offlineAws() }, { data: 'force', named: { 'dns-owner': ['ci-1'] } }, ['sg-theirs', 'sg-by-hand']],
    [{ kinds, controllers }, {}, ['sg-theirs', 'sg-by-hand', 'vol-ours']],
  ])("is swept by AWS's tags and rules (%#)", async (imitation, options, left) => {
    const provider = new MemoryProvider({ ...imitation, resources });
    const report = await sweep({ provider, cluster: 'ci-1', consent: true, clock: new VirtualClock(), ...options });
    expect(report.problems).toEqual([]);
    expect(provider.resources.map(({ id }) => id)).toEqual(left);
  });

  test('can delete and stamp only what AWS can, and has its finalizers', () => {
    const abilities = (all) => all.map((kind) => [kind.name, Boolean(kind.delete), Boolean(kind.stamp)]);
    const provider = new MemoryProvider({ like: offlineAws() });
    expect(abilities(provider.kinds)).toEqual(abilities(kinds));
    expect(['service.k8s.aws/resources', 'cloud/a'].map((name) => provider.ownsFinalizer(name))).toEqual([true, false]);
  });
});
