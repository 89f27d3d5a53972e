import { systemClock, UsageError, type Report } from '@unmoor/core';
import type { Handover } from '@unmoor/terraform';
import { servicesOf } from '../clouds/managed-clusters.js';
import { contextNameOf } from '../connect.js';
import { operate, type Operation } from '../operation.js';
import { checkOptions } from '../option-checks.js';
import type { HookOptions, SweepOptions } from '../options.js';
import { sweep } from '../run.js';
import { admit, vetoesOf, type Stage } from './admission.js';
import { withCommands, withFreeze, withoutIdleHolders } from './aftermath.js';
import { loginConflict } from './login-conflict.js';
import { cloudOnly, drainStage, idsFoundBy, refused, steppedAside, withIds, withoutDrain } from './stages.js';

const STAGES = ['drain', 'sweep'];

/**
 * One stage of a Terraform destroy. It acts only under a destroy of the whole stack, by command or from a saved plan, or
 * where `UNMOOR_CONFIRM` names the cluster. It spares whatever that stack and `otherStates` manage.
 */
export async function hook(stage: 'drain' | 'sweep', options: HookOptions): Promise<Report> {
  const checked = checkOptions('hook', options);
  const { stages = STAGES, consent = true } = checked;
  const unknown = [stage, ...stages].find((name) => !STAGES.includes(name));
  if (unknown !== undefined) throw new UsageError(`there is no stage "${unknown}"; use drain or sweep`);
  const command = stage === 'drain' ? 'teardown' : 'sweep';
  const own = { ...checked, otherStates: undefined, consent };

  return operate(command, checked, async ({ withContext }) => {
    if (!stages.includes(stage)) {
      const passed = steppedAside(command, `stages leaves out the ${stage}`, own);
      return stage === 'sweep' ? withFreeze(passed, own) : passed;
    }
    const admission = await withContext((context) => admit(stage, checked, context));
    if (admission.action !== 'act') {
      const { action, reason, hint } = admission;
      if (action === 'skip') return steppedAside(command, reason, own);
      const notes = hint === undefined ? [] : [{ code: 'moved', message: hint }];
      return { ...refused(command, reason, own), problems: [{ code: 'guard', message: reason }], notes };
    }
    const conflict = await withContext((context) => loginConflict(stage, own, context));
    if (conflict !== undefined) return refused(command, conflict, own);
    const withVetoes = async (): Promise<SweepOptions> => ({
      ...own,
      ...(await withContext((context) => vetoesOf(admission, checked, context))),
    });
    return stage === 'drain' ? runDrain(own, withVetoes) : runSweep(withVetoes, withContext);
  });
}

async function runDrain(options: HookOptions, withVetoes: () => Promise<SweepOptions>): Promise<Report> {
  const { announceDrain } = await import('@unmoor/terraform');
  const { fromModule, clock = systemClock } = options;
  if (fromModule && contextNameOf(options) === undefined) {
    const names = ['context', ...servicesOf(options).map(({ option }) => option)];
    return withoutDrain(`the module was given neither ${names.join(' nor ')}`, await withVetoes());
  }
  const drained = await announceDrain(process.env, { clock }, async () => drainStage(await withVetoes()));
  const found = idsFoundBy(drained, options);
  if (Object.keys(found).length > 0) await (await handoverFor(options)).write(found);
  // The whole cluster still holds the network. What will go on holding it is for the sweep stage to say.
  return withCommands({ ...drained, holders: undefined }, options);
}

async function runSweep(
  withVetoes: () => Promise<SweepOptions>,
  withContext: Operation['withContext'],
): Promise<Report> {
  const { awaitDrains, passUndecided } = await import('@unmoor/terraform');
  await withContext((context) => awaitDrains(process.env, context));
  const given = await withVetoes();
  const handover = await handoverFor(given);
  const options = withIds(given, await handover.read());
  const swept = passUndecided(await sweep({ ...cloudOnly(options), duringDestroy: true }));
  const report = withCommands(withoutIdleHolders(swept, [...(options.managedIds ?? [])]), cloudOnly(options));
  if (report.outcome !== 'clean') return withFreeze(report, options);
  await handover.clear();
  return report;
}

async function handoverFor({ account, network, cluster }: SweepOptions): Promise<Handover> {
  const terraform = await import('@unmoor/terraform');
  return new terraform.Handover(process.env, [account, network, cluster]);
}

/** Whether `UNMOOR_SKIP` makes {@link hook} pass over this stage. */
export async function isSkipped(stage: Stage, cluster: string | undefined): Promise<boolean> {
  const { guard } = await import('@unmoor/terraform');
  return guard(stage, cluster, undefined, process.env).action === 'skip';
}
