import { expect, test } from 'vitest';
import { fleetAccount } from '../../../test/support/fleet-reports.js';
import { madeFor } from '../../../test/support/memory-account.js';
import { faultsAgainst } from '../../../test/support/schemas.js';
import { plan, scan } from './index.js';

const FACTS = {
  ...{ cluster: 'ci-b', owners: [{ kind: 'PersistentVolumeClaim', namespace: 'shop', name: 'db' }] },
  ...{ data: true, sizeGiB: 500, monthlyCost: 50, tags: { env: 'ci' } },
};
const CREATED_AT = '2020-03-01T12:00:00.000Z';

const planWith = (more, options) => plan({ provider: fleetAccount(more), cluster: 'ci-b', data: 'force', ...options });
const itemIn = ({ items }, id) => items.find((item) => item.id === id);

test("a plan's and a scan's items carry their cluster, owners, tags, age, size and cost", async () => {
  const [planned, scanned] = [await planWith([]), await scan({ provider: fleetAccount() })];
  expect(itemIn(planned, 'vol-db')).toMatchObject({ ...FACTS, createdAt: CREATED_AT });
  expect(itemIn(planned, 'eni-b')).toMatchObject({ cluster: 'ci-b', data: false });
  expect(itemIn(scanned, 'vol-db')).toMatchObject({ ...FACTS, createdAt: CREATED_AT, region: 'local' });
  expect([...faultsAgainst('report', planned), ...faultsAgainst('scan', scanned)]).toEqual([]);
});

test('a veto sees the same, and the tags that a report hides', async () => {
  const seen = new Map();
  const secret = { id: 'sg-x', kind: 'security-group', tags: { ...madeFor(undefined, 'ci-b'), password: 'hunter2' } };
  const veto = (resource) => seen.set(resource.id, resource) && resource.monthlyCost > 20;
  const report = await planWith([secret], { veto });
  expect(seen.get('vol-db')).toMatchObject({ ...FACTS, createdAt: Date.parse(CREATED_AT), region: 'local' });
  expect(itemIn(report, 'vol-db').cause).toBe('vetoed');
  expect(seen.get('sg-x').tags.password).toBe('hunter2');
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test("an alias stands for the cluster's name", async () => {
  expect(itemIn(await planWith([], { aliases: ['ci-a'] }), 'lb-a').cluster).toBe('ci-b');
});

test("a machine's own disk is not data", async () => {
  const machine = { id: 'i-1', kind: 'machine', tags: madeFor(undefined, 'ci-b'), machine: { running: true } };
  const report = await planWith([machine, { id: 'vol-root', kind: 'volume', tags: {}, partOf: 'i-1' }]);
  expect(itemIn(report, 'vol-root')).toMatchObject({ action: 'delete', data: false });
});

test('a size or a time that is not a number is left out, so that the plan can be read again', async () => {
  const odd = { id: 'vol-odd', kind: 'volume', tags: madeFor(undefined, 'ci-b'), sizeGiB: NaN, createdAt: NaN };
  const report = await planWith([odd]);
  expect(itemIn(report, 'vol-odd')).not.toHaveProperty('sizeGiB');
  expect(faultsAgainst('report', report)).toEqual([]);
});

test('one command decides at most 50 items, so that a report grows with its items and not their square', async () => {
  const tags = { 'made-by': 'the controller', owner: 'Service/shop/old' };
  const nameless = Array.from({ length: 120 }, (_, n) => ({
    id: `sg-${n}`,
    kind: 'security-group',
    network: 'net-1',
    tags,
  }));
  const undecided = (await planWith(nameless)).items.filter((item) => item.undecided);
  expect(new Set(undecided.map(({ command }) => command)).size).toBe(3);
  expect(undecided.filter(({ id, command }) => `${command} `.includes(`--adopt ${id} `))).toHaveLength(120);
});
