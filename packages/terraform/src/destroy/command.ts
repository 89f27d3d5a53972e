import { basename, resolve } from 'node:path';
import { UsageError } from '@unmoor/core';
import { join } from 'shlex';
import { withInputs, type Invocation, type Reading } from '../command/capture.js';
import {
  isOn,
  lastFlag,
  parseArguments,
  withoutArguments,
  wordsFromVariables,
  type Flag,
  type Variables,
} from '../command/parse.js';

/** A command that destroys, and the commands that show beforehand what it would do. */
export interface DestroyCommand {
  /** The plan that it applies, if it was given one: as it was named, and where that is from here. */
  readonly savedPlan?: { readonly name: string; readonly path: string };
  plan(file: string): Invocation;
  show(file: string): Reading;
  /** Takes the state's lock and lets go of it. */
  readonly tryLock: Reading;
  readonly pullState: Reading;
  /** The command itself, once the user has agreed to it. */
  destroy(cluster: string): Invocation;
}

const NOT_FOR_PLAN = ['auto-approve', 'backup', 'state-out', 'destroy'];
const FOR_LOCK = ['lock', 'lock-timeout', 'state'];
/** No command only takes the lock, but a dry run of `state rm` does, and for this address it has nothing to show. */
const LOCK_PROBE = 'terraform_data.unmoor_lock_probe';

/** Takes `terraform`, `tofu` or `terragrunt` with `destroy`, `apply -destroy` or `apply PLAN`. */
export function parseDestroyCommand(argv: readonly string[], variables: Variables): DestroyCommand {
  const position = argv.findIndex((word, index) => index > 0 && (word === 'destroy' || word === 'apply'));
  const subcommand = argv[position];
  if (subcommand === undefined) throw notADestroy();
  const before = argv.slice(0, position);
  const after = argv.slice(position + 1);
  const { own, passed } = isTerragrunt(before) ? splitTerragrunt(before, after) : { own: [], passed: after };
  const inherited = parseArguments(wordsFromVariables(subcommand, variables));
  const typed = parseArguments(passed);
  const flags = [...inherited.flags, ...typed.flags];
  const [savedPlan, ...surplus] = [...inherited.operands, ...typed.operands];
  const destroys =
    subcommand === 'destroy' ? savedPlan === undefined : savedPlan !== undefined || isOn(flags, 'destroy');
  if (!destroys || surplus.length > 0) throw notADestroy();

  const asks = savedPlan === undefined && !isOn(flags, 'auto-approve');
  const plain = withoutArguments(variables);
  const directory = lastFlag(parseArguments(before.slice(1)).flags, 'chdir')?.value ?? '';
  const lockFlags = flags.filter(({ name }) => FOR_LOCK.includes(name)).flatMap(({ words }) => words);
  return {
    savedPlan: savedPlan === undefined ? undefined : { name: savedPlan, path: resolve(directory, savedPlan) },
    plan: (file) => ({
      argv: [...before, 'plan', ...own, '-destroy', ...forPlan(typed.flags), `-out=${file}`],
      // They stay in the environment, where a -var is not shown to the machine's other users.
      env: { ...plain, TF_CLI_ARGS_plan: join(forPlan(inherited.flags)) },
    }),
    show: (file) => ({ ...withInputs([...before, 'show', ...own, '-json'], flags, [file]), env: plain }),
    tryLock: {
      ...withInputs([...before, 'state', 'rm', ...own, '-dry-run', ...lockFlags], flags, [LOCK_PROBE]),
      env: plain,
    },
    pullState: { ...withInputs([...before, 'state', 'pull', ...own], flags), env: plain },
    destroy: (cluster) => ({
      // A second question would come after the drain, when it is too late to say no.
      argv: asks ? [...argv, '-auto-approve'] : argv,
      // The stack may have the module as well, whose guard cannot see what has been checked here.
      env: { ...variables, UNMOOR_CONFIRM: [variables.UNMOOR_CONFIRM, cluster].filter(Boolean).join(',') },
    }),
  };
}

function forPlan(flags: readonly Flag[]): string[] {
  return flags.filter(({ name }) => !NOT_FOR_PLAN.includes(name)).flatMap(({ words }) => words);
}

function isTerragrunt(before: readonly string[]): boolean {
  return before.some((word) => basename(word).startsWith('terragrunt'));
}

/** Terragrunt's own flags have two dashes, and `show` needs them too. */
function splitTerragrunt(before: readonly string[], after: readonly string[]): { own: string[]; passed: string[] } {
  if ([...before, ...after].some((word) => /^(run-all|stack|-a|--all|--graph)(=|$)/.test(word))) {
    throw new UsageError("a run over several Terragrunt units has no one plan to check; wrap the cluster's unit alone");
  }
  const isOwn = (word: string, index: number): boolean =>
    before.includes('--')
      ? false
      : /^--(?!auto-approve|destroy|var\b|target|exclude)/.test(word) ||
        (!word.startsWith('-') && /^--[^=]+$/.test(after[index - 1] ?? '') && isOwn(after[index - 1] ?? '', index - 1));
  return { own: after.filter(isOwn), passed: after.filter((word, index) => !isOwn(word, index)) };
}

function notADestroy(): UsageError {
  return new UsageError(
    'the command after -- must be terraform, tofu or terragrunt with "destroy", "apply -destroy" or "apply PLAN"',
  );
}
