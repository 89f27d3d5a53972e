import { createReadStream } from 'node:fs';
import { Agent, type AgentOptions, type RequestOptions } from 'node:https';
import { isIPv6 } from 'node:net';
import type { Duplex } from 'node:stream';
import { MAX_CREDENTIAL_BYTES, proxyFor, readBytes } from '@unmoor/core';
import { HttpsProxyAgent } from 'hpagent';
import type { Environment, Profile } from '../login/profiles.js';

/** Without these, the SDK waits a quarter of an hour on a connection that hangs. */
const TIMEOUTS = { connectionTimeout: 5000, socketTimeout: 20_000 };

/** The settings of the SDK's HTTP handler. */
export type Transport = typeof TIMEOUTS & { readonly httpsAgent?: Agent };

/** Heeds `HTTPS_PROXY`, `NO_PROXY` and the CA bundle, as Terraform and the AWS CLI do and the SDK does not. */
export async function openTransport(profile: Profile, env: Environment): Promise<Transport> {
  const bundle = [env.AWS_CA_BUNDLE, profile.ca_bundle].find(Boolean);
  if (![bundle, env.HTTPS_PROXY, env.https_proxy].some(Boolean)) return TIMEOUTS;
  const trust = bundle === undefined ? {} : { ca: await readBundle(bundle), allowPartialTrustChain: true };
  return { ...TIMEOUTS, httpsAgent: new RoutingAgent({ keepAlive: true, ...trust }, env) };
}

function readBundle(path: string): Promise<Buffer> {
  return readBytes(createReadStream(path), 'the CA bundle of AWS_CA_BUNDLE or ca_bundle', MAX_CREDENTIAL_BYTES);
}

type Connected = (error: Error | null, socket: Duplex) => void;

/** Decides on the proxy for each connection, since only the SDK knows which host a service has. */
class RoutingAgent extends Agent {
  readonly #env: Environment;

  constructor(options: AgentOptions, env: Environment) {
    super(options);
    this.#env = env;
  }

  override createConnection(options: RequestOptions, connected?: Connected): Duplex | null | undefined {
    const host = options.host ?? '';
    const proxy = proxyFor(new URL(`https://${isIPv6(host) ? `[${host}]` : host}:${options.port ?? 443}`), this.#env);
    if (proxy === undefined) return super.createConnection(options, connected);
    return new HttpsProxyAgent({ keepAlive: true, proxy }).createConnection(options, connected);
  }
}
