import { ALL_FLAGS, type Flag } from '@unmoor/library/option-table';
import type { Command } from '../command.js';

/** What a shell can offer for a value: these words, or the names of files or directories. */
export type Offer = readonly string[] | 'files' | 'directories';

const HELP: Flag = { short: 'h', help: 'show the help', commands: [] };

/** The command's flags in the order of `--help`. */
export function flagsOfCommand({ flags }: Command): [name: string, flag: Flag][] {
  return [...[...ALL_FLAGS].filter(([name]) => flags.includes(name)), ['help', HELP]];
}

/** `-y` and `--yes`. */
export function spellingsOf(name: string, { short }: Flag): string[] {
  return [...(short ? [`-${short}`] : []), `--${name}`];
}

/** Reads what the help calls a value or an argument: `keep|delete|force`, `[DIR]`, `<ID|FILE...>`. */
export function offerFor(syntax = ''): Offer {
  const names: string[] = syntax.match(/[\w-]+/g) ?? [];
  if (names.includes('DIR')) return 'directories';
  if (names.includes('FILE') || names.includes('PATH')) return 'files';
  return names.filter((name) => name === name.toLowerCase());
}
