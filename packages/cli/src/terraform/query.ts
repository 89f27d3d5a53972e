import { UsageError } from '@unmoor/library';
import { ALL_FLAGS, type Flag } from '@unmoor/library/option-table';
import type { FlagValues } from '../flags.js';

type Value = string | readonly string[];

export type Query = Readonly<Record<string, Value>>;

/** Reads flags that came as JSON, by name. Terraform can only send strings, so lists and switches come as those too. */
export function flagsOf(query: Query, allowed: readonly string[], source: string): FlagValues {
  const entries = Object.entries(query).flatMap(([key, given]) => {
    const flag = allowed.includes(key) ? ALL_FLAGS.get(key) : undefined;
    if (flag === undefined) throw new UsageError(`${source} has the key "${key}"; ${adviceFor(key, allowed)}`);
    const value = valueOf(flag, given, `"${key}" in ${source}`);
    return value === false || (typeof value === 'object' && value.length === 0) ? [] : [[key, value] as const];
  });
  return Object.fromEntries(entries);
}

function adviceFor(key: string, allowed: readonly string[]): string {
  const spelling = key.toLowerCase().replace(/^-+/, '').replaceAll('_', '-');
  if (allowed.includes(spelling)) return `write "${spelling}"`;
  return `take it out, as the keys are ${allowed.join(', ')}`;
}

function valueOf({ value, repeats }: Flag, given: Value, subject: string): Value | boolean {
  if (repeats) return typeof given === 'string' ? listOf(given, subject) : given;
  if (typeof given !== 'string') throw new UsageError(`${subject} takes one value, not a list`);
  if (value !== undefined) return given;
  if (given !== 'true' && given !== 'false') throw new UsageError(`${subject} must be "true" or "false"`);
  return given === 'true';
}

function listOf(text: string, subject: string): readonly string[] {
  if (!text.trimStart().startsWith('[')) return text.split(',').map((each) => each.trim());
  try {
    const list = JSON.parse(text) as unknown[];
    if (list.every((each) => typeof each === 'string')) return list;
  } catch {
    // The message below serves here too.
  }
  throw new UsageError(`${subject} is not a list of strings; write it with jsonencode([...])`);
}
