import { listAll, UsageError, type Cloud } from '@unmoor/core';
import { CLOUDS, type CloudOptions } from './list.js';

/** The built-in clouds, and the caller's own, which replaces one of the same name. */
export function cloudsOf({ cloud }: CloudOptions): readonly Cloud[] {
  return cloud ? [...CLOUDS.filter(({ name }) => name !== cloud.name), cloud] : CLOUDS;
}

/** The library options that only this cloud has, each with the way in which a message names it. */
export function ownOptionsOf({ login, managedClusters }: Cloud): Map<string, string> {
  return new Map([
    ...(login?.flags ?? []).map(({ option, flag }) => [option, `--${flag}`] as const),
    ...(login?.secretOptions ?? []).map((option) => [option, `the option ${option}`] as const),
    ...(managedClusters ? [[managedClusters.option, `--${managedClusters.option}`] as const] : []),
  ]);
}

/** The value of an option that a descriptor names. */
export function valueOf(options: object, option: string): unknown {
  return Reflect.get(options, option);
}

/**
 * The cloud that was named; or else the only one that the options, these IDs or the variables point to, in that order.
 * Two candidates are an error, never a guess.
 */
export function chooseCloud(
  options: CloudOptions,
  ids: readonly string[] = [],
  variables: NodeJS.ProcessEnv = process.env,
): Cloud {
  const { provider = options.cloud?.name } = options;
  const clouds = cloudsOf(options);
  const name = typeof provider === 'object' ? provider.scope.provider : provider;
  const givenFor = (cloud: Cloud): [string, string][] =>
    [...ownOptionsOf(cloud)].filter(([option]) => valueOf(options, option));
  const isSet = (pattern: RegExp | undefined): boolean =>
    Object.entries(variables).some(([key, value]) => value && pattern?.test(key));
  const clues: ((cloud: Cloud) => boolean)[] = [
    (cloud) => givenFor(cloud).length > 0,
    (cloud) => ids.some((id) => cloud.ids?.network?.test(id)),
    (cloud) => isSet(cloud.login?.variables),
    (cloud) => isSet(cloud.login?.fallbackVariables),
  ];
  const candidates =
    name === undefined
      ? (clues.map((clue) => clouds.filter(clue)).find((found) => found.length > 0) ?? [])
      : clouds.filter((cloud) => cloud.name === name);
  const [chosen] = candidates;
  if (!chosen || candidates.length > 1) {
    const names = clouds.map((cloud) => cloud.name);
    const cause = name === undefined ? 'cannot tell which cloud is meant' : `unknown provider "${name}"`;
    throw new UsageError(`${cause}; pass --provider ${listAll(names, 'or')}`);
  }
  const [, stray] = clouds.flatMap(givenFor).find(([option]) => !ownOptionsOf(chosen).has(option)) ?? [];
  if (stray) throw new UsageError(`${stray} does not apply to ${chosen.name}; leave it out`);
  return chosen;
}
