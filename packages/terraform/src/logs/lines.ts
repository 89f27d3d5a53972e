import { stripVTControlCharacters } from 'node:util';

/** One line of a log, without what a terminal, a CI system or a wrapper put around it. */
export interface Line {
  readonly text: string;
  /** It is inside one of Terraform's boxes. */
  readonly boxed: boolean;
}

const BOX_EDGE = '│';
const TIME = String.raw`\[?(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?\]?`;
/** A time, a stream, a unit in brackets, Terragrunt's name for the program, and a container's name before a bar. */
const PREFIX = new RegExp(
  String.raw`^(?:[ \t]{0,8}(?:${TIME}|STD(?:ERR|OUT)|\[[\w./-]{1,80}\]|(?:terraform|tofu):|[\w.-]{1,40} {1,20}\|)(?= |$)){1,6}`,
);

export function linesOf(log: string): Line[] {
  // A log that is copied from a web page has no-break spaces.
  const lines = stripVTControlCharacters(log)
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/);
  return lines.map((line) => {
    // In a log of JSON lines, the line breaks and quotes of a message are escaped.
    const plain = line.replaceAll(/\\[nt]/g, ' ').replaceAll('\\"', '"');
    const edge = plain.indexOf(BOX_EDGE);
    return { text: (edge < 0 ? plain.replace(PREFIX, '') : plain.slice(edge + 1)).trim(), boxed: edge >= 0 };
  });
}
