import { createReadStream, existsSync } from 'node:fs';
import { MEBIBYTE, readText } from '@unmoor/core';

const MAX_BYTES = 16 * MEBIBYTE;

export function readFileText(path: string): Promise<string> {
  return readText(createReadStream(path), path, MAX_BYTES);
}

export async function readIfPresent(path: string): Promise<string | undefined> {
  return existsSync(path) ? readFileText(path) : undefined;
}
