import { describe, expect, test } from 'vitest';
import {
  balancer,
  claim,
  itemOf,
  made,
  MINUTE,
  node,
  nodeObject,
  NOW,
  resource,
  scene,
  service,
} from '../../test/scene.js';
import { BY_TAG, having, sendingTo, TAGGED, teardownPlan } from '../../test/verdicts.js';

const live = (resources, objects, options) =>
  scene([node('n'), ...resources], { objects: [nodeObject('n'), ...objects], ...options });
const balancersIn = (world) => world.left().filter((id) => id.startsWith('lb-'));

describe('--keep', () => {
  const other = balancer('b', { tags: { owner: 'Service/shop/b' } });
  const spellings = [
    ...['lb-a,lb-none', 'lb-none lb-a', 'LB-A', 'team=pay', 'Namespace/web', 'ns/web', 'web/a'],
    ...['service/web/a', 'svc/web/a', 'services/web/a', 'Service/web/*', '*/web/?', 'services.v1/web/a', 'a.example.'],
  ];

  test.each(spellings)('%s keeps the balancer, in a sweep and in a teardown', async (value) => {
    const resources = [balancer('a', { tags: { team: 'pay' } }), other];
    const [dead, running] = [scene(resources), live(resources, [service('a')], { healthy: true })];
    await dead.sweep({ keep: [value] });
    await running.teardown({ keep: [value] });
    expect([balancersIn(dead), balancersIn(running)]).toEqual([['lb-a'], ['lb-a']]);
  });

  test.each(['web', 'a', 'Service/a', 'Deployment/web/a', 'Srvice/web/*', 'prod', 'arn:x:group/sg-a', 'sg-a;sg-b'])(
    '%s nearly names something, and is refused',
    async (value) => {
      const world = scene([balancer('a')]);
      await expect(world.sweep({ keep: [value] })).rejects.toThrow('would keep nothing');
      expect(world.changes()).toEqual([]);
    },
  );

  test.each(['lb-gone', 'Service/web/gone', 'Namespace/gone'])(
    '%s may be gone already, and is a note',
    async (value) => {
      const { outcome, notes } = await scene([balancer('a')]).sweep({ keep: [value] });
      expect([outcome, notes]).toEqual(['clean', [{ message: `--keep ${value} matches nothing here` }]]);
    },
  );

  test("takes an ID in another of the cloud's forms", async () => {
    const world = scene([balancer('a'), other]);
    world.provider.normaliseId = (id) => id.replace('urn:', '');
    await world.sweep({ keep: ['urn:lb-a'] });
    expect(balancersIn(world)).toEqual(['lb-a']);
  });

  test.each([
    ['a DNS record by its host name', made('address', 'x', { name: 'app.example.com A' }), 'app.example.com'],
    ...['pv/pvc-1-2', 'pvc-1-2'].map((value) => [
      `a dead cluster's volume as ${value}`,
      made('volume', 'x', having('owner', { owner: { kind: 'PersistentVolumeClaim', uid: '1-2' } })),
      value,
    ]),
  ])('keeps %s', async (_, kept, value) => {
    const world = scene([kept, made('volume', 'other', { name: 'app.example.com.au A' })]);
    await world.sweep({ keep: [value], data: 'force' });
    expect(world.left()).toEqual(['x']);
  });

  test('refuses a part of an ID', async () => {
    const world = scene([made('load-balancer', 'urn:balancer/net/web/1')]);
    await expect(world.sweep({ keep: ['net/web/1'] })).rejects.toThrow('would keep nothing');
  });

  test('spares a whole cluster in a sweep by tag', async () => {
    const world = scene([balancer('a', { ...TAGGED, cluster: 'debug' }), balancer('b', TAGGED)]);
    await world.sweep({ ...BY_TAG, keep: ['debug'] });
    expect(balancersIn(world)).toEqual(['lb-a']);
  });
});

describe('--min-age', () => {
  const resources = [balancer('a', { ...TAGGED, createdAt: NOW - MINUTE }), balancer('b', TAGGED)];

  test.each([
    ['a sweep of a dead cluster', () => scene(resources), {}],
    ['a sweep by tag', () => scene(resources), BY_TAG],
    ['a teardown', () => live(resources, [service('a')], { healthy: true }), { operation: 'teardown' }],
  ])('holds in %s, when it is given', async (_, makeWorld, request) => {
    const [given, not] = [makeWorld(), makeWorld()];
    await given.sweep({ ...request, minAgeMs: 5 * MINUTE });
    await not.sweep(request);
    expect([balancersIn(given), balancersIn(not)]).toEqual([['lb-a'], []]);
  });
});

