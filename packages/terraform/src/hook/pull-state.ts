import { createReadStream } from 'node:fs';
import { isAbsolute } from 'node:path';
import { readText, UsageError, type Context } from '@unmoor/core';
import { capture, withInputs } from '../command/capture.js';
import { lastFlag, withoutArguments, type Variables } from '../command/parse.js';
import { MAX_STATE_BYTES } from '../state/read.js';
import type { TerraformRun } from './terraform-run.js';

const ATTEMPTS = 4;
const PAUSE_MS = 300;
const PULLED = 'the output of "terraform state pull"';

/**
 * Reads the state of the running Terraform with `parse`. Without `run`, where processes cannot be seen, it asks
 * whichever of `terraform` and `tofu` answers.
 */
export async function pullState<Result>(
  run: TerraformRun | undefined,
  variables: Variables,
  parse: (state: string, source: string) => Result,
  { clock, signal }: Context,
): Promise<Result> {
  const env = withoutArguments(variables);
  const ask = (program: string): Promise<string> =>
    capture(
      { ...withInputs([program, 'state', 'pull'], run?.flags ?? []), env, cwd: run?.process.directory },
      PULLED,
      signal,
    );
  const read = async (): Promise<Result> => {
    const file = run && lastFlag(run.flags, 'state')?.value;
    if (!file) return parse(await (run ? ask(run.process.executable) : fromEither(ask)), PULLED);
    // Not joined as paths: the directory is a link, and `..` must be taken from where it leads.
    const path = isAbsolute(file) ? file : `${run.process.directory ?? '.'}/${file}`;
    const source = `state file ${file}`;
    return parse(await readText(createReadStream(path), source, MAX_STATE_BYTES), source);
  };
  for (let attempt = 1; ; attempt++) {
    try {
      return await read();
    } catch (error) {
      // Terraform rewrites a local state in place after each deletion, so a read can catch half of it.
      if (attempt === ATTEMPTS || !(error instanceof UsageError)) throw error;
      await clock.sleep(PAUSE_MS * attempt, signal);
    }
  }
}

export function fromEither(ask: (program: string) => Promise<string>): Promise<string> {
  return ask('terraform').catch((error: unknown) =>
    ask('tofu').catch(() => {
      throw error;
    }),
  );
}
