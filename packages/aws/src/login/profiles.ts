import { createReadStream } from 'node:fs';
import { MAX_CREDENTIAL_BYTES, reachable, readBytes, UsageError } from '@unmoor/core';
import { readAsCli } from './cli-reading.js';

export type Environment = Readonly<Record<string, string | undefined>>;
export type Profile = Readonly<Record<string, string | undefined>>;

/** `~/.aws/config` and `~/.aws/credentials`, each by profile, and which profile is meant. */
export interface Profiles {
  readonly name: string;
  /** It was named by `--profile`, which also turns off the credentials in variables. */
  readonly explicit: boolean;
  readonly configFile: ReadonlyMap<string, Profile>;
  readonly credentialsFile: ReadonlyMap<string, Profile>;
}

export async function readProfiles(given: string | undefined, env: Environment): Promise<Profiles> {
  const { getHomeDir, loadSharedConfigFiles } = await import('@smithy/core/config');
  const pathOf = (path: string): string =>
    path.replace(/^~(?=\/)/, getHomeDir).replace(/\$\{?(\w+)\}?/g, (whole, name: string) => env[name] ?? whole);
  // These come first, since the SDK reads a file of any size.
  const config = await readShared(pathOf(env.AWS_CONFIG_FILE ?? '~/.aws/config'));
  const credentials = await readShared(pathOf(env.AWS_SHARED_CREDENTIALS_FILE ?? '~/.aws/credentials'));
  const { configFile, credentialsFile } = await loadSharedConfigFiles({ ignoreCache: true });
  const profiles = {
    name: given ?? [env.AWS_PROFILE, env.AWS_DEFAULT_PROFILE].find(Boolean) ?? 'default',
    explicit: given !== undefined,
    configFile: withLowerCaseKeys(configFile),
    credentialsFile: withLowerCaseKeys(credentialsFile),
  };
  requireSameReading(config, 'configFile', profiles);
  requireSameReading(credentials, 'credentialsFile', profiles);
  return profiles;
}

interface SharedFile {
  readonly path: string;
  readonly text: string;
}

/** The SDK and the AWS CLI take a file that cannot be opened for an empty one. */
async function readShared(path: string): Promise<SharedFile> {
  const bytes = await readBytes(createReadStream(path), path, MAX_CREDENTIAL_BYTES).catch((error: unknown) => {
    if (error instanceof UsageError && error.cause === undefined) throw error;
  });
  return { path, text: bytes?.toString() ?? '' };
}

/** The settings that choose the account or the region. */
const DECISIVE =
  /^(aws_access_key_id|role_arn|source_profile|credential_\w+|web_identity_\w+|sso_\w+|login_session|region)$/;

/** The SDK passes over what it cannot read, and can then log in to another account than the AWS CLI does. */
function requireSameReading(
  { path, text }: SharedFile,
  file: 'configFile' | 'credentialsFile',
  profiles: Profiles,
): void {
  const byCli = readAsCli(text, path, file === 'configFile');
  for (const name of reachable([profiles.name], (it) => [settingsOf(profiles, it).source_profile ?? it])) {
    const [cli, sdk] = [byCli.get(name), profiles[file].get(name) ?? {}];
    const keys = [...(cli?.keys() ?? []), ...Object.keys(sdk)].filter((key) => DECISIVE.test(key));
    const differing = keys.find((key) => withoutRemark(key, cli?.get(key)) !== (sdk[key] ?? ''));
    if (differing === undefined) continue;
    const fix = 'write it as [profile NAME] or [NAME] with plain `key = value` lines, or export its credentials';
    throw new UsageError(
      `the AWS CLI and the AWS SDK read ${differing} of the profile "${name}" in ${path} differently; ${fix}`,
    );
  }
}

/** The SDK drops a remark after a value. The CLI keeps it, which only in a command can lead to another login. */
function withoutRemark(key: string, value = ''): string {
  return (key === 'credential_process' ? value : value.replace(/\s[#;].*/s, '')).trim();
}

/** A profile's settings from both files. */
export function settingsOf({ configFile, credentialsFile }: Profiles, name: string): Profile {
  return { ...configFile.get(name), ...credentialsFile.get(name) };
}

/** The SDK would go on to the host's role, which may be in another account. */
export function requireProfile({ configFile, credentialsFile }: Profiles, name: string): void {
  if (name === 'default' || configFile.has(name) || credentialsFile.has(name)) return;
  throw new UsageError(`no usable AWS credentials (no AWS config file has the profile); check the profile "${name}"`);
}

/** The AWS CLI and Terraform also read `AWS_ACCESS_KEY_ID = ...`; the SDK does not. */
function withLowerCaseKeys(file: Readonly<Record<string, Profile>>): Map<string, Profile> {
  const lower = (profile: Profile): Profile =>
    Object.fromEntries(Object.entries(profile).map(([key, value]) => [key.toLowerCase(), value]));
  return new Map(Object.entries(file).map(([name, profile]) => [name, lower(profile)]));
}
