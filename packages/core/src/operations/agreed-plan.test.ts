import { expect, test } from 'vitest';
import { balancer, made, scene, service, verdictsOf } from '../../test/scene.js';

const KEPT = ['eni-a', 'lb-a', 'sg-a'];
const without = (id) => (plan) => ({ ...plan, items: plan.items.filter((item) => item.id !== id) });
const setToKeep = (plan) => ({
  ...plan,
  items: plan.items.map((item) => (item.id === 'lb-a' ? { ...item, action: 'keep' } : item)),
});

test.for([
  ['dropped', {}, without('lb-a')],
  ['set to keep', {}, setToKeep],
  ['set to keep in a plan of 0.1.0', {}, (plan) => setToKeep({ ...plan, planned: undefined })],
  ['vetoed only while planning', { veto: ({ id }) => id === 'lb-a' }, (plan) => plan],
])('an item that is %s stays with what it uses, and the run is clean', async ([, planning, edit]) => {
  const { plan, apply, left } = scene([balancer('a'), balancer('b')]);
  const report = await apply(edit(await plan({}, planning)));
  expect([report.outcome, left()]).toEqual(['clean', KEPT]);
});

test('an object that is dropped from a teardown keeps its resources, and the run is clean', async () => {
  const { planTeardown, apply, left } = scene([balancer('a'), balancer('b')], {
    objects: [service('a'), service('b')],
  });
  const report = await apply(without('Service/web/a')(await planTeardown()));
  expect([report.outcome, left()]).toEqual(['clean', KEPT]);
});

test('what is new since the plan is still news', async () => {
  const { plan, apply, provider } = scene([balancer('a'), balancer('b')]);
  const saved = without('lb-a')(await plan());
  provider.put(made('security-group', 'late'));
  const report = await apply(saved);
  expect([report.outcome, verdictsOf(report)]).toMatchObject(['incomplete', { 'lb-a': 'vetoed', late: 'unplanned' }]);
});