describe('a namespace that the API server does not show', () => {
  const resources = (health) => [balancer('a', sendingTo('n', health)), balancer('b')];

  test.each([
    ['healthy', ['default'], ['lb-a', 'lb-b'], 'incomplete'],
    ['unhealthy', ['default'], [], 'clean'],
    ['healthy', ['web'], [], 'clean'],
  ])('with a %s target and the namespaces %o, %o stay', async (health, namespaces, left, outcome) => {
    const world = live(resources(health), [], { namespaces });
    expect([(await world.sweep()).outcome, balancersIn(world)]).toEqual([outcome, left]);
  });
});

test('an object that no longer asks for a balancer does not hold it, unless it is marked or points at it', async () => {
  const idle = (name, fields) => service(name, { idle: true, drain: undefined, ...fields });
  const world = live(
    ['a', 'b', 'c', 'd'].map((name) => balancer(name)),
    [idle('a', { handles: [] }), idle('b', { handles: [], keptBy: 'it' }), service('c'), idle('d')],
  );
  await world.sweep();
  expect(balancersIn(world)).toEqual(['lb-b', 'lb-c', 'lb-d']);
});

test('a sweep of a live cluster takes back a stamp that permits what the cluster no longer does', async () => {
  const stamped = (id) => made('volume', id, { tags: { 'unmoor/reclaim': 'Delete' } });
  const world = live([stamped('vol-a'), stamped('vol-b')], [claim('a', { reclaim: 'Retain' }), claim('b')]);
  await world.sweep();
  expect(['vol-a', 'vol-b'].map((id) => world.get(id).tags['unmoor/reclaim'])).toEqual(['Retain', 'Delete']);
});

describe('deleting an object deletes more', () => {
  const revokedWith = (...names) => ({
    evidence: names.map((name) => ({ type: 'revoked', object: { kind: 'Service', namespace: 'web', name } })),
  });
  const causeOfA = async (resources, objects) => {
    const { action, cause } = itemOf(await teardownPlan([balancer('a'), ...resources], objects), 'Service/web/a');
    return cause ?? action;
  };
  const rule = (fields) => resource('security-group', 'rule', fields);
  const owned = { kind: 'Bucket', namespace: 'web', name: 'logs', uid: 'bucket' };

  test.each([
    ['that a marked Service needs', [rule(revokedWith('a', 'b'))], { keptBy: 'it' }, 'marked'],
    ['that only drained Services need', [rule(revokedWith('a', 'b'))], {}, 'delete'],
    ['that is marked', [rule({ ...revokedWith('a'), tags: { 'unmoor/keep': '' } })], {}, 'marked'],
    ["that another's balancer needs", [rule({ ...revokedWith('a'), usedBy: ['lb-neighbour'] })], {}, 'shared'],
  ])('a rule %s', async (_, resources, second, cause) => {
    expect(await causeOfA(resources, [service('a'), service('b', second)])).toBe(cause);
  });

  test.each([
    ['a marked dependent', { ...owned, keptBy: 'it' }, 'marked'],
    ['a dependent that may be a bucket', { ...owned, mustStay: 'may stand for a bucket' }, 'blocked'],
    ['a retained claim', claim('data')[0], 'blocked'],
    ['a plain dependent', owned, 'delete'],
  ])('%s', async (_, dependent, cause) => {
    const objects = [service('a', { dependents: [dependent] }), claim('data', { reclaim: 'Retain' })];
    expect(await causeOfA([], objects)).toBe(cause);
  });
});

describe('an object that names what no listing shows', () => {
  const world = (type) =>
    live([made('volume', 'v', having('marked'))], [service('a')], {
      locate: ({ kind }) => (kind === 'Service' ? { type, detail: 'its status names a load balancer' } : undefined),
    });

  test('refuses the run if that is in another region, even under --trust-context', async () => {
    const it = world('elsewhere');
    expect([(await it.teardown({ trustContext: true })).outcome, it.changes()]).toEqual(['refused', []]);
  });

  test('is undecided, and keeps its finalizer, while parts of that remain', async () => {
    const it = world('unseen');
    const report = await it.teardown();
    expect([report.outcome, itemOf(report, 'Service/web/a').undecided]).toEqual(['incomplete', true]);
    expect(it.cluster.objects).toContainEqual(service('a'));
  });
});
