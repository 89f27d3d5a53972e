import { readFileSync } from 'node:fs';
import type { Lab } from '../support/index.js';
import * as dialects from './dialects.js';
import type { FaultProxy } from './proxy.js';

/** Prints a new token each time that it is asked. The proxy puts the lab's own in its place. */
const PLUGIN = `printf '{"status": {"token": "token-of-the-test-%s"}}' "$$"`;

export const idOf = ({ kind, metadata: { namespace, name } }) => [kind, namespace, name].filter(Boolean).join('/');

/** The start of a teardown that reaches the API server through the proxy, and takes over at once. */
export async function teardownThrough(lab: Lab, proxy: FaultProxy) {
  const kubeconfig = await writeKubeconfig(lab, proxy);
  return ['teardown', '--kubeconfig', kubeconfig, '--context', 'lab', '--data', 'delete', '--grace', '200ms'];
}

async function writeKubeconfig(lab: Lab, proxy: FaultProxy) {
  const [key, cert] = ['key', 'crt'].map((suffix) => readFileSync(lab.path(`certs/apiserver.${suffix}`)));
  const [token] = readFileSync(lab.path('tokens.csv'), 'utf8').split(',');
  const route = { tls: { key, cert }, headers: { authorization: `Bearer ${token}` } };
  const server = await proxy.front(`https://127.0.0.1:${Number(lab.env.LAB_PORT) + 1}`, dialects.kubernetes, route);
  const exec = { apiVersion: 'client.authentication.k8s.io/v1', command: 'sh', args: ['-c', PLUGIN] };
  return lab.write('through-proxy.yaml', {
    clusters: [{ name: 'lab', cluster: { server, 'certificate-authority-data': cert.toString('base64') } }],
    users: [{ name: 'lab', user: { exec } }],
    contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
  });
}
