import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Decodes UTF-8, or UTF-16 that has a byte-order mark. A byte that is not valid becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** Counts without splitting, since a file of line breaks has tens of millions. It stops just past `most`. */
export function countLines(text: string, most = Infinity): number {
  const lineBreak = /\r\n?|\n/g;
  let lines = 1;
  while (lines <= most && lineBreak.test(text)) lines++;
  return lines;
}
