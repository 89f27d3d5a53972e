import type { Report } from '@unmoor/core';
import { cloudsOf, valueOf } from './clouds/choose.js';
import type { CloudOptions } from './options.js';

function loginFlagsOf(options: CloudOptions): { readonly flag: string; readonly option: string }[] {
  return cloudsOf(options).flatMap(({ login }) => login?.flags ?? []);
}

/** The options that say who logs in, by flag. They are names, never secrets, so a report may carry them. */
export function loginOf(options: CloudOptions): Report['login'] {
  const given = loginFlagsOf(options).flatMap(({ flag, option }) => {
    const value = valueOf(options, option);
    return typeof value === 'string' && value !== '' ? [[flag, value] as const] : [];
  });
  return given.length > 0 ? Object.fromEntries(given) : undefined;
}

/**
 * The options for the logins to try with a saved plan, in order: the caller's own; or else the plan's, and then that of
 * the environment. An empty option asks for the environment's. The plan is bound to its account either way.
 */
export function loginsFor(saved: Report['login'] = {}, options: CloudOptions): CloudOptions[] {
  const flags = loginFlagsOf(options);
  const emptied = flags.filter(({ option }) => valueOf(options, option) === '');
  const secretOptions = cloudsOf(options).flatMap((cloud) => cloud.login?.secretOptions ?? []);
  const hasOwn = emptied.length > 0 || !!loginOf(options) || secretOptions.some((option) => valueOf(options, option));
  if (hasOwn || Object.keys(saved).length === 0)
    return [Object.fromEntries(emptied.map(({ option }) => [option, undefined]))];
  return [Object.fromEntries(flags.map(({ flag, option }) => [option, saved[flag]])), {}];
}
