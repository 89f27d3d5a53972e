import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { KubeConfig } from '@kubernetes/client-node';
import { messageOf, UsageError, validate, type Context } from '@unmoor/core';
import { agentFor } from './agent.js';
import { ExecPlugin } from './exec-plugin.js';
import { execSchema, unknownName } from './kubeconfig.js';
import { bearer, type Login } from './login.js';
import { OidcProvider } from './oidc.js';

/** What a kubeconfig says and a `KubeConfig` cannot hold. */
export interface Supplement {
  /** The file that has the user. */
  readonly path?: string;
  /** The cluster's extension for exec plugins. */
  readonly pluginConfig?: unknown;
  readonly readToken?: () => Promise<string>;
  readonly headers?: OutgoingHttpHeaders;
}

/**
 * Lets client-node log in, and leaves the current context of its `KubeConfig` as it is.
 * Exec plugins and OIDC are taken from it, since there it differs from kubectl.
 * Alone, version 1.4 logs in as kubectl does in 3 of the 13 cases that test/e2e/logins gives it. The files beside this
 * one each say what they make up for.
 */
export async function loginWithKubeConfig(
  original: KubeConfig,
  contextName: string,
  { path, pluginConfig, readToken, headers }: Supplement = {},
): Promise<Login> {
  const config = Object.create(original) as KubeConfig;
  config.setCurrentContext(contextName);
  const cluster = config.getCurrentCluster();
  if (!cluster) {
    const known = config.getContexts().map(({ name }) => name);
    throw unknownName('context', contextName, 'the given KubeConfig', known);
  }
  // Without a user, client-node would leave the cluster's CA out.
  const user = config.getCurrentUser() ?? { name: '' };
  const oidc = OidcProvider.of(user.authProvider, path);
  config.getCurrentUser = () => ({ ...user, exec: undefined, ...(oidc && { authProvider: undefined }) });

  const { server, proxyUrl } = cluster;
  const agent = await agentFor(server, proxyUrl);
  const first = await requestOptions(config);
  const clusterInfo = {
    server,
    'tls-server-name': cluster.tlsServerName,
    'insecure-skip-tls-verify': cluster.skipTLSVerify || undefined,
    'certificate-authority-data': first.ca?.toString('base64'),
    'proxy-url': proxyUrl,
    config: pluginConfig ?? null,
  };
  // As with kubectl, any other credential turns the plugin off.
  const usesPlugin = Boolean(user.exec) && ![user.token, readToken, user.username, first.key].some(Boolean);
  const plugin = usesPlugin
    ? new ExecPlugin(validate(execSchema, user.exec, `the exec of user ${user.name}`), clusterInfo, path)
    : undefined;
  const ownToken = async (context: Context): Promise<string | undefined> =>
    readToken?.() ?? user.token ?? oidc?.token(context);

  const issuedFor = new WeakMap<object, object | undefined>();
  return {
    server,
    async credentials(context) {
      const [base, issued, token] = await Promise.all([
        requestOptions(config),
        plugin?.credential(context),
        ownToken(context),
      ]);
      const options = {
        rejectUnauthorized: true,
        ...base,
        ...(issued?.clientKeyData && { cert: issued.clientCertificateData, key: issued.clientKeyData }),
        agent,
        headers: { ...(base.headers as OutgoingHttpHeaders), ...bearer(token ?? issued?.token), ...headers },
      };
      issuedFor.set(options, issued);
      return options;
    },
    expire: (rejected) => plugin?.expire(issuedFor.get(rejected)),
  };
}

async function requestOptions(config: KubeConfig): Promise<RequestOptions> {
  const options: RequestOptions = {};
  await config.applyToHTTPSOptions(options).catch((cause: unknown) => {
    const what =
      cause instanceof Error && 'path' in cause
        ? 'read a file that the kubeconfig names'
        : "get the context's credentials";
    throw new UsageError(`cannot ${what}: ${messageOf(cause).split('\n')[0] ?? ''}`, { cause });
  });
  return options;
}
