import type { Command } from '../command.js';
import { EXIT } from '../exit.js';

export const show: Command = {
  name: 'show',
  summary: 'print a saved plan or report, in any format',
  description: 'Needs no login, and says how old the file is. Exits 0 whatever the outcome in the file is.',
  argument: { syntax: '<FILE>', help: 'what --out or --json wrote, or - for stdin' },
  flags: ['json', 'markdown', 'html', 'verbose'],
  examples: {
    'Review a plan, with its evidence': 'unmoor show plan.json --verbose',
    'For a pull request and a change request': 'unmoor show plan.json --markdown --html plan.html',
  },
  async run({ library, args: [file = ''], finish }) {
    await finish(await library.readPlan(file === '-' ? process.stdin : file));
    return EXIT.ok;
  },
};
