import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FLAGS } from '@unmoor/library/option-table';
import { capitalised } from '@unmoor/library/render/capitalised';
import { format, resolveConfig } from 'prettier';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { ROOT } from '../../../test/support/parts.js';
import { COMMANDS, HOOK_COMMANDS } from './commands/index.js';
import { EXIT } from './exit.js';
import { helpOf } from './flags.js';
import { createParser } from './program.js';
import { toOptions } from './session/options.js';

const MANUAL = join(ROOT, 'docs/commands.md');
const PROGRAMS = { unmoor: COMMANDS, 'unmoor-hook': HOOK_COMMANDS };
const commands = Object.entries(PROGRAMS).flatMap(([program, all]) => all.map((it) => ({ ...it, program })));

const escaped = (text) => text.replaceAll('<', '\\<');
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

function sectionOn({ program, name, summary, description = '', argument, flags, examples }) {
  const own = Object.keys(FLAGS).filter((flag) => flags.includes(flag));
  return [
    `### ${program} ${name}`,
    escaped(`${capitalised(summary)}. ${description}`),
    argument && `\`${argument.syntax}\`: ${argument.help}.`,
    ['```sh', ...Object.entries(examples).flatMap(([purpose, line]) => [`# ${purpose}`, line]), '```'].join('\n'),
    own.length > 0 && `Flags: ${own.map((flag) => `\`--${flag}\``).join(' ')}`,
  ].filter(Boolean);
}

function flagTable() {
  const rows = Object.entries(FLAGS).map(([name, { short, value }]) =>
    row([`\`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}\``, helpOf(name, FLAGS[name])]),
  );
  return [row(['Flag', 'Meaning']), row(['-', '-']), ...rows].join('\n');
}

test('docs/commands.md has every command and flag as --help does (vitest --update rewrites it)', async () => {
  const [written] = readFileSync(MANUAL, 'utf8').split('\n## Flags\n');
  const manual = [written, '## Flags', flagTable(), '## Commands', ...commands.flatMap(sectionOn)].join('\n\n');
  await expect(await format(manual, { ...(await resolveConfig(MANUAL)), filepath: MANUAL })).toMatchFileSnapshot(
    MANUAL,
  );
  expect(
    written
      .match(/(?<=^\| )\d(?= )/gm)
      .slice(0, 5)
      .map(Number),
  ).toEqual(Object.values(EXIT));
});

test('every command has an example, and every flag a command', () => {
  expect(commands.filter(({ examples }) => Object.keys(examples).length === 0)).toEqual([]);
  expect(Object.keys(FLAGS).filter((name) => !commands.some(({ flags }) => flags.includes(name)))).toEqual([]);
});

/** The unmoor command lines in the manual's shell blocks, up to a pipe, a redirection or a comment. */
function commandLinesIn(page) {
  const blocks = readFileSync(join(ROOT, page), 'utf8').match(/^```(sh|bash|shell)\n[^]*?^```/gm) ?? [];
  const lines = blocks.join('\n').replaceAll('\\\n', ' ');
  return [...lines.matchAll(/(?:^|\| |npx )(unmoor(?:-hook)? [a-z].*?)(?= [|#>]| 2>| &&|$)/gm)].map(([, line]) => line);
}

const pages = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));

test.each(pages.map((name) => `docs/${name}`))('the command lines in %s are good usage', async (page) => {
  const faults = [];
  for (const line of commandLinesIn(page).filter((it) => !it.includes('--help'))) {
    const [name, ...args] = split(line);
    const parser = createParser({ name, summary: '', commands: PROGRAMS[name] }, '0', async ({ flags }) =>
      toOptions(flags),
    );
    await parser.parseAsync(args, { from: 'user' }).catch((error) => faults.push(`${line}: ${error.message}`));
  }
  expect(faults).toEqual([]);
});
