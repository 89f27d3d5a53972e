import { beforeAll, describe, expect, test } from 'vitest';
import { COMMANDS } from '../../../packages/cli/src/commands/index.js';
import { describeNeeding, useSandbox, waitFor } from '../../support/index.js';

const sandbox = useSandbox();

const SHELLS = {
  bash: { start: 'bash --norc', setUp: 'eval "$(unmoor completion bash)"' },
  zsh: { start: 'zsh -f', setUp: 'autoload -U compinit; compinit -u; eval "$(unmoor completion zsh)"' },
  'zsh, from $fpath': {
    start: 'zsh -f',
    setUp: 'mkdir fn; unmoor completion zsh >fn/_unmoor; fpath+=($PWD/fn); autoload -U compinit; compinit -uD',
  },
};

/** What is typed before the Tab key, and the words that the line then has. */
const LINES = {
  tear: ['teardown'],
  'sweep --max-d': ['sweep', '--max-deletions'],
  'sweep --yes --data d': ['sweep', '--yes', '--data', 'delete'],
  'sweep --provider=op': ['sweep', '--provider=openstack'],
  'sweep --keep a --kee': ['sweep', '--keep', 'a', '--keep'],
  'sweep --state my': ['sweep', '--state', 'my plan.json'],
  'sweep --cluster my': ['sweep', '--cluster', 'my'],
  'scan --max-d': ['scan', '--max-d'],
  'apply my': ['apply', 'my plan.json'],
  'init sta': ['init', expect.stringMatching(/^stack\/?$/)],
  'completion z': ['completion', 'zsh'],
  'destroy -- terraform --max-d': ['destroy', '--', 'terraform', '--max-d'],
};

describeNeeding(['tmux', 'zsh'], 'the Tab key', () => {
  beforeAll(() => {
    for (const file of ['my plan.json', 'stack/main.tf', 'state.txt']) sandbox.write(file, '');
  });

  test.each(Object.keys(SHELLS))('completes in %s', async (shell) => {
    const tmux = (...args) =>
      sandbox.run('tmux', ['-f', '/dev/null', '-S', sandbox.path(`tmux-${shell}`), ...args], { reject: true });
    const screen = async () => (await tmux('capture-pane', '-p')).stdout;
    const typed = async () => [...(await screen()).matchAll(/^words:(.*)\|$/gm)].map(([, line]) => line.split('|'));
    await tmux('new-session', '-d', '-x', '200', '-y', '100', SHELLS[shell].start);
    try {
      // From here on, `unmoor` only shows its arguments.
      const show = `unmoor() { printf words:; printf '%s|' "$@"; echo; }; unmoor ready`;
      await tmux('send-keys', `${SHELLS[shell].setUp}; ${show}`, 'Enter');
      for (const [index, line] of Object.keys(LINES).entries()) {
        await waitFor('the prompt', async () => (await typed()).length > index);
        await tmux('send-keys', `unmoor ${line}`, 'Tab', 'Enter');
      }
      await waitFor('the last line', async () => (await typed()).length > Object.keys(LINES).length);
      expect(await typed(), await screen()).toEqual([['ready'], ...Object.values(LINES)]);
    } finally {
      await tmux('kill-session');
    }
  });
});

describe('unmoor completion', () => {
  test.each(['bash', 'zsh'])('has every command and flag for %s', async (shell) => {
    const { stdout } = await sandbox.unmoor(['completion', shell]);
    const branches = stdout.split(/^ {4}(?=\w+\)$)/m);
    for (const { name, flags } of COMMANDS) {
      const words = branches.find((branch) => branch.startsWith(`${name})`)).match(/--[\w-]+/g);
      expect(words).toEqual(expect.arrayContaining([...flags, 'help'].map((flag) => `--${flag}`)));
    }
  });

  test('names the shells that it knows', async () => {
    const result = await sandbox.unmoor(['completion', 'fish']);
    expect(result).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining('give bash or zsh') });
  });
});
