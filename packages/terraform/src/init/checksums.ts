// How `init` tells a file that unmoor wrote from one that a user edited.
import { createHash } from 'node:crypto';
import { parseJson, validate } from '@unmoor/core';
import { z } from 'zod';

export const RECORD_FILE = 'checksums.json';

const recordSchema = z.object({
  unmoor: z.string().regex(/^\d+\.\d+\.\d+/, 'must be a version'),
  // A file that is listed here may be removed, so a name must not lead out of the folder.
  files: z.record(z.string().regex(/^[\w-]+\.tf$/), z.string()),
});

/** Which unmoor wrote the module, and the checksum of each file then. */
export type ModuleRecord = z.output<typeof recordSchema>;

/** The module of 0.1.0, which users copied by hand and which has no record. */
export const HAND_COPIED: ModuleRecord = {
  unmoor: '0.1.0',
  files: {
    'main.tf': 'dd1fbfe4935af91a63918f141d6164c828a9881ddb1c1a115d0ff3ca271ef666',
    'variables.tf': '729f9a8fd6dc75fe2920007cb3354cb8be04cec815d152ae632980aa52c57c8b',
    'versions.tf': '0520889a1400b7a4de30c360e7682c6dbc4141137b8426f0c949b920796b6f70',
  },
};

/** The same whatever Git or an editor did to the ends of the lines and of the file. */
export function checksumOf(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n').trimEnd()).digest('hex');
}

export function parseRecord(text: string, source: string): ModuleRecord {
  return validate(recordSchema, parseJson(text, source), source);
}
