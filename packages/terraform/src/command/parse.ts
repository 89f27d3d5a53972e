import { UsageError } from '@unmoor/core';
import { split } from 'shlex';

export type Variables = Readonly<Record<string, string | undefined>>;

export interface Flag {
  /** Without its dashes. */
  readonly name: string;
  readonly value?: string;
  /** As it was typed: one word or two. */
  readonly words: readonly string[];
}

/** What follows a Terraform subcommand. */
export interface Arguments {
  readonly flags: readonly Flag[];
  /** What is not a flag: for `apply`, a saved plan. */
  readonly operands: readonly string[];
}

const TARGETING = ['target', 'target-file', 'exclude', 'exclude-file'];
/** The value of a flag that is missing here passes for an operand, which never lets a command count as a destroy. */
const TAKES_VALUE = [
  ...TARGETING,
  ...['var', 'var-file', 'replace', 'parallelism', 'lock-timeout', 'state', 'state-out', 'backup', 'out'],
];
const TRUE = ['1', 't', 'T', 'true', 'TRUE', 'True'];

/** Reads words as Terraform and OpenTofu do: one dash or two, and a value after `=` or in the next word. */
export function parseArguments(words: readonly string[]): Arguments {
  const flags: Flag[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === '--') break;
    const [, name, value] = /^--?([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) return { flags, operands: [word, ...rest] };
    const next = value === undefined && TAKES_VALUE.includes(name) ? rest.splice(0, 1) : [];
    flags.push({ name, value: value ?? next[0], words: [word, ...next] });
  }
  return { flags, operands: rest };
}

/** The words that Terraform puts before a subcommand's own, in its order. */
export function wordsFromVariables(subcommand: string, variables: Variables): string[] {
  return [`TF_CLI_ARGS_${subcommand}`, 'TF_CLI_ARGS'].flatMap((name) => {
    try {
      return split(variables[name] ?? '');
    } catch {
      throw new UsageError(`${name} has an unclosed quote; mend it or unset it`);
    }
  });
}

/** Where a flag is given twice, the last one counts. */
export function lastFlag(flags: readonly Flag[], name: string): Flag | undefined {
  return flags.findLast((flag) => flag.name === name);
}

export function isOn(flags: readonly Flag[], name: string): boolean {
  const flag = lastFlag(flags, name);
  return flag !== undefined && TRUE.includes(flag.value ?? 'true');
}

export function targeting(flags: readonly Flag[]): Flag | undefined {
  return flags.find((flag) => TARGETING.includes(flag.name));
}

/** The environment for a command that only reads, which would reject the flags of the destroy. */
export function withoutArguments(variables: Variables): Variables {
  return { ...variables, TF_CLI_ARGS: undefined, TF_CLI_ARGS_show: undefined };
}
