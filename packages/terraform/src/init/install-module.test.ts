import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { ROOT } from '../../../../test/support/parts.js';
import { installModule } from './install-module.js';
import { moduleSource } from './module-source.js';

const CURRENT = moduleSource();
const NEXT = { version: '0.10.0', files: { 'main.tf': '# next\n', 'checks.tf': '# next\n', 'new.tf': '# new\n' } };

let root;
const path = (name = '') => join(root, 'modules/unmoor', name);
const contents = () => Object.fromEntries(readdirSync(path()).map((name) => [name, readFileSync(path(name), 'utf8')]));
const change = (name, edit) => writeFileSync(path(name), edit(readFileSync(path(name), 'utf8')));
const withRecord = ({ files }) => ({ ...files, 'checksums.json': expect.any(String) });
const copyByHand = (from) => cpSync(join(ROOT, from), path(), { recursive: true });

beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'unmoor-init-'));
  return () => rmSync(root, { recursive: true });
});

test('writes the module, and then finds nothing to do', async () => {
  expect(await installModule(root)).toMatchObject({ outcome: 'written', path: path() });
  expect(contents()).toEqual(withRecord(CURRENT));
  expect(await installModule(root)).toMatchObject({ outcome: 'unchanged', notes: [] });
});

test.each([
  ['as it was', (text) => text],
  ['with CRLF', (text) => text.replace(/\r?\n/g, '\r\n')],
  ['with a byte-order mark and no last newline', (text) => `\ufeff${text.trim()}`],
])('upgrades a copy of 0.1.0 %s, and later its own files', async (_, saved) => {
  copyByHand('test/stored/v1/module');
  for (const source of [CURRENT, NEXT]) {
    for (const name of readdirSync(path())) change(name, saved);
    expect(await installModule(root, source)).toMatchObject({ outcome: 'upgraded' });
    expect(Object.keys(contents()).sort()).toEqual(Object.keys(withRecord(source)).sort());
    expect(contents()['main.tf']).toBe(source.files['main.tf']);
  }
});

test("takes over a copy of today's module", async () => {
  copyByHand('packages/terraform/module');
  expect(await installModule(root)).toMatchObject({ outcome: 'unchanged' });
  expect(await installModule(root, NEXT)).toMatchObject({ outcome: 'upgraded' });
});

test.each([
  ['a file that would be replaced', 'main.tf'],
  ['a file that would be removed', 'options.tf'],
  ["a user's file with the name of a new one", 'new.tf'],
])('changes nothing over an edit in %s', async (_, name) => {
  await installModule(root);
  writeFileSync(path(name), '# mine\n', { flag: 'a' });
  const before = contents();
  const { outcome, problems } = await installModule(root, NEXT);
  expect([outcome, problems[0]]).toEqual(['refused', `${name} is not as unmoor wrote it.`]);
  expect(contents()).toEqual(before);

  rmSync(path(name));
  expect(await installModule(root, NEXT)).toMatchObject({ outcome: 'upgraded' });
});

test('changes nothing over an edited copy of 0.1.0', async () => {
  copyByHand('test/stored/v1/module');
  change('variables.tf', (text) => text.replace('"keep"', '"delete"'));
  const before = contents();
  expect(await installModule(root)).toMatchObject({ outcome: 'refused' });
  expect(contents()).toEqual(before);
});

test("leaves the user's own files, and leaves checks.tf deleted", async () => {
  await installModule(root);
  writeFileSync(path('override.tf'), '# mine\n');
  rmSync(path('checks.tf'));
  expect((await installModule(root, NEXT)).notes).toEqual([expect.stringContaining('checks.tf was deleted')]);
  expect(Object.keys(contents())).toEqual(['checksums.json', 'main.tf', 'new.tf', 'override.tf']);
  expect(contents()['override.tf']).toBe('# mine\n');
});

test('finishes an upgrade that was cut off', async () => {
  await installModule(root);
  writeFileSync(path('main.tf'), NEXT.files['main.tf']);
  expect(await installModule(root, NEXT)).toMatchObject({ outcome: 'upgraded' });
  expect(contents()).toEqual(withRecord(NEXT));
});

test('does not downgrade', async () => {
  await installModule(root, NEXT);
  expect((await installModule(root)).problems).toEqual([expect.stringMatching(/0\.10\.0.*Upgrade unmoor/)]);
  expect(contents()).toEqual(withRecord(NEXT));
});

test.each(['<<<<<<< HEAD', '{"unmoor": "0.2.0", "files": {"../../main.tf": "0"}}'])(
  'names a record that it cannot use: %s',
  async (text) => {
    await installModule(root);
    change('checksums.json', () => text);
    await expect(installModule(root)).rejects.toThrow(/checksums\.json.*restore it or delete it/);
  },
);

test('says so if the directory is a file', async () => {
  writeFileSync(join(root, 'main.tf'), '');
  await expect(installModule(join(root, 'main.tf'))).rejects.toThrow(/cannot write the module/);
});
