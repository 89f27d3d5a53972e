import * as core from '@unmoor/core';
import { chosenService } from '../clouds/managed-clusters.js';
import type { SweepOptions } from '../options.js';
import { sweep, teardown } from '../run.js';

/** The same options, for a run that does not touch Kubernetes. */
export function cloudOnly(options: SweepOptions): SweepOptions {
  const rest = { ...options, context: undefined, kubeconfig: undefined, trustContext: undefined };
  const service = chosenService(options);
  // The service's switch may have been all that chose the cloud.
  return service ? { ...rest, cloud: options.cloud ?? service.cloud, [service.option]: undefined } : rest;
}

/** The first stage of a destroy. A cluster that is gone already must not stop the destroy. */
export async function drainStage(options: SweepOptions): Promise<core.Report> {
  const { passUndecided } = await import('@unmoor/terraform');
  try {
    // The cluster that a drain reaches is alive, so `assumeDead` is for the sweep stage.
    return passUndecided(await teardown({ ...options, assumeDead: undefined, duringDestroy: true }));
  } catch (error) {
    if (!(error instanceof core.UsageError && error.cause instanceof core.UnreachableError)) throw error;
    return withoutDrain(error.message, options);
  }
}

/**
 * Steps aside, unless the sweep stage would be refused, as in the wrong account or for a protected cluster. That refusal
 * has to come before Terraform deletes anything.
 */
export async function withoutDrain(reason: string, options: SweepOptions): Promise<core.Report> {
  // The sweep stage's plan is counted when it is made. Until then, this one is silent and has no limit.
  const unlimited = { ...cloudOnly(options), maxDeletions: undefined, onEvent: undefined };
  const plan = await sweep({ ...unlimited, consent: false, duringDestroy: true });
  if (plan.outcome === 'refused') return plan;
  const { scope, login } = plan;
  return { ...steppedAside('teardown', `nothing was drained: ${reason}`, options), scope, ...(login && { login }) };
}

export function steppedAside(
  command: string,
  message: string,
  { clock = core.systemClock }: SweepOptions,
): core.Report {
  return core.createReport({ command, outcome: 'incomplete', steppedAside: true, problems: [{ message }] }, clock);
}

export function refused(command: string, message: string, { clock = core.systemClock }: SweepOptions): core.Report {
  return core.createReport({ command, outcome: 'refused', problems: [{ message }] }, clock);
}

type Named = NonNullable<SweepOptions['named']>;

/** The IDs that a run added to those that it was given. */
export function idsFoundBy({ request }: core.Report, { named = {} }: SweepOptions): Named {
  const added = Object.entries(request?.named ?? {}).map(
    ([key, ids]) => [key, ids.filter((id) => !named[key]?.includes(id))] as const,
  );
  return Object.fromEntries(added.filter(([, ids]) => ids.length > 0));
}

export function withIds<Options extends SweepOptions>(options: Options, found: Named): Options {
  const { named = {} } = options;
  const merged = Object.entries(found).map(
    ([key, ids]) => [key, core.unique([...(named[key] ?? []), ...ids])] as const,
  );
  return merged.length === 0 ? options : { ...options, named: { ...named, ...Object.fromEntries(merged) } };
}
