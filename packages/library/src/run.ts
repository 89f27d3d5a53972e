import * as core from '@unmoor/core';
import type { Report } from '@unmoor/core';
import { refusalOf } from './account.js';
import { cloudsOf } from './clouds/choose.js';
import { contextFlags } from './clouds/managed-clusters.js';
import { connectProvider, contextNameOf, reachCluster } from './connect.js';
import { operate, type Operation } from './operation.js';
import { checkOptions } from './option-checks.js';
import type { PlanOptions, SweepOptions, TeardownOptions } from './options.js';
import { repeatedFlags } from './repeated-flags.js';

/**
 * Removes what a cluster's controllers left behind: all of a dead cluster's, a live cluster's orphans (with a
 * context), or by `tags`. Changes nothing without `consent`.
 *
 * @example
 * ```ts
 * const report = await sweep({ region: 'eu-west-1', cluster: 'ci-42', consent: true });
 * if (report.outcome !== 'clean') throw new Error(report.problems[0]?.message);
 * ```
 */
export async function sweep(options: SweepOptions): Promise<Report> {
  return start('sweep', checkOptions('sweep', options));
}

/** Freezes a live cluster, drains it, sweeps what its controllers leave, and verifies. Needs `consent` to act. */
export async function teardown(options: TeardownOptions): Promise<Report> {
  return start('teardown', checkOptions('teardown', options));
}

/** What a sweep or a teardown would do, as plain data that {@link apply} takes. It cannot change anything. */
export async function plan(input: PlanOptions): Promise<Report> {
  const operation = input.operation ?? 'sweep';
  return start(operation, { ...checkOptions(operation === 'teardown' ? operation : 'sweep', input), consent: false });
}

async function start(command: core.Request['operation'], options: SweepOptions & PlanOptions): Promise<Report> {
  if (command === 'teardown' && options.operation === 'sweep') {
    throw new core.UsageError('the option operation asks for a sweep, and this is a teardown; leave it out');
  }
  const fields = Object.entries(options).filter(([key]) => Object.hasOwn(core.requestSchema.shape, key));
  const request = { ...Object.fromEntries(fields), operation: command };
  core.validate(core.requestSchema, request, 'options');
  // Said here as well as in core, so that nobody waits for a login only to learn that a flag is missing.
  if (command === 'teardown' && contextNameOf(options) === undefined) {
    throw new core.UsageError(`a teardown needs a live cluster; pass ${contextFlags(options)}, or sweep a dead one`);
  }
  return inEnvironment(command, options, (environment) => core.run(request, environment));
}

/** Reads the state files and logs in, in that order: a veto that cannot be read stops everything. */
export function inEnvironment(
  command: string,
  options: SweepOptions,
  work: (environment: core.Environment, withContext: Operation['withContext']) => Promise<Report>,
): Promise<Report> {
  const { veto, duringDestroy, network, state = [], managedIds = [], outlastingIds } = options;
  const contextName = contextNameOf(options);
  return operate(command, options, async ({ signal, onEvent, clock, consent, locate, elapsedMs, withContext }) => {
    const { readManagedIds } = await import('@unmoor/terraform');
    const inState = await withContext((context) => readManagedIds(state, cloudsOf(options), context));
    const provider = await withContext((context) => connectProvider(options, context));
    const refusal = refusalOf(command, provider, options);
    if (refusal) return refusal;
    const managed = new Set([...inState, ...managedIds]);
    const outlasting = new Set(outlastingIds);
    const cluster = await withContext((context) => reachCluster(options, context));
    locate({ scope: { ...provider.scope, ...(network && { network }) }, context: contextName });
    const controls = { signal, onEvent, clock, veto, consent, spentMs: elapsedMs() };
    const flags = repeatedFlags(options);
    return work(
      { ...controls, provider, cluster, contextName, flags, managed, outlasting, duringDestroy },
      withContext,
    );
  });
}
