import { expect, it } from 'vitest';
import { unappliedLimits } from './unapplied.js';

const PLACE = { cluster: 'prod', network: 'vpc-1' };
const hook = (flags) => ({ module: 'module.unmoor', stage: 'sweep', flags: { ...PLACE, ...flags } });
const limits = (applied, configured) => unappliedLimits(applied.map(hook), { sweep: { ...PLACE, ...configured } });

it.each([
  ['data', 'force', 'delete'],
  ['keep', [], ['vol-1']],
  ['skip', undefined, ['dns-record']],
  ['other-state', [], ['../network']],
  ['adopt', ['eni-1'], []],
  ['also-drain', ['Bucket.s3.services.k8s.aws'], []],
  ['stages', undefined, ['drain']],
  ['strict', false, true],
  ['disable-protection', true, false],
  ['max-deletions', null, 5],
])('%s takes more as %j than as %j, and not the other way round', (flag, wider, narrower) => {
  expect(limits([{ [flag]: wider }], { [flag]: narrower })).toEqual([flag]);
  if (wider !== undefined) expect(limits([{ [flag]: narrower }], { [flag]: wider })).toEqual([]);
});

it("ignores another cluster's hook", () => {
  expect(limits([{ cluster: 'prod-2', data: 'force' }], { data: 'keep' })).toEqual([]);
});
