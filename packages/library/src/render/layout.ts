// Lines and blocks of plain text.
import type picocolors from 'picocolors';
import wrapAnsi from 'wrap-ansi';
import { CLOUDS } from '../option-table.js';

export type Block = string[];

export interface Style {
  readonly colors: ReturnType<typeof picocolors.createColors>;
  /** Where prose wraps. Absent for a pipe or a file, where one sentence stays one line for `grep`. */
  readonly width?: number;
}

const NARROWEST_PROSE = 16;

/** Where a sentence turns into a command. In prose, the names of other programs have capitals. */
const PROGRAMS = ['kubectl', 'helm', ...CLOUDS.map(({ name }) => name)];
const COMMAND = new RegExp(`(?<= )(?:(?:${PROGRAMS.join('|')}) [a-z-]|unmoor [a-z]+ (?:[\\w./-]+ )?--)`);

/**
 * Wraps between words, so that an ID is never split. `first` and `rest` are plain prefixes of one width. A command that
 * does not fit gets a line of its own, unwrapped and with no prefix but spaces, so that it can be copied.
 */
export function prose(text: string, { width }: Style, first = '', rest = ' '.repeat(first.length)): Block {
  const room = width === undefined ? Infinity : Math.max(width - rest.length, NARROWEST_PROSE);
  if (text.length <= room) return [first + text];
  const start = text.search(COMMAND);
  const words = start < 0 ? text : text.slice(0, start);
  const lines = wrapAnsi(words, room).split('\n');
  return [
    ...lines.map((line, index) => (index === 0 ? first : rest) + line),
    ...(start < 0 ? [] : [' '.repeat(rest.length + 2) + text.slice(start)]),
  ];
}

/** One long name must not push every other line out with it. */
const WIDEST_COLUMN = 64;

export function columnWidth(cells: readonly string[]): number {
  return cells.reduce((widest, { length }) => (length > WIDEST_COLUMN ? widest : Math.max(widest, length)), 0);
}

/** Joins blocks of lines, with an empty line between those that have any. */
export function paragraphs(blocks: readonly Readonly<Block>[]): string {
  const filled = blocks.filter((block) => block.length > 0);
  return `${filled.map((block) => block.join('\n')).join('\n\n')}\n`;
}
