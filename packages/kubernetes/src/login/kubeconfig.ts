// client-node's own reader refuses a repeated key and a name that two files share, lets one broken entry spoil all,
// and quotes the file, secrets included, in its errors. So the context's entries are found here, and handed to it.
import { createReadStream, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import {
  listSome,
  MAX_CREDENTIAL_BYTES,
  MEBIBYTE,
  parseYaml,
  readBytes,
  readText,
  unique,
  UsageError,
  validate,
} from '@unmoor/core';
import { z } from 'zod';

export const MAX_KUBECONFIG_BYTES = 4 * MEBIBYTE;

/** kubectl writes `null` and `""` for what is not set. */
function optional<Schema extends z.ZodType>(schema: Schema): z.ZodOptional<z.ZodType<z.output<Schema> | undefined>> {
  return z.preprocess((value) => (value === null || value === '' ? undefined : value), schema.optional()).optional();
}

// A context may well be called 2024, and an argument may be an account number.
const text = z.union([z.string(), z.number().transform(String), z.boolean().transform(String)], 'must be text');
const flag = z.union([z.boolean(), z.stringbool()]);

const clusterSchema = z.object({
  server: z.preprocess(
    (server) => (typeof server === 'string' && !server.includes('://') ? `https://${server}` : server),
    z.url({ protocol: /^https?$/, error: 'must be an https:// URL' }),
  ),
  'certificate-authority': optional(text),
  'certificate-authority-data': optional(text),
  'insecure-skip-tls-verify': optional(flag),
  'tls-server-name': optional(text),
  'proxy-url': optional(z.url({ protocol: /^(https?|socks5h?)$/, error: 'must be an http, https or socks5 URL' })),
  extensions: optional(z.array(z.object({ name: text, extension: z.unknown().optional() }))),
});

export const execSchema = z.object({
  apiVersion: text.default('client.authentication.k8s.io/v1beta1'),
  command: text,
  args: optional(z.array(text)),
  env: optional(z.array(z.object({ name: text, value: text.nullish().transform((value) => value ?? '') }))),
  installHint: optional(text),
  provideClusterInfo: optional(flag),
  interactiveMode: optional(z.enum(['Never', 'IfAvailable', 'Always'])),
});

const userSchema = z.object({
  token: optional(text),
  tokenFile: optional(text),
  username: optional(text),
  password: optional(text),
  'client-certificate': optional(text),
  'client-certificate-data': optional(text),
  'client-key': optional(text),
  'client-key-data': optional(text),
  as: optional(text),
  'as-uid': optional(text),
  'as-groups': optional(z.array(text)),
  'as-user-extra': optional(z.record(z.string(), z.array(text))),
  exec: optional(execSchema),
  'auth-provider': optional(z.looseObject({ name: text })),
});

const contextSchema = z.object({ cluster: text, user: optional(text) });

// Only the entries that are used are checked, so that a fault in another context stops nothing.
const entries = optional(z.array(z.looseObject({ name: text })));
const fileSchema = z.object({ clusters: entries, users: entries, contexts: entries }, 'not a kubeconfig');

export type ClusterEntry = z.output<typeof clusterSchema>;
export type UserEntry = z.output<typeof userSchema>;
export type ExecEntry = z.output<typeof execSchema>;

/** An entry, with the file that it is in. */
export type Located<Entry> = Entry & { readonly path: string };

export interface ContextEntry {
  readonly cluster: Located<ClusterEntry>;
  readonly user: Located<UserEntry>;
}

type KubeconfigFile = z.output<typeof fileSchema> & { readonly path: string };

/** Finds a context as kubectl does: in the given files, else in those of `$KUBECONFIG`, else in `~/.kube/config`. */
export async function readContext(name: string, paths?: string | readonly string[]): Promise<ContextEntry> {
  const files = await Promise.all([paths ?? defaultPaths()].flat().map(readKubeconfig));
  const context = lookUp(files, 'context', name, contextSchema);
  return {
    cluster: lookUp(files, 'cluster', context.cluster, clusterSchema),
    user: context.user === undefined ? { path: context.path } : lookUp(files, 'user', context.user, userSchema),
  };
}

function defaultPaths(): string[] {
  const listed = unique((process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean));
  const paths = listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
  const present = paths.filter((path) => existsSync(path));
  if (present.length > 0) return present;
  throw new UsageError(`there is no kubeconfig at ${paths.join(' or ')}; name one with --kubeconfig FILE`);
}

async function readKubeconfig(path: string): Promise<KubeconfigFile> {
  const source = `kubeconfig ${path}`;
  const content = await readText(createReadStream(path), source, MAX_KUBECONFIG_BYTES);
  const document = await parseYaml(content, source, { firstOnly: true });
  return { ...validate(fileSchema, document ?? {}, source), path };
}

/** The first file that has the name wins. */
function lookUp<Entry extends object>(
  files: readonly KubeconfigFile[],
  section: 'cluster' | 'user' | 'context',
  name: string,
  schema: z.ZodType<Entry>,
): Located<Entry> {
  for (const file of files) {
    const [entry, twin] = file[`${section}s`]?.filter((other) => other.name === name) ?? [];
    if (!entry) continue;
    const source = `${section} ${name} in kubeconfig ${file.path}`;
    if (twin) throw new UsageError(`${source} is defined twice; remove one`);
    return { ...validate(schema, entry[section] ?? {}, source), path: resolve(file.path) };
  }
  const names = files.flatMap((file) => file[`${section}s`]?.map((entry) => entry.name) ?? []);
  throw unknownName(section, name, `kubeconfig ${files.map(({ path }) => path).join(', ')}`, names);
}

/** Reads a file that an entry names. A relative path starts from the kubeconfig, if one is given. */
export function readNamedFile(name: string, kubeconfig = ''): Promise<Buffer> {
  const stream = createReadStream(resolve(dirname(kubeconfig), name));
  return readBytes(stream, 'a file that the kubeconfig names', MAX_CREDENTIAL_BYTES);
}

export function unknownName(section: string, name: string, source: string, known: readonly string[]): UsageError {
  const choice = known.length > 0 ? `use one of ${listSome(unique(known), 8)}` : 'it has none';
  return new UsageError(`there is no ${section} ${name} in ${source}; ${choice}`);
}
