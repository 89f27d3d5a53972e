import type { Command } from '../command.js';
import { EXIT } from '../exit.js';

/** `commands` gives the table that this command is itself a row of. */
export function completion(commands: () => readonly Command[]): Command {
  return {
    name: 'completion',
    summary: 'print a script that completes commands and flags in a shell',
    argument: { syntax: '<bash|zsh>', help: 'the shell' },
    flags: [],
    examples: {
      'In ~/.bashrc': 'eval "$(unmoor completion bash)"',
      'In ~/.zshrc, after compinit': 'eval "$(unmoor completion zsh)"',
    },
    async run({ library, args: [shell = ''] }) {
      const { SCRIPTS } = await import('../completion/scripts.js');
      const script = SCRIPTS.get(shell);
      if (!script) throw new library.UsageError(`there is no completion for "${shell}"; give bash or zsh`);
      process.stdout.write(script(commands()));
      return EXIT.ok;
    },
  };
}
