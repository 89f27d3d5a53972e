import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';

/** Keeps a stage's whole report in Terraform's data directory. Gives its path, or undefined if it cannot be written. */
export async function writeDetailFile(stage: string, text: string): Promise<string | undefined> {
  const directory = process.env.TF_DATA_DIR ?? '.terraform';
  const path = resolve(existsSync(directory) ? directory : tmpdir(), `unmoor-report-${stage}-${process.pid}.txt`);
  return writeFile(path, text, { flag: 'wx' }).then(
    () => path,
    () => undefined,
  );
}
