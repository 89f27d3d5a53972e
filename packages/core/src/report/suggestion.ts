import type { Report } from '../model/report.js';
import type { Request } from '../model/request.js';
import type { Scope } from '../model/resource.js';
import { flagWith, formatDuration } from '../words.js';

/** A command to copy, for one cluster. It names the account, so that it is refused in a shell with another login. */
export function commandFor(
  operation: 'sweep' | 'teardown',
  cluster: string,
  { provider, region, account, network }: Scope,
  login: Report['login'],
): string {
  const flags = Object.entries({ provider, ...login, region, account, cluster, network });
  return ['unmoor', operation, ...flags.flatMap(([flag, value]) => (value ? flagWith(flag, value) : []))].join(' ');
}

/** The command that asks for this again, with all that narrows it. It has no `--yes`, so it shows a plan first. */
export function commandRepeating(request: Request, scope: Scope, more: readonly string[]): string {
  const { operation, cluster = '', network, data, maxDeletions, includeUnproven, trustContext, assumeDead } = request;
  const lists = {
    'cluster-alias': request.aliases,
    tag: request.tags.map(({ key, value }) => (value === undefined ? key : `${key}=${value}`)),
    ...request.named,
    data: data === 'keep' ? [] : [data],
    keep: request.keep,
    'min-age': request.explicitMinAge ? [formatDuration(request.minAgeMs)] : [],
    'max-deletions': maxDeletions === undefined ? [] : [String(maxDeletions)],
    adopt: request.adopt ?? [],
    skip: request.skip ?? [],
    include: request.include ?? [],
    'also-drain': request.alsoDrain ?? [],
  };
  const switches = {
    '--include-unproven': includeUnproven,
    '--trust-context': trustContext,
    '--disable-protection': request.disableProtection,
    '--assume-dead': assumeDead,
    '--strict': request.strict,
  };
  return [
    commandFor(operation, cluster, { ...scope, network }, undefined),
    ...Object.entries(lists).flatMap(([flag, values]) => values.map((value) => flagWith(flag, value))),
    ...Object.entries(switches).flatMap(([flag, isOn]) => (isOn ? flag : [])),
    ...more,
  ].join(' ');
}
