import { UsageError } from '@unmoor/core';
import { cloudsOf, ownOptionsOf, valueOf } from './clouds/choose.js';
import { ALL_FLAGS, OTHER_OPTIONS, type AnyOptions, type FunctionName, type Option } from './option-table.js';

const FLAGS = [...ALL_FLAGS.values()];

/** The options of all functions together, so that one object can serve several. */
const OPTIONS: ReadonlyMap<string, Option> = new Map<string, Option>([
  ...FLAGS.flatMap((flag) => (flag.option ? [[flag.option, flag] as const] : [])),
  ...Object.entries(OTHER_OPTIONS),
]);
const SWITCHES = FLAGS.flatMap(({ option, value }) => (value === undefined ? (option ?? []) : []));

/** Returns a copy of the options in which a dry run has no consent, or throws a {@link UsageError}. */
export function checkOptions<Given extends AnyOptions>(name: FunctionName, given: Given): Given {
  const known = [...OPTIONS.keys(), ...cloudsOf(given).flatMap((cloud) => [...ownOptionsOf(cloud).keys()])];
  // Most options narrow a run, so one that is misspelt and ignored would widen it.
  const unknown = Object.keys(given).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new UsageError(`there is no option called ${unknown}; see docs/library.md`);
  // Read by name, since a spread would drop what the object inherits.
  const entries = known.map((key) => [key, valueOf(given, key)] as const);
  const options: AnyOptions = Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  checkTypes(options);
  checkNamed(options);
  // An iterator can be read only once, and a destroy has many runs.
  const copy = { ...options, ...(options.managedIds && { managedIds: [...options.managedIds] }) };
  if (copy.managedIds && [...copy.managedIds].some((id: unknown) => typeof id !== 'string')) {
    throw new UsageError('managedIds must hold only strings');
  }
  for (const [key, { refusedBy }] of OPTIONS) {
    if (refusedBy?.includes(name) && narrows(key, valueOf(copy, key))) {
      throw new UsageError(`${name} cannot honour the option ${key}; leave it out`);
    }
  }
  return { ...copy, ...(copy.dryRun && { consent: false }) } as Given;
}

function checkTypes(options: AnyOptions): void {
  const isString = (key: string): boolean => typeof valueOf(options, key) === 'string';
  // A string passes for a list of its letters, and as a list of what to spare it would spare nothing.
  const [lone] = [...OPTIONS].find(([key, { repeats }]) => repeats && isString(key)) ?? [];
  if (lone) throw new UsageError(`${lone} is a string; put it in an array`);
  // The string "false" would switch it on.
  const word = SWITCHES.find(isString);
  if (word) throw new UsageError(`${word} must be true or false`);
  // Without its context, a sweep of orphans would become a sweep of the whole cluster.
  if (valueOf(options, 'context') === null) throw new UsageError('context is null; give one, or leave it out');
  if (!['sweep', 'teardown'].includes(options.operation ?? 'sweep')) {
    throw new UsageError('operation must be sweep or teardown; for a plan, call plan()');
  }
  if (typeof (options.dryRun ?? false) !== 'boolean') throw new UsageError('dryRun must be true or false');
  if (!['boolean', 'function'].includes(typeof (options.consent ?? false))) {
    throw new UsageError('consent must be true, false or a function');
  }
}

/** The keys of `named` are spelt as flags are, unlike every other option. */
function checkNamed({ named, cloud, provider }: AnyOptions): void {
  if (cloud ?? typeof provider === 'object') return;
  for (const [key, values] of Object.entries(named ?? {})) {
    const meant = key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
    const isEmpty = Array.isArray(values) && values.length === 0;
    if (meant !== key && !isEmpty && ALL_FLAGS.get(meant)?.selector) {
      throw new UsageError(`named has no key ${key}; write named: { '${meant}': […] }`);
    }
  }
}

function narrows(key: string, value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  return value !== undefined && value !== null && value !== false && !(key === 'minAgeMs' && value === 0);
}
