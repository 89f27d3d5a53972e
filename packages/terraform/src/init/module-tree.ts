import { join, resolve } from 'node:path';
import { parseJson, validate } from '@unmoor/core';
import { z } from 'zod';
import { readConfiguration, type Block, type Configuration } from './configuration.js';
import { readIfPresent } from './files.js';

/** A module with those that it calls. */
export interface ModuleTree {
  readonly blocks: Configuration;
  /** By the address of the call. A module from a registry or from Git is here only after `terraform init`. */
  readonly children: ReadonlyMap<string, ModuleTree>;
}

/** What `terraform init` records of the modules that it has fetched. */
const FETCHED = '.terraform/modules/modules.json';
const fetchedSchema = z.object({ Modules: z.array(z.object({ Key: z.string(), Dir: z.string() })) });

export function sourceOf({ address, attributes: { source } }: Block): string | undefined {
  return address.startsWith('module.') && typeof source === 'string' ? source : undefined;
}

export function isLocalSource(source: string): boolean {
  return /^\.\.?[/\\]/.test(source);
}

/** Reads a root module and what it calls, except the calls that `isSkipped` names. */
export async function readModuleTree(root: string, isSkipped: (call: Block) => boolean): Promise<ModuleTree> {
  const fetched = await fetchedModules(root);

  async function read(directory: string, keys: readonly string[], above: readonly string[]): Promise<ModuleTree> {
    const blocks = await readConfiguration(directory);
    const children = new Map<string, ModuleTree>();
    const chain = [...above, resolve(directory)];
    for (const call of blocks.values()) {
      const source = sourceOf(call);
      if (source === undefined || isSkipped(call)) continue;
      const path = [...keys, call.address.slice('module.'.length)];
      const place = isLocalSource(source) ? join(directory, source) : fetched.get(path.join('.'));
      if (place !== undefined && !chain.includes(resolve(place)))
        children.set(call.address, await read(place, path, chain));
    }
    return { blocks, children };
  }
  return read(root, [], []);
}

async function fetchedModules(root: string): Promise<Map<string, string>> {
  const path = join(root, FETCHED);
  const text = await readIfPresent(path);
  const { Modules } = text === undefined ? { Modules: [] } : validate(fetchedSchema, parseJson(text, path), path);
  return new Map(Modules.map(({ Key, Dir }) => [Key, resolve(root, Dir)]));
}
