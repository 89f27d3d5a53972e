import { messageOf, UsageError } from '../errors.js';
import { decodeText } from './text.js';

export const MEBIBYTE = 1024 * 1024;

/** For certificates, keys and tokens. A bundle of all public authorities has a twentieth of it. */
export const MAX_CREDENTIAL_BYTES = 4 * MEBIBYTE;

/** Reads a user's text file, within a limit. */
export async function readText(stream: AsyncIterable<Uint8Array>, source: string, maxBytes: number): Promise<string> {
  return decodeText(await readBytes(stream, source, maxBytes));
}

/** Reads a stream that holds a user's file, and gives up as soon as it passes the limit. */
export async function readBytes(stream: AsyncIterable<Uint8Array>, source: string, maxBytes: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > maxBytes) break;
      chunks.push(chunk);
    }
  } catch (cause) {
    throw new UsageError(`cannot read ${source}: ${messageOf(cause)}`, { cause });
  }
  if (size > maxBytes) throw new UsageError(`${source} is larger than the limit of ${maxBytes / MEBIBYTE} MiB`);
  return Buffer.concat(chunks);
}
