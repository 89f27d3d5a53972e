import { shellWord } from '@unmoor/core';
import { isOn, targeting, type Variables } from '../command/parse.js';
import type { TerraformRun } from './terraform-run.js';

const STAGES = ['drain', 'sweep'] as const;
const ON = ['1', 'true', 't', 'yes', 'y', 'on', 'all', 'both'];
const OFF = ['0', 'false', 'f', 'no', 'n', 'off', 'none'];

type Stage = (typeof STAGES)[number];

export type GuardVerdict =
  | { readonly action: 'act' }
  // With `read-plan`, the saved plan that Terraform is applying decides.
  | { readonly action: 'read-plan' }
  | { readonly action: 'skip' | 'refuse'; readonly reason: string };

/** Whether the hook may act. Terraform also runs it in an ordinary apply that replaces or removes its resources. */
export function guard(
  stage: Stage,
  cluster: string | undefined,
  run: TerraformRun | undefined,
  variables: Variables,
): GuardVerdict {
  const skipped = readSkip(variables.UNMOOR_SKIP ?? '', stage, cluster);
  if (skipped) return skipped;
  if (cluster && variables.UNMOOR_CONFIRM?.split(',').some((name) => name.trim() === cluster)) return { action: 'act' };
  if (run && appliesPlan(run)) return { action: 'read-plan' };
  const doubt = doubtAbout(run);
  return doubt === undefined ? { action: 'act' } : { action: 'refuse', reason: refusalFor(doubt, cluster) };
}

export function refusalFor(doubt: string, cluster: string | undefined): string {
  const confirm = `UNMOOR_CONFIRM=${cluster ? shellWord(cluster) : '<cluster>'}`;
  return `${doubt}; set ${confirm} if the cluster is to be destroyed, or UNMOOR_SKIP=1 to go on without the hook`;
}

/** Where arguments run together, what follows a -var may be a part of its value. */
export function appliesPlan({ subcommand, flags, operands, process }: TerraformRun): boolean {
  return (
    subcommand === 'apply' && operands.length === 1 && (process.exact || !flags.some(({ name }) => name === 'var'))
  );
}

/** Whether Terraform is planning a destroy, to apply at once or to save. */
export function plansDestroy({ subcommand, flags }: TerraformRun): boolean {
  return subcommand === 'destroy' || isOn(flags, 'destroy');
}

/** `UNMOOR_SKIP` is a switch, or a list of stages and clusters. Any other word may be a mistyped "skip", so it refuses. */
function readSkip(value: string, stage: Stage, cluster: string | undefined): GuardVerdict | undefined {
  const words = value.split(/[\s,]+/).filter(Boolean);
  if (value === cluster || words.some((word) => word === cluster || [...ON, stage].includes(word.toLowerCase()))) {
    return { action: 'skip', reason: `UNMOOR_SKIP=${value} is set, so nothing was done` };
  }
  const unknown = words.find((word) => ![...OFF, ...STAGES].includes(word.toLowerCase()));
  if (unknown === undefined) return undefined;
  const fix = 'set it to 1, drain or sweep to go on without the hook, or unset it';
  return { action: 'refuse', reason: `UNMOOR_SKIP has "${unknown}", which is no stage and not this cluster; ${fix}` };
}

/** Why this may not be a destroy of the whole stack. */
function doubtAbout(run: TerraformRun | undefined): string | undefined {
  if (!run) return 'no terraform or tofu destroy can be seen above this process';
  const { subcommand, flags, operands, process } = run;
  if (subcommand !== 'destroy' && subcommand !== 'apply') return 'the Terraform command is not a destroy';
  if (operands.length > 0) return 'Terraform may be applying a saved plan, and the hook cannot tell which file that is';
  const target = targeting(flags);
  if (target) return `Terraform was given -${target.name}, so the cluster may be staying`;
  // Where arguments run together, whatever follows a -var may be a part of its value.
  const firstVariable = process.exact ? -1 : flags.findIndex(({ name }) => name === 'var');
  const certain = firstVariable < 0 ? flags : flags.slice(0, firstVariable);
  if (subcommand === 'destroy' || (isOn(flags, 'destroy') && isOn(certain, 'destroy'))) return undefined;
  return 'this is an ordinary apply, not a destroy';
}
