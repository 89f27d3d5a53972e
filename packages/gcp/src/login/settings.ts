// What the variables of Terraform's provider and of gcloud say. Terraform's come first: the hook must act as it does.
import { createReadStream, existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { MEBIBYTE, readText, unique, UsageError } from '@unmoor/core';
import type { GcpOptions } from '../options.js';

export type Variables = NonNullable<GcpOptions['env']>;

/** The first of these variables that is set, with its name. */
export function firstSet(env: Variables, ...names: readonly string[]): { name: string; value: string } | undefined {
  const name = names.find((each) => env[each]?.trim());
  return name === undefined ? undefined : { name: `$${name}`, value: env[name]?.trim() ?? '' };
}

export function readSetting(path: string, source: string): Promise<string> {
  return readText(createReadStream(path), source, MEBIBYTE);
}

export function gcloudFile(env: Variables, ...names: readonly string[]): string {
  return join(firstSet(env, 'CLOUDSDK_CONFIG')?.value ?? join(env.HOME ?? homedir(), '.config/gcloud'), ...names);
}

/** A property of gcloud's active configuration. */
export async function gcloudProperty(env: Variables, section: string, key: string): Promise<string | undefined> {
  const read = async (path: string): Promise<string> => (existsSync(path) ? readSetting(path, path) : '');
  const active = firstSet(env, 'CLOUDSDK_ACTIVE_CONFIG_NAME')?.value ?? (await read(gcloudFile(env, 'active_config')));
  const text = await read(gcloudFile(env, 'configurations', `config_${active.trim() || 'default'}`));
  const own = text.split(/^(?=\[)/m).find((part) => part.startsWith(`[${section}]`)) ?? '';
  return new RegExp(`^[ \\t]*${key}[ \\t]*[=:][ \\t]*(\\S+)`, 'm').exec(own)?.[1];
}

const PROJECT_VARIABLES = ['GOOGLE_PROJECT', 'GOOGLE_CLOUD_PROJECT', 'GCLOUD_PROJECT', 'CLOUDSDK_CORE_PROJECT'];

/** Terraform and gcloud would each take another variable, so two projects are an error and never a guess. */
export function projectInVariables(env: Variables): string | undefined {
  const set = PROJECT_VARIABLES.flatMap((name) => firstSet(env, name) ?? []);
  if (unique(set.map(({ value }) => value)).length <= 1) return set[0]?.value;
  throw new UsageError(
    `${set.map(({ name, value }) => `${name} is ${value}`).join(' and ')}; say which with --project`,
  );
}

const SERVICES = {
  compute: { terraform: 'COMPUTE', gcloud: 'COMPUTE', root: 'https://compute.googleapis.com/compute/v1/' },
  container: { terraform: 'CONTAINER', gcloud: 'CONTAINER', root: 'https://container.googleapis.com/v1/' },
  file: { terraform: 'FILESTORE', gcloud: 'FILE', root: 'https://file.googleapis.com/v1/' },
  iam: { terraform: 'IAM_CREDENTIALS', gcloud: 'IAMCREDENTIALS', root: 'https://iamcredentials.googleapis.com/v1/' },
} as const;

export type Service = keyof typeof SERVICES;

export interface Endpoint {
  /** With the API's version, and a slash at its end. */
  readonly root: string;
  readonly overridden: boolean;
}

export function endpointOf(service: Service, env: Variables): Endpoint {
  const { terraform, gcloud, root } = SERVICES[service];
  const given = firstSet(env, `GOOGLE_${terraform}_CUSTOM_ENDPOINT`, `CLOUDSDK_API_ENDPOINT_OVERRIDES_${gcloud}`);
  if (!given) return { root, overridden: false };
  if (!/^https?:\/\//.test(given.value) || !URL.canParse(given.value)) {
    throw new UsageError(`${given.name} is not an http or https URL; correct it or unset it`);
  }
  // gcloud adds the version itself, except for Compute Engine.
  return { root: `${given.value.replace(/\/+$/, '').replace(/\/(v\d\w*|beta|alpha)$/, '')}/v1/`, overridden: true };
}
