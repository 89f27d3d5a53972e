import { flagsFor } from '@unmoor/library/option-table';
import type { Command } from '../command.js';
import { EXAMPLES } from './examples.js';

const GUARD =
  'Acts under `terraform destroy` or `apply -destroy` without -target or -exclude, under a saved plan that destroys ' +
  'the cluster, or with UNMOOR_CONFIRM=<cluster>. ' +
  'Otherwise it exits 3, with --yes too. UNMOOR_SKIP=1 passes over it. It spares what the running Terraform manages.';

const drain: Command = {
  name: 'drain',
  summary: 'the teardown of a cluster, before Terraform destroys it',
  description: `${GUARD} If the API server cannot be reached, it warns and exits 0.`,
  flags: flagsFor('hook'),
  brief: true,
  examples: EXAMPLES.hookDrain,
  run: async (session) => (await import('../terraform/stage.js')).runStage('drain', session),
};

const sweep: Command = {
  name: 'sweep',
  summary: 'the sweep of a cluster, while Terraform destroys it',
  description: `${GUARD} It waits while the cluster goes down; if nothing moves for --grace, it warns and exits 0.`,
  flags: flagsFor('hook'),
  brief: true,
  examples: EXAMPLES.hookSweep,
  run: async (session) => (await import('../terraform/stage.js')).runStage('sweep', session),
};

const check: Command = {
  name: 'check',
  summary: "tell unmoor's Terraform module, at plan time, that the hook is installed and can log in",
  flags: [],
  examples: EXAMPLES.hookCheck,
  run: async (session) => (await import('../terraform/check.js')).runCheck(session),
};

export const HOOK_COMMANDS: readonly Command[] = [drain, sweep, check];
