import { flagsFor } from '@unmoor/library/option-table';
import type { Command } from '../command.js';
import { EXAMPLES } from './examples.js';

export const prune: Command = {
  name: 'prune',
  summary: 'sweep every dead cluster whose name matches a pattern',
  description:
    'Lists the account once. Clusters that are alive, or may be, are listed and untouched. --region repeats.',
  flags: flagsFor('prune'),
  examples: EXAMPLES.prune,
  run: async ({ library, options, finish }) => finish(await library.prune(options)),
};
