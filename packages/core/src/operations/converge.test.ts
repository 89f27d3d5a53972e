import { expect, test } from 'vitest';
import { balancer, made, scene } from '../../test/scene.js';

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
