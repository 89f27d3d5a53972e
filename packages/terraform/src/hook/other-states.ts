import { existsSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import type { Cloud, Context } from '@unmoor/core';
import { capture } from '../command/capture.js';
import { withoutArguments, type Variables } from '../command/parse.js';
import { managedIds } from '../state/managed-ids.js';
import { readManagedIds } from '../state/read.js';
import { fromEither } from './pull-state.js';
import type { TerraformRun } from './terraform-run.js';

/** Terragrunt runs Terraform in a copy below the unit, and people write paths from the unit. */
export function placeOfState(path: string): string {
  return resolve(process.cwd().split(`${sep}.terragrunt-cache${sep}`)[0] ?? '', path);
}

/** The IDs that other states manage. Each is a file, or the directory of a root module or of a Terragrunt unit. */
export async function readOtherStates(
  paths: readonly string[],
  run: TerraformRun | undefined,
  variables: Variables,
  clouds: readonly Cloud[],
  { signal }: Context,
): Promise<string[]> {
  // Another stack's data directory is never this one's.
  const { TF_DATA_DIR: own = '' } = variables;
  const env = { ...withoutArguments(variables), ...(isAbsolute(own) && { TF_DATA_DIR: undefined }) };
  const chosen = join(own || '.terraform', 'environment');
  const workspace = existsSync(chosen) ? readFileSync(chosen, 'utf8').trim() : 'default';

  async function read(path: string): Promise<Iterable<string>> {
    const cwd = placeOfState(path);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return readManagedIds([cwd], clouds, { signal });
    const program = existsSync(join(cwd, 'terragrunt.hcl')) ? 'terragrunt' : run?.process.executable;
    const ask = (words: readonly string[], source: string, more: Variables = {}): Promise<string> => {
      const call = (name: string): Promise<string> =>
        capture({ argv: [name, ...words], env: { ...env, ...more }, cwd }, source, signal);
      return program === undefined ? fromEither(call) : call(program);
    };
    const source = `the state of ${path}`;
    const selected = await ask(['state', 'pull'], source);
    // A fresh checkout has `default` selected there, whichever workspace is being destroyed here.
    const listing = [...(program === 'terragrunt' ? ['run', '--'] : []), 'workspace', 'list'];
    const workspaces = workspace === 'default' ? [] : (await ask(listing, `the workspaces of ${path}`)).split(/[\s*]+/);
    if (!workspaces.includes(workspace)) return managedIds(selected, `${source} in its selected workspace`, clouds);
    const same = `${source} in workspace ${workspace}`;
    const ids = managedIds(await ask(['state', 'pull'], same, { TF_WORKSPACE: workspace }), same, clouds);
    return selected.trim() === '' ? ids : [...ids, ...managedIds(selected, source, clouds)];
  }

  const ids: string[][] = [];
  // One at a time, so that only one state is in memory.
  for (const path of paths) ids.push([...(await read(path))]);
  return ids.flat();
}
