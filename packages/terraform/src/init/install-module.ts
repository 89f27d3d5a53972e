import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { listAll, messageOf, unique, UsageError } from '@unmoor/core';
import { checksumOf, HAND_COPIED, parseRecord, RECORD_FILE, type ModuleRecord } from './checksums.js';
import { readIfPresent } from './files.js';
import { moduleSource, type ModuleSource } from './module-source.js';

/** Where the module lies in a root module. */
export const MODULE_PATH = 'modules/unmoor';

/** Users of Terraform 1.4 have to delete this file, so an upgrade does not bring it back. */
const OPTIONAL_FILE = 'checks.tf';

/** What became of the module's folder. */
export interface ModuleChange {
  readonly outcome: 'written' | 'upgraded' | 'unchanged' | 'refused';
  /** The module's folder. */
  readonly path: string;
  /** The version of this unmoor, and of its module. */
  readonly version: string;
  /** Why it was refused, and how to go on. */
  readonly problems: readonly string[];
  readonly notes: readonly string[];
}

/** One file's checksums: on disk, and in this unmoor's module. Each is absent where there is no such file. */
interface FileState {
  readonly name: string;
  readonly found?: string;
  readonly wanted?: string;
}

/** Writes or upgrades the module. It replaces only what unmoor wrote, and leaves the user's own files alone. */
export async function installModule(root: string, source: ModuleSource = moduleSource()): Promise<ModuleChange> {
  const path = join(root, MODULE_PATH);
  const record = await readRecord(join(path, RECORD_FILE));
  const names = unique([...Object.keys(source.files), ...Object.keys(record?.files ?? {})]);
  const files = await Promise.all(names.map((name) => stateOf(name, path, source)));
  const result = { path, version: source.version, problems: [], notes: [] };

  const problems = objectionsTo(files, record, source);
  if (problems.length > 0) return { ...result, outcome: 'refused', problems };

  const isNew = files.every(({ found }) => found === undefined);
  const isLeftOut = ({ name, found }: FileState): boolean =>
    name === OPTIONAL_FILE && found === undefined && !isNew && record?.files[name] !== undefined;
  const outdated = files.filter((file) => file.found !== file.wanted && !isLeftOut(file));
  const checksums = Object.entries(source.files).map(([name, text]) => [name, checksumOf(text)] as const);
  const newRecord: ModuleRecord = { unmoor: source.version, files: Object.fromEntries(checksums) };
  try {
    await mkdir(path, { recursive: true });
    for (const { name } of outdated) await replace(join(path, name), source.files[name]);
    // Last, so that the old record still vouches for the old files if this run is cut off.
    if (JSON.stringify(newRecord) !== JSON.stringify(record)) {
      await replace(join(path, RECORD_FILE), `${JSON.stringify(newRecord, null, 2)}\n`);
    }
  } catch (cause) {
    throw new UsageError(`cannot write the module to ${path}: ${messageOf(cause)}`, { cause });
  }
  const notes = files
    .filter(isLeftOut)
    .map(({ name }) => `${name} was deleted, and stays so. To get it back, delete ${RECORD_FILE} and run init again.`);
  return { ...result, notes, outcome: isNew ? 'written' : outdated.length > 0 ? 'upgraded' : 'unchanged' };
}

async function readRecord(path: string): Promise<ModuleRecord | undefined> {
  try {
    const text = await readIfPresent(path);
    return text === undefined ? undefined : parseRecord(text, path);
  } catch (cause) {
    throw new UsageError(`${messageOf(cause)}; restore it or delete it`, { cause });
  }
}

async function stateOf(name: string, folder: string, { files }: ModuleSource): Promise<FileState> {
  const texts = [await readIfPresent(join(folder, name)), files[name]];
  const [found, wanted] = texts.map((text) => (text === undefined ? undefined : checksumOf(text)));
  return { name, found, wanted };
}

function objectionsTo(files: readonly FileState[], record: ModuleRecord | undefined, source: ModuleSource): string[] {
  if (record && record.unmoor.localeCompare(source.version, 'en', { numeric: true }) > 0) {
    return [`The module is that of unmoor ${record.unmoor}, and this is ${source.version}. Upgrade unmoor.`];
  }
  const edited = files
    .filter(
      ({ name, found, wanted }) => ![undefined, wanted, record?.files[name], HAND_COPIED.files[name]].includes(found),
    )
    .map(({ name }) => name);
  if (edited.length === 0) return [];
  return [
    `${listAll(edited, 'and')} ${edited.length > 1 ? 'are' : 'is'} not as unmoor wrote ${edited.length > 1 ? 'them' : 'it'}.`,
    'Move each edited file out of the folder, and run init again. Keep your changes in a file override.tf there, which init leaves alone.',
  ];
}

/** By a rename, so that no file is ever half written. Without a text, the file is removed. */
async function replace(path: string, text: string | undefined): Promise<void> {
  if (text === undefined) return rm(path);
  const draft = `${path}.${process.pid}.tmp`;
  await writeFile(draft, text, { flag: 'wx' });
  await rename(draft, path);
}
