import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext } from '@unmoor/core';
import { expect, it, onTestFinished } from 'vitest';
import { managedIds } from '../state/managed-ids.js';
import { pullState } from './pull-state.js';
import { findTerraformRun } from './terraform-run.js';

const STATE = JSON.stringify({
  version: 4,
  resources: [{ mode: 'managed', type: 'aws_lb', instances: [{ attributes: { id: 'lb' } }] }],
});

/** Pulls from a directory that has these files, with a `terraform` above the hook if `args` are given. */
async function pull(files, args = undefined) {
  const directory = await mkdtemp(join(tmpdir(), 'unmoor-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  for (const [name, text] of Object.entries(files)) await writeFile(join(directory, name), text, { mode: 0o755 });
  const ancestor = { program: 'terraform', args, exact: true, executable: join(directory, 'terraform'), directory };
  const run = findTerraformRun(args ? [ancestor] : [], {});
  const context = createContext({ clock: { now: Date.now, sleep: () => Promise.resolve() } });
  return [...(await pullState(run, { PATH: directory }, (state, source) => managedIds(state, source, []), context))];
}

it('tries again after catching the state half written', async () => {
  const terraform = `#!/bin/sh\n[ -e seen ] && echo '${STATE}' || { : >seen; echo '${STATE.slice(0, 30)}'; }`;
  expect(await pull({ terraform }, ['destroy'])).toEqual(['lb']);
});

it.each([
  ['needs them', `[ "$*" = 'state pull -var a=b -var-file=f' ]`],
  ['rejects them', `{ [ $# = 2 ] || { echo 'Error: flag provided but not defined: -var' >&2; exit 1; }; }`],
])("pulls from a Terraform that, given the destroy's variables, %s", async (_, condition) => {
  const terraform = `#!/bin/sh\n${condition} && echo '${STATE}'`;
  expect(await pull({ terraform }, ['destroy', '-var', 'a=b', '-lock=false', '-var-file=f'])).toEqual(['lb']);
});

it('reads the file that -state names', async () => {
  expect(await pull({ other: STATE }, ['destroy', '-state=other'])).toEqual(['lb']);
});

it('asks tofu where no process can be seen and there is no terraform', async () => {
  expect(await pull({ tofu: `#!/bin/sh\necho '${STATE}'` })).toEqual(['lb']);
});

it.each([
  ['prints nothing', '', /is empty$/],
  ['fails', 'echo "Error: no access" >&2; echo hunter2 >&2; exit 1', /: no access$/],
])('is an error, not an empty veto, where the pull %s', async (_, script, message) => {
  await expect(pull({ terraform: `#!/bin/sh\n${script}` }, ['destroy'])).rejects.toThrow(message);
});
