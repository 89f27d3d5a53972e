import * as core from '@unmoor/core';
import type { PruneReport } from '@unmoor/core';
import { refusalOf } from './account.js';
import { cloudsOf } from './clouds/choose.js';
import { loginOf } from './login.js';
import { operate } from './operation.js';
import { checkOptions } from './option-checks.js';
import type { PruneOptions } from './options.js';
import { logInToRegions } from './regions.js';
import { repeatedFlags } from './repeated-flags.js';

/**
 * Sweeps every dead cluster whose name matches, from one listing of each region. Alive and unknown clusters are listed
 * and untouched. Without `consent` it changes nothing, and returns a plan that {@link apply} takes.
 *
 * @example
 * ```ts
 * const report = await prune({ regions: 'all', match: ['ci-*'], olderThanMs: 86_400_000, consent: true });
 * for (const { name, outcome, untouched } of report.clusters) console.log(name, outcome ?? untouched);
 * ```
 */
export async function prune(options: PruneOptions): Promise<PruneReport> {
  options = checkOptions('prune', options);
  const fields = Object.entries(options).filter(([key]) => Object.hasOwn(core.pruneRequestSchema.shape, key));
  const request = core.parsePruneRequest(Object.fromEntries(fields));
  return inRegions('prune', request, options, (sources, environment) => core.prune(sources, request, environment));
}

/** Reads the state files and logs in to each region, in that order: a veto that cannot be read stops everything. */
export function inRegions(
  command: string,
  request: core.PruneRequest,
  options: PruneOptions,
  work: (sources: readonly core.ScanSource[], environment: core.PruneEnvironment) => Promise<PruneReport>,
): Promise<PruneReport> {
  const { veto, state = [], managedIds = [], outlastingIds } = options;
  return operate(command, options, async ({ signal, onEvent, clock, consent, locate, elapsedMs, withContext }) => {
    const { readManagedIds } = await import('@unmoor/terraform');
    const inState = await withContext((context) => readManagedIds(state, cloudsOf(options), context));
    const logins = await withContext((context) => logInToRegions(options, context));
    const providers = logins.flatMap(({ provider }) => provider ?? []);
    const [refusal] = providers.flatMap((provider) => refusalOf(command, provider, options) ?? []);
    if (refusal) return { ...refusal, prune: request, scopes: [], clusters: [], unattributed: [] };
    if (providers.length === 1) locate({ scope: providers[0]?.scope });
    const spared = { managed: new Set([...inState, ...managedIds]), outlasting: new Set(outlastingIds), veto };
    const suggesting = { flags: repeatedFlags(options), login: loginOf(options) };
    return work(logins, { signal, onEvent, clock, consent, spentMs: elapsedMs(), ...spared, ...suggesting });
  });
}
