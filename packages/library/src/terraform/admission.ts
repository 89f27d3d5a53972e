// Whether a stage of the hook may act, and what the Terraform above it manages.
import { messageOf, UsageError, type Context } from '@unmoor/core';
import type { TerraformRun } from '@unmoor/terraform';
import { cloudsOf } from '../clouds/choose.js';
import type { HookOptions } from '../options.js';

export type Stage = 'drain' | 'sweep';

export type Admission =
  | { readonly action: 'skip' | 'refuse'; readonly reason: string; readonly hint?: string | undefined }
  | { readonly action: 'act'; readonly run: TerraformRun | undefined; readonly planned?: readonly string[] };

/** Reads the command line of the Terraform above this process and, if it applies a saved plan, that plan. */
export async function admit(stage: Stage, options: HookOptions, context: Context): Promise<Admission> {
  const terraform = await import('@unmoor/terraform');
  const { cluster, consent = true } = options;
  const run = terraform.findTerraformRun(await terraform.readAncestors(context.signal), process.env);
  const verdict = terraform.guard(stage, cluster, run, process.env);
  if (verdict.action === 'skip') return verdict;
  if (verdict.action === 'refuse' && consent)
    return { ...verdict, hint: run && (await hintAtMove(run, options, context)) };
  if (verdict.action !== 'read-plan' || !consent || !run) return { action: 'act', run };

  const plan = await terraform
    .readAppliedPlan(run, process.env, cluster, cloudsOf(options), context)
    .catch((error: unknown) => {
      if (!(error instanceof UsageError)) throw error;
      return { doubt: messageOf(error), managedIds: [] };
    });
  if (plan.doubt === undefined) return { action: 'act', run, planned: plan.managedIds };
  return {
    action: 'refuse',
    reason: terraform.refusalFor(plan.doubt, cluster),
    hint: await hintAtMove(run, options, context),
  };
}

/** A module that gets a new address is removed at its old one, which is the likeliest way to run the hook by mistake. */
async function hintAtMove(run: TerraformRun, options: HookOptions, context: Context): Promise<string | undefined> {
  const { hooksIn, movedBlockFor, plansDestroy, pullState } = await import('@unmoor/terraform');
  const { cluster, fromModule } = options;
  if (!fromModule || cluster === undefined || plansDestroy(run)) return undefined;
  return movedBlockFor(cluster, await pullState(run, process.env, hooksIn, context).catch(() => []));
}

/** The IDs that the destroyed state manages, and those that other states do. */
export async function vetoesOf(
  { run, planned }: Extract<Admission, { action: 'act' }>,
  options: HookOptions,
  context: Context,
): Promise<{ readonly managedIds: string[]; readonly outlastingIds: string[] }> {
  const { managedIds: idsIn, pullState, readOtherStates } = await import('@unmoor/terraform');
  const { fromModule, otherStates = [], managedIds = [], outlastingIds = [] } = options;
  const clouds = cloudsOf(options);
  const pull = (): Promise<string[]> =>
    pullState(run, process.env, (state, source) => idsIn(state, source, clouds), context);
  const own = planned ?? (run || fromModule ? await pull() : []);
  const others = await readOtherStates(otherStates, run, process.env, clouds, context);
  return { managedIds: [...own, ...managedIds], outlastingIds: [...others, ...outlastingIds] };
}
