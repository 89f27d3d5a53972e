import type { Command } from '../command.js';
import { EXIT } from '../exit.js';

export const init: Command = {
  name: 'init',
  summary: 'write the Terraform module into a stack, or upgrade it there',
  description:
    'Writes DIR/modules/unmoor, and prints the block to paste, filled in from the stack where it can tell. ' +
    'If a file of the module was edited, it changes nothing and exits 3. It needs no login.',
  argument: { syntax: '[DIR]', help: 'the root module (default: the current directory)' },
  flags: [],
  examples: { 'In the root module': 'unmoor init', 'Add the block to a file': 'unmoor init infra >> infra/unmoor.tf' },
  async run({ library, args: [directory], say }) {
    const { describeInit } = await import('../terraform/init-text.js');
    const result = await library.init(directory);
    const { before, after } = describeInit(result);
    // Only the block goes to stdout, so that it can be redirected into a file.
    for (const line of before) say(line);
    process.stdout.write(result.block ?? '');
    for (const line of after) say(line);
    return result.outcome === 'refused' ? EXIT.refused : EXIT.ok;
  },
};
