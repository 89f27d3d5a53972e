import type { Command } from '../command.js';
import { bashScript } from './bash.js';
import { zshScript } from './zsh.js';

/** What writes the completion script, by shell. */
export const SCRIPTS: ReadonlyMap<string, (commands: readonly Command[]) => string> = new Map([
  ['bash', bashScript],
  ['zsh', zshScript],
]);
