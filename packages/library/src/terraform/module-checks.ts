// What the Terraform module asks while Terraform plans. It only reads.
import { existsSync } from 'node:fs';
import { faultInKinds, isUnknownName, listAll, messageOf, UsageError, withDeadline, type Context } from '@unmoor/core';
import type { Settings } from '@unmoor/terraform';
import { wrongAccount } from '../account.js';
import { connectProvider } from '../connect.js';
import { ALL_FLAGS } from '../option-table.js';
import type { HookOptions, SweepOptions } from '../options.js';
import { isSkipped } from './hook.js';
import { loginConflict } from './login-conflict.js';
import { cloudOnly } from './stages.js';

/** Every plan waits for this. */
const PATIENCE_MS = 15_000;

/** Why the hook would refuse this login or these settings, if it would. */
export function checkLogin(options: HookOptions): Promise<string | undefined> {
  return withDeadline(options, PATIENCE_MS, async (context) => {
    const { placeOfState } = await import('@unmoor/terraform');
    const missing = options.otherStates?.find((path) => !existsSync(placeOfState(path)));
    if (missing !== undefined) return `other_states has ${missing}, which does not exist`;
    const conflict = await loginConflict('sweep', options, context);
    if (conflict !== undefined) return conflict;
    const provider = await connectProvider(cloudOnly(options), context);
    return wrongAccount(provider, options) ?? faultInKinds(options, provider.kinds);
  }).catch(messageOf);
}

/** Says so if nothing in the cloud carries the cluster's name. What cannot be read says nothing. */
export function checkName(options: SweepOptions): Promise<string | undefined> {
  const { cluster = '', aliases = [] } = options;
  return withDeadline(options, PATIENCE_MS, async (context) => {
    const provider = await connectProvider(cloudOnly(options), context);
    if (wrongAccount(provider, options) || !(await isUnknownName(provider, [cluster, ...aliases], context)))
      return undefined;
    return `Nothing in "cluster" or in the cloud has the name "${cluster}", so unmoor would find nothing at a destroy. Check cluster_name.`;
  }).catch(() => undefined);
}

/** Rejects while a destroy is planned whose hook was applied with settings that take more than `configured`. */
export function requireApplied(
  configured: Readonly<Record<'drain' | 'sweep', Settings>>,
  options: SweepOptions,
): Promise<void> {
  return withDeadline(options, 4 * PATIENCE_MS, async (context) => {
    const flags = await unappliedFlags(configured, options.cluster, context);
    if (flags.length === 0) return;
    const names = listAll(
      flags.map((flag) => ALL_FLAGS.get(flag)?.variable?.name ?? flag),
      'and',
    );
    throw new UsageError(
      `the change to ${names} was never applied, and a destroy uses the applied settings, which take more; ` +
        'apply first, or set UNMOOR_SKIP=1 to destroy without the hook',
    );
  });
}

async function unappliedFlags(
  configured: Readonly<Record<'drain' | 'sweep', Settings>>,
  cluster: string | undefined,
  context: Context,
): Promise<string[]> {
  const { findTerraformRun, hooksIn, plansDestroy, pullState, readAncestors, unappliedLimits } =
    await import('@unmoor/terraform');
  const run = findTerraformRun(await readAncestors(context.signal), process.env);
  if (!run || !plansDestroy(run)) return [];
  if ((await isSkipped('drain', cluster)) && (await isSkipped('sweep', cluster))) return [];
  // A stack that was never applied has no state. If there is one that cannot be read, the hook says so before it acts.
  return unappliedLimits(await pullState(run, process.env, hooksIn, context).catch(() => []), configured);
}
