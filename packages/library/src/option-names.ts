// Messages are written once, with the names of flags. For a program, this file puts the options in their place.
import { UnmoorError, type Cloud } from '@unmoor/core';
import { ALL_FLAGS, type AnyOptions } from './option-table.js';

/** The flags whose option is not simply the one in their row of the table. */
const IRREGULAR = {
  region: 'region',
  'all-regions': "regions: 'all'",
  tag: 'tags: [{ key, value }]',
  yes: 'consent',
  check: 'dryRun',
  out: 'plan()',
};

/** A command in backticks or a value in quotes, which stays as it is; or a flag, with its placeholder if it has one. */
const QUOTED_OR_FLAG = /`[^`]*`|"[^"]*"|(?<=^|[\s(])--([\w-]+)( (?:NAME|FILE|DIR|ID|KEY=VALUE)\b)?/g;

/** The same function, whose errors name options. */
export function namingOptions<Args extends unknown[], Result>(
  work: (...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    try {
      return await work(...args);
    } catch (error) {
      const options = args.at(-1);
      rename(error, optionsByFlag(typeof options === 'object' && options !== null ? options : {}));
      throw error;
    }
  };
}

/** Includes the flags of the caller's own cloud, and the keys of `named` as the caller spelt them. */
function optionsByFlag({ cloud, named }: AnyOptions): Map<string, string> {
  const selectors = [...ALL_FLAGS].flatMap(([name, { selector }]) => (selector ? name : []));
  const keys = [...selectors, ...(cloud?.selectors ?? []).map(({ flag }) => flag), ...Object.keys(named ?? {})];
  return new Map([
    ...keys.map((key) => [key, `named['${key}']`] as const),
    ...[...ALL_FLAGS].flatMap(([name, { option }]) => (option ? [[name, option] as const] : [])),
    ...loginOptionsOf(cloud),
    ...Object.entries(IRREGULAR),
  ]);
}

function loginOptionsOf(cloud: Cloud | undefined): (readonly [string, string])[] {
  const service = cloud?.managedClusters?.option;
  const flags = (cloud?.login?.flags ?? []).map(({ flag, option }) => [flag, option] as const);
  return service === undefined ? flags : [...flags, [service, service]];
}

/** Changes the error itself, so that it keeps its class and its fields. */
function rename(error: unknown, options: ReadonlyMap<string, string>): void {
  if (!(error instanceof UnmoorError)) return;
  const message = error.message.replace(QUOTED_OR_FLAG, (found, flag?: string) => {
    const option = options.get(flag ?? '');
    return option === undefined ? found : `\`${option}\``;
  });
  error.stack = error.stack?.replace(error.message, () => message);
  error.message = message;
  rename(error.cause, options);
}
