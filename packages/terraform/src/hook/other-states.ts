import { existsSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import type { Cloud, Context } from '@unmoor/core';
import { capture } from '../command/capture.js';
import { withoutArguments, type Variables } from '../command/parse.js';
import { managedIds } from '../state/managed-ids.js';
import { readManagedIds } from '../state/read.js';
import { fromEither } from './pull-state.js';
import type { TerraformRun } from './terraform-run.js';

/** The IDs that other states manage. Each is a file, or the directory of a root module or of a Terragrunt unit. */
export async function readOtherStates(
  paths: readonly string[],
  run: TerraformRun | undefined,
  variables: Variables,
  clouds: readonly Cloud[],
  { signal }: Context,
): Promise<string[]> {
  // Terragrunt runs Terraform in a copy below the unit, and people write paths from the unit.
  const [root = ''] = process.cwd().split(`${sep}.terragrunt-cache${sep}`);
  // Another stack's data directory is never this one's.
  const { TF_DATA_DIR: own = '' } = variables;
  const env = { ...withoutArguments(variables), ...(isAbsolute(own) && { TF_DATA_DIR: undefined }) };

  async function read(path: string): Promise<Iterable<string>> {
    const cwd = resolve(root, path);
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) return readManagedIds([cwd], clouds, { signal });
    const source = `the state of ${path}`;
    const ask = (program: string): Promise<string> =>
      capture({ argv: [program, 'state', 'pull'], env, cwd }, source, signal);
    const program = existsSync(join(cwd, 'terragrunt.hcl')) ? 'terragrunt' : run?.process.executable;
    return managedIds(await (program === undefined ? fromEither(ask) : ask(program)), source, clouds);
  }

  const ids: string[][] = [];
  // One at a time, so that only one state is in memory.
  for (const path of paths) ids.push([...(await read(path))]);
  return ids.flat();
}
