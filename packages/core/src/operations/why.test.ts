import { expect, test } from 'vitest';
import { balancer, failing, made, node, resource, scene } from '../../test/scene.js';
import { UsageError } from '../errors.js';
import { MEMORY_KINDS } from '../testing/memory-kinds.js';
import { why } from './why.js';

const shape = ({ id, heldBy }) => (heldBy.length > 0 ? { [id]: heldBy.map(shape) } : id);

test('leads from a subnet through the interface to the balancer, its Service and its cluster', async () => {
  const world = scene([balancer('a')]);
  const [tree] = (await why(['subnet'], world)).holders;
  expect(shape(tree)).toEqual({ subnet: [{ 'eni-a': ['lb-a'] }] });
  expect(tree.heldBy[0].heldBy[0]).toMatchObject({
    cluster: 'prod',
    clusterAlive: false,
    removable: true,
    owners: [{ name: 'a' }],
  });
  expect(world.provider.calls.every(({ action }) => action === 'list')).toBe(true);
});

test('shows the parts of a balancer once', async () => {
  const [tree] = (await why(['net'], scene([balancer('a'), made('security-group', 'sg-a', { uses: ['net'] })])))
    .holders;
  expect(shape(tree)).toEqual({
    net: [{ subnet: [{ 'eni-a': ['lb-a'] }] }, { 'sg-a': ['lb-a'] }],
  });
});

test('names a foreign holder with its remedy, and says when a cluster is alive', async () => {
  const evidence = [{ type: 'foreign', detail: 'an RDS database', remedy: 'delete the database' }];
  const world = scene([
    resource('interface', 'db', { uses: ['subnet'], evidence }),
    made('interface', 'leak', { uses: ['subnet'] }),
    node('n'),
  ]);
  expect((await why(['subnet'], world)).holders[0].heldBy).toMatchObject([
    { id: 'db', what: 'an RDS database', remedy: 'if its owner agrees, delete the database', removable: false },
    { id: 'leak', clusterAlive: true, removable: true },
  ]);
});

test('ends on groups that hold each other', async () => {
  const world = scene([made('security-group', 'x', { uses: ['y'] }), made('security-group', 'y', { uses: ['x'] })]);
  expect(shape((await why(['x'], world)).holders[0])).toEqual({ x: ['y'] });
});

test('says that nothing holds it only if everything was read', async () => {
  expect((await why(['subnet'], scene([]))).outcome).toBe('clean');
  const blind = scene([], { onCall: failing({ kind: 'interface' }) });
  expect((await why(['subnet'], blind)).outcome).toBe('incomplete');
});

test('an unknown ID is a note beside a known one, and an error alone', async () => {
  expect((await why(['subnet', 'nope'], scene([]))).notes).toEqual([{ message: 'there is no nope in test, local' }]);
  await expect(why(['nope'], scene([]))).rejects.toBeInstanceOf(UsageError);
});

test('needs no permission to list data, which holds no network', async () => {
  const world = scene([], { onCall: failing({ kind: 'volume' }) });
  expect((await why(['subnet'], world)).outcome).toBe('clean');
});

test('does not advise deleting what is marked', async () => {
  const kinds = MEMORY_KINDS.map((kind) => ({ ...kind, remedy: () => 'delete it' }));
  const world = scene([made('interface', 'kept', { uses: ['subnet'], tags: { 'unmoor/keep': '' } })], { kinds });
  expect((await why(['subnet'], world)).holders[0].heldBy[0].remedy).toBe(
    'it is meant to stay (marked unmoor/keep); ask its owner',
  );
});
