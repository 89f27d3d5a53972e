import { existsSync } from 'node:fs';
import { CloudError, messageOf, parseJson, UsageError, validate } from '@unmoor/core';
import { Compute, gaxios, gcpMetadata, GoogleAuth, Impersonated, OAuth2Client } from 'google-auth-library';
import type { AuthClient } from 'google-auth-library';
import { z } from 'zod';
import type { GcpOptions } from '../options.js';
import { endpointOf, firstSet, gcloudFile, gcloudProperty, readSetting, type Variables } from './settings.js';

const SCOPES = ['https://www.googleapis.com/auth/cloud-platform', 'https://www.googleapis.com/auth/userinfo.email'];
const GOOGLE_TOKEN_URL = /^https:\/\/(oauth2\.googleapis\.com|www\.googleapis\.com\/oauth2\/v4)\/token$/;
const TIMEOUT_MS = 20_000;

const fileSchema = z.looseObject({
  type: z.enum([
    'service_account',
    'authorized_user',
    'impersonated_service_account',
    'external_account',
    'external_account_authorized_user',
  ]),
  project_id: z.string().optional(),
  token_uri: z.string().optional(),
});

export interface Login {
  /** Where the credentials are from, in words. */
  readonly source: string;
  /** The project of a service account's key. */
  readonly project?: string | undefined;
  /** The project that pays for a user's calls. */
  readonly quotaProject?: string | undefined;
  /** With `renew`, the one before was rejected. */
  token(renew?: boolean): Promise<string>;
}

interface Source extends Pick<Login, 'source' | 'project'> {
  readonly client: AuthClient;
}

/** Finds the credentials. It makes no call until a token is asked for, apart from looking for a metadata server. */
export async function findLogin(options: GcpOptions, env: Variables): Promise<Login> {
  const { client, source, project } = await impersonating(await findSource(options, env), options, env);
  return {
    ...{ source, project, quotaProject: client.quotaProjectId },
    async token(renew = false) {
      // A token that was given has no date, and nothing could renew it.
      if (renew && client.credentials.expiry_date) client.credentials.expiry_date = 1;
      const { token } = await client.getAccessToken().catch((error: unknown) => {
        throw loginError(error, source);
      });
      return token ?? '';
    },
  };
}

/** The library's error carries the request, secrets included, so it is not passed on as a cause. */
function loginError(error: unknown, source: string): CloudError {
  const { status = 500 } = error instanceof gaxios.GaxiosError ? error : { status: 400 };
  const failure = status >= 500 || status === 429 ? 'transient' : 'denied';
  return new CloudError(
    failure,
    `cannot log in to Google Cloud with ${source}: ${messageOf(error).split('\n')[0] ?? ''}`,
  );
}

async function findSource({ credentials, accessToken }: GcpOptions, env: Variables): Promise<Source> {
  if (accessToken !== undefined) return fromToken(accessToken, 'the option accessToken');
  if (credentials !== undefined) return fromFile(credentials, 'the option credentials', env);

  const token = firstSet(env, 'GOOGLE_OAUTH_ACCESS_TOKEN');
  if (token) return fromToken(token.value, token.name);
  const key = firstSet(env, 'GOOGLE_CREDENTIALS', 'GOOGLE_CLOUD_KEYFILE_JSON', 'GCLOUD_KEYFILE_JSON');
  // These hold a path, or the file's content.
  if (key?.value.includes('{')) return fromFile(parseJson(key.value, key.name), key.name, env);
  const gcloudToken = key ? undefined : firstSet(env, 'CLOUDSDK_AUTH_ACCESS_TOKEN');
  if (gcloudToken) return fromToken(gcloudToken.value, gcloudToken.name);
  const tokenFile = key ? undefined : firstSet(env, 'CLOUDSDK_AUTH_ACCESS_TOKEN_FILE');
  if (tokenFile) return fromToken((await readSetting(tokenFile.value, tokenFile.name)).trim(), tokenFile.name);

  const usual = gcloudFile(env, 'application_default_credentials.json');
  const file =
    key ??
    firstSet(env, 'GOOGLE_APPLICATION_CREDENTIALS', 'CLOUDSDK_AUTH_CREDENTIAL_FILE_OVERRIDE') ??
    (existsSync(usual) ? { name: usual, value: usual } : undefined);
  // The error of a path that is too long would quote it, and such a value may be a key in base64.
  if (file && !existsSync(file.value)) throw new UsageError(`${file.name} names no file that exists`);
  if (file) return fromFile(parseJson(await readSetting(file.value, file.name), file.name), file.name, env);
  if (await gcpMetadata.isAvailable()) return { client: new Compute(), source: "the machine's service account" };
  throw new UsageError(
    'there are no Google credentials; run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS',
  );
}

function fromToken(token: string, source: string): Source {
  if (!/^[!-~]+$/.test(token)) throw new UsageError(`${source} is not an access token`);
  return { client: new OAuth2Client({ credentials: { access_token: token } }), source };
}

/** gcloud and Terraform ask for tokens where their settings say. The library knows only Google's address. */
class TokenTransport extends gaxios.Gaxios {
  readonly #tokenUrl: string | undefined;

  constructor(tokenUrl: string | undefined) {
    super({ timeout: TIMEOUT_MS });
    this.#tokenUrl = tokenUrl;
  }

  override request<Data>(options: gaxios.GaxiosOptions = {}): gaxios.GaxiosPromise<Data> {
    const isForToken = GOOGLE_TOKEN_URL.test(String(options.url));
    return super.request<Data>(isForToken ? { ...options, url: this.#tokenUrl ?? options.url } : options);
  }
}

function fromFile(content: unknown, source: string, env: Variables): Source {
  const file = validate(fileSchema, content, source);
  const tokenUrl = firstSet(env, 'CLOUDSDK_AUTH_TOKEN_HOST')?.value ?? file.token_uri;
  const transporter = new TokenTransport(tokenUrl);
  try {
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- deprecated for untrusted files; this is the user's own login
    const client = new GoogleAuth({ scopes: SCOPES }).fromJSON(file, { transporter });
    return { client, source, project: file.project_id };
  } catch (error) {
    throw new UsageError(`${source} holds no Google credentials: ${messageOf(error)}`);
  }
}

async function impersonating(own: Source, options: GcpOptions, env: Variables): Promise<Source> {
  const chain =
    options.impersonateServiceAccount ??
    firstSet(env, 'GOOGLE_IMPERSONATE_SERVICE_ACCOUNT', 'CLOUDSDK_AUTH_IMPERSONATE_SERVICE_ACCOUNT')?.value ??
    (await gcloudProperty(env, 'auth', 'impersonate_service_account'));
  // gcloud takes a list, whose last account is reached through the others.
  const delegates = chain?.split(',').map((account) => account.trim()) ?? [];
  const targetPrincipal = delegates.pop();
  if (!targetPrincipal) return own;
  const client = new Impersonated({
    ...{ sourceClient: own.client, targetPrincipal, targetScopes: SCOPES },
    delegates: delegates.map((account) => `projects/-/serviceAccounts/${account}`),
    endpoint: endpointOf('iam', env).root.replace(/\/v1\/$/, ''),
  });
  return { client, source: `${own.source}, as ${targetPrincipal}` };
}
