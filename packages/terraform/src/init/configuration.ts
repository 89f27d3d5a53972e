// Reads the blocks of one Terraform module, with HashiCorp's own parser. Nothing is evaluated.
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, parseJson, UsageError, validate } from '@unmoor/core';
import { z } from 'zod';
import { readFileText } from './files.js';

/** A resource, a data source, a module call, a local, a variable or an output. */
export interface Block {
  /** As an expression refers to it: `module.network`, `local.name`, `TYPE.NAME`. An output's is `output.NAME`. */
  readonly address: string;
  /** Only a managed resource has one. */
  readonly type?: string;
  readonly file: string;
  /** As in Terraform's JSON syntax, where an expression is the string `${…}`. A local has only `value`. */
  readonly attributes: Readonly<Record<string, unknown>>;
}

/** The blocks of one module, by address. */
export type Configuration = ReadonlyMap<string, Block>;

const CONFIGURATION_FILE = /^[^.].*\.(tf|tofu)(\.json)?$/;
const OVERRIDE_FILE = /(^|_)override\.(tf|tofu)(\.json)?$/;

// In the JSON syntax, each level is an object or a list of objects, and the key `//` is a comment.
const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;
const merged = (value: unknown): unknown => {
  const parts = [value ?? {}].flat();
  if (!parts.every(isObject)) return value;
  return Object.fromEntries(parts.flatMap((part) => Object.entries(part)).filter(([key]) => key !== '//'));
};
const level = <Inner extends z.ZodType>(inner: Inner): z.ZodType<Record<string, z.output<Inner>>> =>
  z.preprocess(merged, z.record(z.string(), inner)).default({});
const body = level(z.unknown());
const fileSchema = z.object({
  resource: level(level(body)),
  data: level(level(body)),
  module: level(body),
  variable: level(body),
  output: level(body),
  locals: body,
});

/** Throws a {@link UsageError} if any file cannot be read, since that one might change what the others mean. */
export async function readConfiguration(directory: string): Promise<Configuration> {
  const blocks = new Map<string, Block>();
  for (const file of await filesIn(directory)) {
    for (const block of blocksIn(await parseFile(join(directory, file)), file)) {
      const earlier = blocks.get(block.address);
      blocks.set(block.address, { ...(earlier ?? block), attributes: { ...earlier?.attributes, ...block.attributes } });
    }
  }
  return blocks;
}

/** In the order in which they apply. For OpenTofu, `main.tofu` replaces `main.tf`. */
async function filesIn(directory: string): Promise<string[]> {
  const all = await readdir(directory).catch((cause: unknown) => {
    throw new UsageError(`cannot read ${directory}: ${messageOf(cause)}`, { cause });
  });
  const isReplaced = (name: string): boolean =>
    /\.tf(\.json)?$/.test(name) && all.includes(name.replace(/\.tf(?=(\.json)?$)/, '.tofu'));
  const names = all.filter((name) => CONFIGURATION_FILE.test(name) && !isReplaced(name)).sort();
  return [...names.filter((name) => !OVERRIDE_FILE.test(name)), ...names.filter((name) => OVERRIDE_FILE.test(name))];
}

async function parseFile(path: string): Promise<z.output<typeof fileSchema>> {
  const text = await readFileText(path);
  if (path.endsWith('.json')) return validate(fileSchema, parseJson(text, path), path);
  const { parse } = await import('@cdktn/hcl2json');
  const parsed: unknown = await parse('file', text.replaceAll('\r\n', '\n')).catch((error: unknown) => {
    // The parser's message may quote the file, which may hold a secret.
    const line = /file:(\d+)/.exec(messageOf(error))?.[1];
    throw new UsageError(`${path} is not valid HCL${line === undefined ? '' : ` (line ${line})`}`);
  });
  return validate(fileSchema, parsed, path);
}

function blocksIn(parsed: z.output<typeof fileSchema>, file: string): Block[] {
  const under = (prefix: string, bodies: Record<string, Block['attributes']>, type?: string): Block[] =>
    Object.entries(bodies).map(([name, attributes]) => ({ address: `${prefix}.${name}`, type, file, attributes }));
  return [
    ...Object.entries(parsed.resource).flatMap(([type, bodies]) => under(type, bodies, type)),
    ...Object.entries(parsed.data).flatMap(([type, bodies]) => under(`data.${type}`, bodies)),
    ...under('module', parsed.module),
    ...under('var', parsed.variable),
    ...under('output', parsed.output),
    ...Object.entries(parsed.locals).map(([name, value]) => ({
      address: `local.${name}`,
      file,
      attributes: { value },
    })),
  ].filter(({ address }) => /^[\p{ID_Continue}.-]+$/u.test(address));
}
