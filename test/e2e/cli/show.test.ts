import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { prunePlan } from '../../support/fleet-reports.js';
import { ROOT, useSandbox } from '../../support/index.js';

// The sandbox has no login to any cloud.
const sandbox = useSandbox();
const stored = (name) => join(ROOT, 'test/stored/v1/aws', `${name}.json`);
const { balancer } = JSON.parse(readFileSync(stored('ids'), 'utf8'));

test('prints what 0.1.0 saved, with its age, and writes a page of it', async () => {
  const { exitCode, stdout, stderr } = await sandbox.unmoor(['show', stored('plan'), '--html', 'plan.html']);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  expect(stdout).toMatch(new RegExp(`^Made .*\\(2026-12-29 [^]*delete +classic-load-balancer +${balancer}`, 'm'));
  expect(readFileSync(sandbox.path('plan.html'), 'utf8')).toContain(balancer);
});

test('reads stdin, and exits 0 whatever the outcome in the file', async () => {
  const report = { ...(await prunePlan()), outcome: 'incomplete', problems: [{ message: 'a listing failed' }] };
  const input = JSON.stringify(report);
  const json = await sandbox.unmoor(['show', '-', '--json'], { input });
  expect([json.exitCode, JSON.parse(json.stdout)]).toEqual([0, report]);
  const markdown = await sandbox.unmoor(['show', '-', '--markdown'], { input });
  expect(markdown.stdout).toMatch(/^## unmoor: Prune[^]*Made [^]*\| ci-b \| dead/);
});

test('does not write over the file that it shows', async () => {
  const saved = readFileSync(stored('scan'), 'utf8');
  sandbox.write('scan.json', saved);
  const { exitCode, stderr } = await sandbox.unmoor(['show', 'scan.json', '--html', './scan.json']);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('already uses that file')]);
  expect(readFileSync(sandbox.path('scan.json'), 'utf8')).toBe(saved);
});
