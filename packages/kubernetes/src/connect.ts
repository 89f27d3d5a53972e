import type { KubeConfig } from '@kubernetes/client-node';
import { UsageError, type Cloud, type Context } from '@unmoor/core';
import { Api } from './api/api.js';
import { Transport } from './api/transport.js';
import { Backup } from './change/backup.js';
import { KubernetesCluster } from './cluster.js';
import { loginWithAccess, type ClusterAccess } from './login/access.js';
import { loginWithKubeConfig } from './login/client-node.js';
import { loginWithContext } from './login/context.js';
import { readContext } from './login/kubeconfig.js';
import type { Login } from './login/login.js';

/**
 * A `KubeConfig` of `@kubernetes/client-node`. Only a part of it is named, so that a program compiles without that
 * package's types, which CommonJS cannot import.
 */
export interface LoadedKubeConfig {
  getContexts(): readonly { readonly name: string }[];
  setCurrentContext(context: string): void;
  applyToHTTPSOptions(options: never): Promise<void>;
}

/** Which cluster to reach: a context, or `access`. The current context is never used. */
export interface KubernetesOptions {
  readonly context?: string;
  /** A path, or a loaded `KubeConfig`. Default: the files of `$KUBECONFIG`, then `~/.kube/config`. */
  readonly kubeconfig?: string | LoadedKubeConfig;
  readonly access?: ClusterAccess;
  /** Where manifests are saved before an object is changed. Default: `$XDG_STATE_HOME/unmoor/manifests`. */
  readonly backupDir?: string;
  /** How long a connection may stay silent before the request is made again. Default: 35 seconds. */
  readonly requestTimeoutMs?: number;
}

/** Reads the configuration. The API server is first called when the cluster is used. */
export async function connectKubernetes(
  options: KubernetesOptions,
  context: Context,
  clouds: readonly Cloud[] = [],
): Promise<KubernetesCluster> {
  const api = new Api(new Transport(await login(options), clouds, options.requestTimeoutMs), clouds);
  context.emit({ type: 'debug', message: `kubernetes: using ${api.endpoint}` });
  return new KubernetesCluster(api, new Backup(options.backupDir), flagsOf(options));
}

function flagsOf({ context, kubeconfig }: KubernetesOptions): string[] | undefined {
  if (context === undefined) return undefined;
  return ['--context', context, ...(typeof kubeconfig === 'string' ? ['--kubeconfig', kubeconfig] : [])];
}

async function login({ context, kubeconfig, access }: KubernetesOptions): Promise<Login> {
  if (access) return loginWithAccess(access);
  if (!context) throw new UsageError('name the cluster with --context NAME: the current context is never used');
  if (typeof kubeconfig !== 'object') return loginWithContext(await readContext(context, kubeconfig));
  if (!isKubeConfig(kubeconfig)) throw new UsageError('kubeconfig must be a path, or a KubeConfig of client-node');
  return loginWithKubeConfig(kubeconfig, context);
}

/** Not by `instanceof`: the caller may have another copy of client-node. */
function isKubeConfig(given: LoadedKubeConfig | null): given is KubeConfig {
  return typeof given?.applyToHTTPSOptions === 'function';
}
