import { UsageError, type Consent, type Provider, type Report } from '@unmoor/core';
import { cloudsOf } from '../clouds/choose.js';
import { contextFlags } from '../clouds/managed-clusters.js';
import { contextNameOf, networkIdOf } from '../connect.js';
import { extendProvider } from '../extend-provider.js';
import { checkOptions } from '../option-checks.js';
import type { DestroyOptions, SweepOptions } from '../options.js';
import { inEnvironment, sweep, teardown } from '../run.js';
import { combine } from './combine.js';
import { cloudOnly, drainStage, idsFoundBy, refused, withIds } from './stages.js';
import { sweepBeside } from './sweep-beside.js';

/** What {@link destroy} did. */
export interface DestroyResult {
  readonly report: Report;
  /** Set where Terraform failed, in the plan or in the destroy. */
  readonly exitCode?: number;
}

/**
 * Drains a cluster, then runs a `terraform`, `tofu` or `terragrunt` destroy and sweeps beside it. Nothing is drained
 * until a plan of that destroy has succeeded, is seen to remove the cluster or its network, and has consent.
 */
export async function destroy(argv: readonly string[], given: DestroyOptions): Promise<DestroyResult> {
  const { doubtsAbout, objectionTo, parseDestroyCommand, preview, readOtherStates } = await import('@unmoor/terraform');
  const { otherStates = [], ...options } = checkOptions('destroy', given);
  const { cluster, run, signal = new AbortController().signal } = options;
  const command = parseDestroyCommand(argv, process.env);
  if (!cluster) throw new UsageError('destroy needs --cluster NAME, the cluster that the command destroys');
  const drains = contextNameOf(options) !== undefined;
  let exitCode = 0;

  const report = await inEnvironment('destroy', cloudOnly(options), async (environment, withContext) => {
    const { provider, consent, managed = [] } = environment;
    // The name will not outlast the network, and Terraform's plan has the ID.
    const { network: named } = options;
    const network = named && (await withContext((context) => networkIdOf(named, provider, context)));
    const others = await withContext((context) =>
      readOtherStates(otherStates, undefined, process.env, cloudsOf(options), context),
    );
    const plan = await preview(command, run, cloudsOf(options), signal);
    if (typeof plan === 'number') {
      exitCode = plan;
      return refused('destroy', 'the destroy plan failed, so nothing was drained', options);
    }
    const objection = objectionTo(plan, cluster, { ...provider.scope, network });
    if (objection !== undefined) return refused('destroy', objection, options);

    const managedIds = [...managed, ...plan.managedIds];
    const outlastingIds = [...(options.outlastingIds ?? []), ...others];
    const staged = { ...options, provider, network, kinds: [], controllers: [], state: [], managedIds, outlastingIds };
    const agree = askOnce(consent, cluster);
    const drained = drains ? await drain({ ...staged, consent: agree }) : undefined;
    const first = drained && !drained.steppedAside ? drained : await planOfSweep(staged, drained);
    // A plan of the sweep is incomplete for as long as the cluster lives, which is no reason to stop.
    if (first.outcome === 'refused' || (first === drained && first.outcome === 'incomplete')) return notRun(first);
    if (!(await agree(first))) {
      const problems = doubtsAbout(first);
      return { ...notRun(first), outcome: problems.length > 0 ? 'incomplete' : 'planned', problems };
    }
    signal.throwIfAborted();

    const beside = { ...cloudOnly(withIds(staged, idsFoundBy(first, options))), provider: outlastingNetwork(provider) };
    const ended = await sweepBeside(run(command.destroy(cluster)), beside);
    exitCode = ended.exitCode;
    return combine([first, ...ended.reports], exitCode);
  });
  return exitCode === 0 ? { report } : { report, exitCode };
}

/** The hook steps aside from a context that nothing proves. A person who named that context is told, as in a teardown. */
async function drain(options: SweepOptions): Promise<Report> {
  const drained = await drainStage(options);
  // Without a request, there was no cluster to reach.
  if (!drained.steppedAside || !drained.request) return drained;
  const plan = await teardown({ ...options, assumeDead: undefined, consent: false });
  return plan.outcome === 'refused' ? plan : drained;
}

/** What stands in for the drain's plan where there is no drain. */
async function planOfSweep(options: SweepOptions, drained: Report | undefined): Promise<Report> {
  const message = drained?.problems[0]?.message ?? `nothing is drained without ${contextFlags(options, '--context')}`;
  const plan = await sweep({ ...cloudOnly(options), consent: false, duringDestroy: true });
  return { ...plan, notes: [{ message }, ...plan.notes] };
}

/** The one question covers the drain, the command and the sweep, and is put even where there is nothing to drain. */
function askOnce(consent: Consent | undefined, cluster: string): (plan: Report) => Promise<boolean> {
  const message = `the destroy command runs next, and whatever else of cluster ${cluster} comes free is removed beside it`;
  let answer: boolean | undefined;
  return async (plan) =>
    (answer ??=
      typeof consent === 'function'
        ? await consent({ ...plan, command: 'destroy', outcome: 'planned', notes: [...plan.notes, { message }] })
        : consent === true);
}

function notRun(report: Report): Report {
  const notes = [...report.notes, { message: 'the destroy command was not run' }];
  return { ...report, command: 'destroy', steppedAside: undefined, notes };
}

/** The network was there at the start. Once the command has removed it, its ID must go on bounding the sweep. */
function outlastingNetwork(provider: Provider): Provider {
  return extendProvider(provider, { hasNetwork: () => Promise.resolve(true) });
}
