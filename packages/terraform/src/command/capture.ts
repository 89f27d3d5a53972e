import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { messageOf, readText, UsageError } from '@unmoor/core';
import { MAX_STATE_BYTES } from '../state/read.js';
import type { Flag, Variables } from './parse.js';

/** A program to run, without a shell. */
export interface Invocation {
  readonly argv: readonly string[];
  /** Its whole environment. */
  readonly env: Variables;
}

/** A Terraform command that only reads. */
export interface Reading extends Invocation {
  readonly cwd?: string | undefined;
  /** The same without `-var` and `-var-file`, which only newer releases take, and need, on such a command. */
  readonly withoutInputs?: readonly string[];
}

class UnknownFlagError extends UsageError {}

/** Runs a Terraform command that prints a state or a plan. None of what it prints reaches an error. */
export async function capture(reading: Reading, source: string, signal: AbortSignal): Promise<string> {
  const { argv, withoutInputs = argv } = reading;
  try {
    return await captureOnce(reading, source, signal);
  } catch (error) {
    if (!(error instanceof UnknownFlagError) || withoutInputs.length === argv.length) throw error;
    return captureOnce({ ...reading, argv: withoutInputs }, source, signal);
  }
}

/** A command with the flags among these that give variables. `operands` come last. */
export function withInputs(
  command: readonly string[],
  flags: readonly Flag[],
  operands: readonly string[] = [],
): Pick<Reading, 'argv' | 'withoutInputs'> {
  const inputs = flags.filter(({ name }) => name === 'var' || name === 'var-file').flatMap(({ words }) => words);
  return { argv: [...command, ...inputs, ...operands], withoutInputs: [...command, ...operands] };
}

async function captureOnce(
  { argv: [program = '', ...args], env, cwd }: Reading,
  source: string,
  signal: AbortSignal,
): Promise<string> {
  const child = spawn(program, args, { env, cwd, signal, stdio: ['ignore', 'pipe', 'pipe'] });
  const ended = new Promise<number | null>((resolve, reject) => child.on('close', resolve).on('error', reject));
  try {
    const [output, errors, code] = await Promise.all([
      readText(child.stdout, source, MAX_STATE_BYTES),
      text(child.stderr),
      ended,
    ]);
    if (code === 0) return output;
    const Failure = /flag provided but\s+not\s+defined/.test(errors) ? UnknownFlagError : UsageError;
    throw new Failure(`cannot read ${source}: ${summaryOf(errors) ?? `${program} failed`}`);
  } catch (error) {
    child.kill();
    signal.throwIfAborted();
    throw error instanceof UsageError ? error : new UsageError(`cannot read ${source}: ${messageOf(error)}`);
  }
}

/** Only an error's first line: the rest can quote the configuration. */
function summaryOf(errors: string): string | undefined {
  return /(?:Error: |Failed to ).*/.exec(stripVTControlCharacters(errors))?.[0].replace(/^Error: /, '');
}
