import { plan } from '@unmoor/library';
import { expect, test } from 'vitest';
import { fleetAccount, planByTag, prunePlan } from '../../../../test/support/fleet-reports.js';
import { questionAbout } from './prompt.js';

const inTwoRegions = async () => {
  const report = await prunePlan();
  return { ...report, scope: undefined, scopes: [report.scope, { ...report.scope, region: 'far' }] };
};

test.each([
  ['Go ahead with 3 deletions in memory account test?', () => plan({ provider: fleetAccount(), cluster: 'ci-a' })],
  ['Go ahead with 6 deletions for 2 clusters in memory account test?', planByTag],
  ['Go ahead with 6 deletions for 2 clusters in memory account test?', inTwoRegions],
  [
    'Data will be lost: 2 items, 505 GiB. Go ahead with 8 deletions for 2 clusters in memory account test?',
    () => prunePlan({ data: 'force' }),
  ],
])('the question can be: %s', async (question, make) => {
  expect(questionAbout(await make())).toBe(question);
});
