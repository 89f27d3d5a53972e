import { ALL_FLAGS, type Flag } from '@unmoor/library/option-table';
import { capitalised } from '@unmoor/library/render/capitalised';
import { printable } from '@unmoor/library/render/printable';
import { Command as Parser, InvalidArgumentError, Option } from 'commander';
import type { Command } from './command.js';
import { helpOf, type FlagValues } from './flags.js';

export interface Program {
  readonly name: string;
  readonly summary: string;
  readonly commands: readonly Command[];
  /** Programs that run as one of its commands: `unmoor hook drain`. */
  readonly groups?: readonly Program[];
}

export interface Invocation {
  readonly command: Command;
  readonly flags: FlagValues;
  readonly args: readonly string[];
}

type Start = (call: Invocation) => Promise<void>;

const EXIT_CODES =
  'Exit codes: 0 planned or clean, 1 incomplete, 2 bad usage, 3 refused by a safety check, 4 --check found work.';

/** Builds the parser. It throws a `CommanderError` instead of exiting, and has printed the reason by then. */
export function createParser(program: Program, version: string, start: Start): Parser {
  const root = new Parser(program.name).version(version).enablePositionalOptions().exitOverride();
  addCommands(root, program, [program.name], start);
  return root;
}

/** `path` has the words that lead to `parent`, from the name of the executable on. */
function addCommands(parent: Parser, program: Program, path: readonly string[], start: Start): void {
  parent.description(program.summary);
  parent.addHelpText('after', `\nRun \`${path.join(' ')} COMMAND --help\` for its flags and examples.`);
  reportErrors(parent, path);
  for (const command of program.commands) {
    const parser = parent.command(command.name).summary(command.summary);
    parser.description([capitalised(command.summary), command.description].filter(Boolean).join('.\n\n'));
    if (command.argument) parser.argument(command.argument.syntax, command.argument.help);
    const options = addFlags(parser, command.flags);
    reportErrors(parser, [...path, command.name]);
    parser.addHelpText('after', `\nExamples:\n${examplesOf(command)}\n\n${EXIT_CODES}`).action(async () => {
      const given = options.map((option) => [option.name(), parser.getOptionValue(option.attributeName())] as const);
      const flags = Object.fromEntries(given.filter(([, value]) => value !== undefined)) as FlagValues;
      await start({ command, flags, args: parser.args });
    });
  }
  for (const group of program.groups ?? [])
    addCommands(parent.command(group.name), group, [...path, group.name], start);
}

function addFlags(parser: Parser, names: readonly string[]): Option[] {
  const options: Option[] = [];
  let heading = '';
  for (const [name, flag] of ALL_FLAGS) {
    heading = flag.heading ?? heading;
    if (!names.includes(name)) continue;
    const syntax = `${flag.short ? `-${flag.short}, ` : ''}--${name}${flag.value ? ` <${flag.value}>` : ''}`;
    const option = new Option(syntax, helpOf(name, flag)).helpGroup(heading);
    if (flag.value) option.argParser((value, previous: string | string[] | undefined) => take(flag, value, previous));
    parser.addOption(option);
    options.push(option);
  }
  return options;
}

function take(flag: Flag, value: string, previous: string | string[] | undefined): string | string[] {
  // An unset shell variable leaves `--keep $ID --check` with a flag for its value, and without that flag.
  if (value.startsWith('--')) throw new InvalidArgumentError('Its value is missing');
  if (flag.repeats) return [previous ?? [], value].flat();
  if (previous !== undefined && previous !== value) throw new InvalidArgumentError('Give it only once');
  return value;
}

function reportErrors(parser: Parser, path: readonly string[]): void {
  const [program = ''] = path;
  parser.configureOutput({
    outputError(text, write) {
      const cause = text
        .trim()
        .replace(/^error: /, '')
        .replace(/\.$/, '');
      write(`${program}: ${printable(cause)}; see \`${path.join(' ')} --help\`\n`);
    },
  });
}

function examplesOf({ examples }: Command): string {
  return Object.entries(examples)
    .map(([purpose, line]) => `  # ${purpose}\n  ${line}`)
    .join('\n');
}
