// A drain deletes what ties a cluster's IDs to its name, and the sweep is another process. A file carries the IDs over.
// Without it the sweep lists the same resources as undecided, so a file that cannot be written or read is passed over.
import { createHash } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import type { Variables } from '../command/parse.js';
import { directoryOf } from './drains.js';

type Named = Record<string, string[]>;

const namedSchema = z.record(z.string(), z.array(z.string()));

export class Handover {
  readonly #file: string;

  /** `cluster` is whatever tells the stack's clusters apart. */
  constructor(variables: Variables, cluster: readonly unknown[]) {
    const digest = createHash('sha256').update(JSON.stringify(cluster)).digest('hex');
    this.#file = join(directoryOf(variables), `unmoor-ids-${digest.slice(0, 16)}.json`);
  }

  write(named: Named): Promise<void> {
    return writeFile(this.#file, JSON.stringify(named)).catch(() => undefined);
  }

  read(): Promise<Named> {
    return readFile(this.#file, 'utf8')
      .then((text) => namedSchema.parse(JSON.parse(text)))
      .catch(() => ({}));
  }

  /** A later cluster of the same name has other IDs. */
  clear(): Promise<void> {
    return rm(this.#file).catch(() => undefined);
  }
}
