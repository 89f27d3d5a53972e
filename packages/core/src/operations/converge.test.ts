import { expect, test } from 'vitest';
import { balancer, made, resource, scene } from '../../test/scene.js';
import { MEMORY_KINDS } from '../testing/memory-kinds.js';

test.for([9, 15, 23, 44, 46, 59, 80])(
  'interfaces that linger for %i s are waited for, and little longer',
  async (seconds) => {
    const resources = Array.from({ length: 40 }, (_, index) => balancer(`web-${index}`));
    const { sweep, left, elapsed } = scene(resources, { lingerMs: seconds * 1000 });
    await sweep();
    expect(left()).toEqual([]);
    // The clock is virtual, and calls take no time.
    expect(elapsed() - seconds * 1000).toBeLessThanOrEqual(1000);
  },
);

test("what is undecided in the cluster's network still counts once the cluster's own resources have gone", async () => {
  const { sweep, left } = scene([balancer('a'), made('security-group', 'nameless', { cluster: '' })]);
  expect([(await sweep()).outcome, left()]).toEqual(['incomplete', ['nameless']]);
});

test("a --keep that is only a namespace's name is refused, even if another cluster has that name", async () => {
  const { sweep, left } = scene([balancer('a'), made('volume', 'other', { cluster: 'web' })]);
  await expect(sweep({ keep: ['web'] })).rejects.toThrow('would keep nothing');
  expect(left()).toContain('lb-a');
});

test('a run is not plainly clean if the managed cluster lies outside --network, and nothing of it inside', async () => {
  const kinds = [...MEMORY_KINDS, { name: 'plane', label: 'managed cluster', controlPlane: true, permanent: true }];
  const plane = resource('plane', 'plane', { tags: { cluster: 'prod' }, network: 'real' });
  const { sweep, left } = scene([plane, balancer('a', { network: 'real' })], { kinds });
  const { notes } = await sweep({ network: 'net' });
  expect(notes).toContainEqual({
    code: 'caveat',
    message: expect.stringContaining('in network real, not in --network net'),
  });
  expect(left()).toContain('lb-a');
});
