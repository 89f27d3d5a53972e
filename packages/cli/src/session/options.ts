import { UsageError } from '@unmoor/library';
import { ALL_FLAGS, type AnyOptions, type Flag } from '@unmoor/library/option-table';
import type { FlagValue, FlagValues } from '../flags.js';

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)(ms|s|m|h|d)/g;

const CONFLICTS: readonly (readonly string[])[] = [
  ['region', 'all-regions'],
  ['yes', 'check'],
  ['json', 'markdown'],
];

/**
 * Turns flags into the library's options, or throws a {@link UsageError} that names the flag. With
 * `emptyLogin`, a login flag may be empty, to set aside the one that a plan records.
 */
export function toOptions(flags: FlagValues, { emptyLogin = false } = {}): AnyOptions {
  const given = [...ALL_FLAGS].flatMap(([name, flag]) => {
    const value = flags[name];
    return value === undefined ? [] : { name, flag, value };
  });
  const isLogin = ({ cloud, selector }: Flag): boolean => cloud !== undefined && !selector;
  for (const { name, flag, value } of given) if (!(emptyLogin && isLogin(flag))) refuseEmpty(name, flag, value);
  refuseConflicts(flags);
  const named = given.flatMap(({ name, flag, value }) =>
    flag.selector ? [[name, [value].flat().map(String)] as const] : [],
  );
  const options: AnyOptions = {
    ...Object.fromEntries(
      given.flatMap(({ name, flag, value }) => (flag.option ? [[flag.option, parse(name, flag, value)] as const] : [])),
    ),
    ...(named.length > 0 && { named: Object.fromEntries(named) }),
    ...regionsOf(flags),
  };
  if (options.timeoutMs === 0) throw new UsageError('--timeout must be more than 0, such as 20m');
  return options;
}

function refuseEmpty(name: string, { value = 'value' }: Flag, given: FlagValue): void {
  if (![given].flat().some((each) => typeof each === 'string' && each.trim() === '')) return;
  throw new UsageError(`--${name} is empty; give its ${value} (is a shell variable unset?)`);
}

function refuseConflicts(flags: FlagValues): void {
  const conflict = CONFLICTS.find((names) => names.every((name) => flags[name]));
  if (conflict) throw new UsageError(`give --${conflict.join(' or --')}, not both`);
}

function regionsOf(flags: FlagValues): Pick<AnyOptions, 'region' | 'regions'> {
  if (flags['all-regions']) return { regions: 'all' };
  const regions = [...new Set(flags.region)];
  if (regions.length === 0) return {};
  return regions.length === 1 ? { region: regions[0] } : { regions };
}

function parse(name: string, flag: Flag, given: FlagValue): unknown {
  if (typeof given === 'boolean') return given;
  if (typeof given !== 'string') return given.map((each) => parse(name, flag, each));
  switch (flag.type) {
    case 'choice':
      return choice(name, given, flag.value?.split('|') ?? []);
    case 'count':
      return wholeNumber(name, given);
    case 'duration':
      return timerDuration(name, given);
    case 'age':
      return duration(name, given);
    case 'tag':
      return tag(given);
    case undefined:
      return given;
  }
}

function choice(name: string, text: string, words: readonly string[]): string {
  if (!words.includes(text)) throw new UsageError(`--${name} cannot be "${text}"; use ${words.join(' or ')}`);
  return text;
}

function tag(text: string): { key: string; value?: string } {
  const [key = '', ...rest] = text.split('=');
  const value = rest.length > 0 ? rest.join('=') : undefined;
  if (key.trim() === '' || value?.trim() === '') {
    throw new UsageError(`--tag "${text}" has an empty side; write KEY=VALUE`);
  }
  return value === undefined ? { key } : { key, value };
}

function duration(name: string, text: string): number {
  if (text !== '0' && text.replace(DURATION_PART, '') !== '') {
    throw new UsageError(`--${name} "${text}" is not a duration; write it with a unit, such as 90s, 10m or 1h30m`);
  }
  const parts = [...text.matchAll(DURATION_PART)];
  const total = parts.reduce(
    (sum, [, amount, unit]) => sum + Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS],
    0,
  );
  return Math.round(total);
}

/** Node's timers hold no longer time. */
function timerDuration(name: string, text: string): number {
  const total = duration(name, text);
  if (total > 24 * UNIT_MS.d) throw new UsageError(`--${name} "${text}" is too long; the most is 24d`);
  return total;
}

function wholeNumber(name: string, text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new UsageError(`--${name} "${text}" is not a whole number; give one, such as 50`);
  return Number(text);
}
