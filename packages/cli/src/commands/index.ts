import type { Command } from '../command.js';
import { apply } from './apply.js';
import { completion } from './completion.js';
import { destroy } from './destroy.js';
import { doctor } from './doctor.js';
import { external } from './external.js';
import { init } from './init.js';
import { leftovers } from './leftovers.js';
import { prune } from './prune.js';
import { scan } from './scan.js';
import { show } from './show.js';
import { sweep } from './sweep.js';
import { teardown } from './teardown.js';
import { thaw } from './thaw.js';
import { unstick } from './unstick.js';
import { why } from './why.js';

export const COMMANDS: readonly Command[] = [
  sweep,
  teardown,
  apply,
  show,
  destroy,
  why,
  scan,
  prune,
  unstick,
  leftovers,
  thaw,
  doctor,
  external,
  init,
  completion(() => COMMANDS),
];

export { HOOK_COMMANDS } from './hook.js';
