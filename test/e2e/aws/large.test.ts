// Accounts too large for the lab, on the benchmarks' server. These count calls and take no times.
import { expect, test } from 'vitest';
import * as make from '../../bench/aws/resources.js';
import { withAws } from '../../bench/aws/server.js';
import { hostRecords, Zone } from '../../bench/aws/zone.js';
import { checkRemoved, countOf } from '../../bench/measure.js';
import { useSandbox } from '../../support/index.js';

const sandbox = useSandbox();
const [prod, neighbour] = ['prod', 'prod-2'].map(make.newCluster);
const sweep = (env, ...flags) => sandbox.unmoorJson(['sweep', '--cluster=prod', '--yes', ...flags], { env });

/** Runs `act` just after the server has answered the first call of this action. */
function after({ calls }, action: string, act: () => unknown) {
  const { push } = calls;
  calls.push = (call) => {
    if (call.action === action && !calls.some((it) => it.action === action)) act();
    return push.call(calls, call);
  };
}

function zoneWith(names: number) {
  const [ours, others] = [prod, neighbour].map((cluster) => make.networkBalancer(cluster, 'web'));
  const recordsFor = ([balancer], owner: string) =>
    make.times(names, (index) => hostRecords(`app-${index}-${owner}`, balancer.fields().DNSName, owner));
  const [going, staying] = [recordsFor(ours, 'prod'), recordsFor(others, 'other')];
  return { ours, others, going, staying, zone: new Zone([...going, ...staying]) };
}

test('DNS names go in batches, and their zone is not read whole for each batch', async () => {
  const { ours, others, staying, zone } = zoneWith(400);
  await withAws([...ours, ...others], { zone }, async ({ env, calls }) => {
    expect((await sweep(env, '--dns-owner=prod')).exitCode).toBe(0);
    expect(new Set(zone.sets)).toEqual(new Set(staying));
    expect(countOf(calls, /^ChangeResourceRecordSets/)).toBeLessThanOrEqual(8);
    expect(countOf(calls, /^ListResourceRecordSets/)).toBeLessThanOrEqual(48);
  });
});

test('a name in a large zone that passes to another owner after the listing stays', async () => {
  const { ours, others, going, staying, zone } = zoneWith(60);
  const [, ...claims] = going.slice(-3);
  await withAws([...ours, ...others], { zone }, async (served) => {
    after(served, 'DescribeListeners', () => {
      for (const {
        ResourceRecords: { ResourceRecord: record },
      } of claims)
        record.Value = record.Value.replace('=prod,', '=new,');
    });
    await sweep(served.env, '--dns-owner=prod');
    expect(new Set(zone.sets)).toEqual(new Set([...staying, ...going.slice(-3)]));
  });
});

const crowd = make.times(6000, () => make.podInterface(neighbour, 'sg-of-the-neighbour'));

test('the check at the end of a sweep does not list a large account again', async () => {
  const ours = [...make.networkBalancer(prod, 'web'), make.podInterface(prod, 'sg-gone')];
  await withAws([...ours, ...crowd], {}, async (served) => {
    expect((await sweep(served.env)).report.outcome).toBe('clean');
    checkRemoved(served, ours, crowd);
    expect(served.calls.filter(({ bytes }) => bytes > 100_000)).toHaveLength(6);
  });
});

test.for([
  ['an interface', () => [make.podInterface(prod, 'sg-gone')]],
  ['a security group', () => [make.managedGroup(prod, 'late')]],
  ['a load balancer', () => make.networkBalancer(prod, 'late').slice(0, 1)],
])('that check finds %s that was made during the sweep', async ([, makeLate]) => {
  const [ours, late] = [make.networkBalancer(prod, 'web'), makeLate()];
  await withAws([...ours, ...late, ...crowd], {}, async (served) => {
    const { goneAt } = served.account;
    goneAt.set(late[0].id, 0);
    after(served, 'DeleteLoadBalancer', () => goneAt.delete(late[0].id));
    expect((await sweep(served.env)).report.items).toContainEqual(
      expect.objectContaining({ id: late[0].id, status: 'done' }),
    );
    checkRemoved(served, [...ours, ...late], crowd);
  });
});
