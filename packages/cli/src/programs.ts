import { COMMANDS, HOOK_COMMANDS } from './commands/index.js';
import type { Program } from './program.js';

export const UNMOOR_HOOK: Program = {
  name: 'unmoor-hook',
  summary: "The two stages that unmoor's Terraform module runs during a destroy. They act only under one.",
  commands: HOOK_COMMANDS,
};

export const UNMOOR: Program = {
  name: 'unmoor',
  summary:
    'Finds the cloud resources that a Kubernetes cluster made, proves whose they are, and removes them.\n' +
    'Without --yes, a command shows its plan and changes nothing.',
  commands: COMMANDS,
  // The module calls the hook this way, so that one file on the PATH is enough.
  groups: [
    { name: 'hook', summary: 'what the Terraform module runs; the same as unmoor-hook', commands: HOOK_COMMANDS },
  ],
};
