import { flagsFor } from '@unmoor/library/option-table';
import type { Command } from '../command.js';
import { EXAMPLES } from './examples.js';

export const why: Command = {
  name: 'why',
  summary: 'show what holds a network, a part of one, or a certificate',
  description: 'Follows each holder down to its Kubernetes object, and says what frees it. Changes nothing.',
  argument: { syntax: '<ID|FILE...>', help: 'what will not go, or the log of the tool that failed, or - for stdin' },
  flags: flagsFor('why'),
  examples: EXAMPLES.why,
  async run({ library, args, options, finish }) {
    const { idsIn } = await import('../session/logs.js');
    return finish(await library.why(await idsIn(args), options));
  },
};
