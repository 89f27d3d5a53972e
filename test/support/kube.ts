import { readFileSync } from 'node:fs';
import got from 'got';
import type { Lab } from './lab.js';
import { waitFor } from './wait.js';

const plural = (kind: string) =>
  kind
    .toLowerCase()
    .replace(/ss$/, 'sse')
    .replace(/(?<!s)s$/, '')
    .replace(/(?<!a)y$/, 'ie') + 's';

function pathOf({ apiVersion, kind, metadata = {} }, name = metadata.name) {
  const scope = metadata.namespace && `namespaces/${metadata.namespace}`;
  return [apiVersion === 'v1' ? 'api' : 'apis', apiVersion, scope, plural(kind), name].filter(Boolean).join('/');
}

/** The lab's API server, without the cost of starting kubectl. An object names itself by its kind and metadata. */
export function kubeApi(lab: Lab) {
  const client = got.extend({
    prefixUrl: `https://127.0.0.1:${Number(lab.env.LAB_PORT) + 1}`,
    https: { certificateAuthority: readFileSync(lab.path('certs/apiserver.crt')) },
    headers: { authorization: `Bearer ${readFileSync(lab.path('tokens.csv'), 'utf8').split(',')[0]}` },
    throwHttpErrors: false,
  });

  /** Gives undefined for what does not exist. */
  async function send(method, path, json = undefined) {
    const type = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    const { ok, statusCode, body } = await client(path, { method, json, headers: { 'content-type': type } });
    if (statusCode === 404 && method !== 'POST') return undefined;
    if (!ok) throw new Error(`${method} ${path}: ${body}`);
    return JSON.parse(body);
  }

  const api = {
    get: (object) => send('GET', pathOf(object)),
    patch: (object, change) => send('PATCH', pathOf(object), change),
    remove: (object) => send('DELETE', `${pathOf(object)}?gracePeriodSeconds=0`),

    /** A custom kind may keep its status in the object itself. */
    setStatus: async (object, status) =>
      (await send('PATCH', `${pathOf(object)}/status`, { status })) ?? api.patch(object, { status }),

    async create(object) {
      const made = await send('POST', pathOf(object, ''), object);
      const { status } = object;
      return (status && (await send('PATCH', `${pathOf(object)}/status`, { status }))) || made;
    },

    async list(apiVersion: string, kind: string) {
      const found = await send('GET', pathOf({ apiVersion, kind }));
      return (found?.items ?? []).map((item) => ({ apiVersion, kind, ...item }));
    },

    /** Those of the objects that still exist, as Kind/name. */
    async surviving(...objects) {
      const found = await Promise.all(objects.map(api.get));
      return found.filter(Boolean).map(({ kind, metadata }) => `${kind}/${metadata.name}`);
    },

    /** Removes an object as if its controllers had never seen it. */
    async erase(object) {
      await api.remove(object);
      await api.patch(object, { metadata: { finalizers: null } });
    },

    /** Adds a custom kind that takes any fields. */
    async define(apiVersion: string, kind: string, scope: 'Cluster' | 'Namespaced') {
      const [group, version] = apiVersion.split('/');
      const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
      const definition = await api.create({
        apiVersion: 'apiextensions.k8s.io/v1',
        kind: 'CustomResourceDefinition',
        metadata: { name: `${plural(kind)}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved' } },
        spec: {
          group,
          scope,
          names: { kind, plural: plural(kind) },
          versions: [{ name: version, served: true, storage: true, schema }],
        },
      });
      await waitFor(`the kind ${kind}`, () => send('GET', pathOf({ apiVersion, kind })));
      return definition;
    },
  };
  return api;
}

export type KubeApi = ReturnType<typeof kubeApi>;
