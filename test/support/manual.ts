import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './parts.js';

export const readPage = (page: string) => readFileSync(join(ROOT, page), 'utf8');

export const blocksIn = (page: string, language: string) =>
  [...readPage(page).matchAll(/^```(\w+)\n([^]*?)^```/gm)].flatMap((it) => (it[1] === language ? it[2] : []));

/** The lines of a page's shell blocks, without their comments. */
export const linesIn = (page: string) =>
  blocksIn(page, 'sh').flatMap((block) =>
    block
      .trim()
      .split('\n')
      .map((line) => line.replace(/ +#.*/, '')),
  );

/** Those that run unmoor, as its arguments, with these values for their placeholders. */
export const commandsIn = (page: string, values: Record<string, string> = {}) =>
  linesIn(page)
    .filter((line) => line.startsWith('unmoor '))
    .map((line) =>
      line
        .split(' ')
        .slice(1)
        .map((word) => values[word] ?? word),
    );
