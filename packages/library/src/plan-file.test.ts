import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { prunePlan } from '../../../test/support/fleet-reports.js';
import { memoryAccount } from '../../../test/support/memory-account.js';
import { doctor, plan, readPlan, scan, UsageError } from './index.js';

const saved = await plan({ provider: memoryAccount(), cluster: 'prod', keep: ['käse'] });
const text = JSON.stringify(saved, null, 2);
const read = (content) => readPlan(Readable.from([Buffer.from(content)]));

test.each([
  ['as it was saved', text],
  ['with a byte-order mark', `\ufeff${text}`],
  ['with CRLF', text.replaceAll('\n', '\r\n')],
  ['as UTF-16 from PowerShell', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  [
    'with a Latin-1 byte in a field that is not read',
    Buffer.from(JSON.stringify({ ...saved, later: 'é' }).replaceAll('ä', '\\u00e4'), 'latin1'),
  ],
  ['with a field that a later release added', JSON.stringify({ ...saved, later: true })],
])('reads a plan %s', async (_, content) => {
  expect(await read(content)).toEqual(saved);
});

test.each([
  ['empty', '', 'is empty'],
  ['truncated', text.slice(0, 200), 'is truncated'],
  ['a text report', 'Sweep of cluster prod\n', 'is not valid JSON'],
  ["Terraform's binary plan", Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0xfe, 0x80]), 'is not text'],
  ["Terraform's state", '{"version": 4, "resources": []}', "is not one of unmoor's"],
  ['from a later version', JSON.stringify({ ...saved, version: 2 }), 'newer than this unmoor'],
  ['asking for an unknown safeguard', JSON.stringify({ ...saved, request: { ...saved.request, spare: 1 } }), 'spare'],
  ['with an unknown action', text.replace('"delete"', '"purge"'), 'action'],
  ['a scan without its clusters', JSON.stringify({ ...saved, scopes: [], clusters: 1 }), 'clusters'],
  ['made of millions of values', `[${'{},'.repeat(2_000_000)}{}]`, 'limit of 3 million JSON values'],
  ['holding a huge map', JSON.stringify({ ...saved, login: { ...Array(1001).fill(1) } }), 'limit of 1000 keys'],
  ['nested too deeply', '['.repeat(201), 'limit of 200 levels'],
])('refuses one that is %s', async (_, content, cause) => {
  const error = await read(content).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toContain(cause);
});

test.each([
  ['scan', () => scan({ provider: memoryAccount() })],
  ['doctor', () => doctor({ provider: memoryAccount() })],
  ['prune', prunePlan],
  ['a prune that was applied', async () => ({ ...(await prunePlan()), command: 'apply' })],
])('keeps all the fields of %s', async (_, make) => {
  const report = await make();
  expect(await read(JSON.stringify(report))).toEqual(report);
});

const many = (value) => Array(2000).fill(value);

test.each([
  ['items.0.id', { items: Array(200_000).fill({}) }],
  ['items.0.id', { items: many({ ...saved.items[0], id: '' }) }],
  ['items.0.createdAt', { items: many({ ...saved.items[0], createdAt: 'today' }) }],
  ['items.0.owners.0.kind', { items: many({ ...saved.items[0], owners: [{}, {}] }) }],
  ['request.keep.0', { request: { ...saved.request, keep: many('') } }],
])('stops at the first of thousands of faults, in %s', async (place, fields) => {
  const error = await read(JSON.stringify({ ...saved, ...fields })).catch((thrown) => thrown);
  expect(error.message).toContain(place);
  expect(error.cause.issues.length).toBeLessThan(10);
});

test('reads a plan of 30,000 items', async () => {
  const items = Array.from({ length: 30_000 }, (_, index) => ({ ...saved.items[0], id: `lb-${index}` }));
  expect((await read(JSON.stringify({ ...saved, items }, null, 2))).items).toHaveLength(30_000);
});

test('stops reading at the size limit', async () => {
  const mebibyte = Buffer.alloc(1024 * 1024, ' ');
  const endless = (async function* () {
    for (;;) yield mebibyte;
  })();
  await expect(readPlan(endless)).rejects.toThrow('larger than the limit of 64 MiB');
});
