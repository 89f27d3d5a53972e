// The build replaces this file with the module's text: see scripts/bundle.js.
import { readdirSync, readFileSync } from 'node:fs';

/** The module that this unmoor has. */
export interface ModuleSource {
  readonly version: string;
  /** The text of each file, by its name. */
  readonly files: Readonly<Record<string, string>>;
}

export function moduleSource(): ModuleSource {
  const read = (path: string): string => readFileSync(new URL(path, import.meta.url), 'utf8');
  const names = readdirSync(new URL('../../module', import.meta.url)).filter((name) => name.endsWith('.tf'));
  const { version } = JSON.parse(read('../../../../package.json')) as { version: string };
  return { version, files: Object.fromEntries(names.map((name) => [name, read(`../../module/${name}`)])) };
}
