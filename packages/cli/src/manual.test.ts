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

const listed = (flags) => flags.map((flag) => `\`--${flag}\``).join(' ');
const without = (flags, others) => flags.filter((flag) => !others.includes(flag));
const titleOf = ({ program, name }) => `${program} ${name}`;
const sentencesOf = ({ description = '' }) => description.split(/(?<=\.) /);

const logsIn = ({ flags }) => flags.includes('provider');
const COMMON = Object.keys(FLAGS).filter((flag) => commands.filter(logsIn).every(({ flags }) => flags.includes(flag)));

/** A command's flags: by how they differ from the closest earlier command's, if that is little, or else from the common ones. */
function flagsOf(command, earlier) {
  const own = Object.keys(FLAGS).filter((flag) => command.flags.includes(flag));
  if (!logsIn(command)) return own.length > 0 && `Flags: ${listed(own)}.`;
  const distance = (flags) => without(own, flags).length + without(flags, own).length;
  const [closest] = earlier.filter(logsIn).sort((a, b) => distance(a.flags) - distance(b.flags));
  const isClose = closest && distance(closest.flags) <= 4 && distance(COMMON) > 10;
  const [label, base] = isClose ? [`those of \`${titleOf(closest)}\``, closest.flags] : ['the common ones', COMMON];
  const [more, fewer] = [without(own, base), without(base, own)];
  const parts = [label, more.length > 0 && `plus ${listed(more)}`, fewer.length > 0 && `without ${listed(fewer)}`];
  return `Flags: ${parts.filter(Boolean).join(', ')}.`;
}

/** The hook's stages begin with the same sentences, which are given once. */
function descriptionOf(command, previous) {
  const sentences = sentencesOf(command);
  const own = without(sentences, previous ? sentencesOf(previous) : []);
  if (sentences.length - own.length < 2) return sentences.join(' ');
  return [`It acts under the same conditions as \`${previous.name}\`.`, ...own].join(' ');
}

function sectionOn(command, index) {
  const { summary, argument, examples } = command;
  return [
    `### ${titleOf(command)}`,
    escaped(`${capitalised(summary)}. ${descriptionOf(command, commands[index - 1])}`),
    argument && `\`${argument.syntax}\`: ${argument.help}.`,
    ['```sh', Object.values(examples)[0], '```'].join('\n'),
    flagsOf(command, commands.slice(0, index)),
  ].filter(Boolean);
}

function flagList() {
  const lines = Object.entries(FLAGS).flatMap(([name, { heading, short, value }]) => [
    ...(heading ? [`\n**${heading.replace(/:$/, '')}**\n`] : []),
    `- \`${short ? `-${short}, ` : ''}--${name}${value ? ` ${value}` : ''}\`: ${helpOf(name, FLAGS[name])}`,
  ]);
  return [`Every command that takes \`--provider\` has these common flags: ${listed(COMMON)}.`, ...lines].join('\n');
}

test('docs/commands.md has every command and flag as --help does (vitest --update rewrites it)', async () => {
  const [written] = readFileSync(MANUAL, 'utf8').split('\n## Flags\n');
  const sections = [
    '`unmoor COMMAND --help` has more examples. `unmoor hook` is the same as `unmoor-hook`.',
    ...commands.flatMap(sectionOn),
  ];
  const manual = [written, '## Flags', flagList(), '## Commands', ...sections].join('\n\n');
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
    const [name, ...args] = split(line.replace(/^unmoor hook /, 'unmoor-hook '));
    const parser = createParser({ name, summary: '', commands: PROGRAMS[name] }, '0', async ({ flags }) =>
      toOptions(flags),
    );
    await parser.parseAsync(args, { from: 'user' }).catch((error) => faults.push(`${line}: ${error.message}`));
  }
  expect(faults).toEqual([]);
});
