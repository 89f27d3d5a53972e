import type { Lab } from '../lab.js';
import { waitFor } from '../wait.js';
import { externalService, idsOf, ingress, lookAlikes, network, PROJECT, type Site, siteOf } from './records.js';

/** The lab's Google Cloud, as a test sets it up and looks at it. */
export function googleCloud(lab: Lab) {
  async function send(method: string, path: string, body = undefined) {
    const headers = { authorization: `Bearer ${lab.env.GOOGLE_OAUTH_ACCESS_TOKEN}` };
    const response = await fetch(`${lab.env.LAB_GCP_URL}/${path}`, { method, headers, body: JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok && response.status !== 409) throw new Error(`${method} ${path}: ${JSON.stringify(answer)}`);
    return answer;
  }

  const google = {
    compute: (method: string, path: string, body = undefined) => send(method, `compute/v1/${path}`, body),

    /** Any key of DEFAULTS in test/lab/gcp_lab/common.py. */
    configure: (settings) => send('POST', '_lab/config', settings),
    calls: () => send('GET', '_lab/calls'),
    list: async () => Object.keys(await send('GET', '_lab/resources')),

    async reset() {
      await send('POST', '_lab/reset');
      await google.configure({ operation_s: 0 });
    },

    /** Makes those that do not exist yet. Returns the IDs of all. */
    async create(...records) {
      for (const { path, ...fields } of records.flat()) {
        await google.compute('POST', path.replace(/\/[^/]+$/, ''), { name: path.split('/').at(-1), ...fields });
      }
      return [...new Set(idsOf(records.flat()))];
    },

    /** A GKE cluster. Returns the site with GKE's ID for it, and its node. */
    async createCluster(site: Site, fields = {}) {
      const clusters = `container/v1/${PROJECT}/locations/${site.location}/clusters`;
      await send('POST', clusters, {
        cluster: { name: site.name, network: site.network, subnetwork: site.subnetwork, ...fields },
      });
      return google.siteOfCluster(site);
    },

    async siteOfCluster(site: Site) {
      const path = `container/v1/${PROJECT}/locations/${site.location}/clusters/${site.name}`;
      const id = (await send('GET', path)).id.slice(0, 8);
      const node = (await google.list()).find((each) => each.includes(`/instances/gke-${site.name}-${id}-`));
      async function remove() {
        await send('DELETE', path);
        await waitFor('the cluster to go', async () => !(await google.list()).includes(node));
      }
      return { ...site, id, tag: `gke-${site.name}-${id}-node`, node, remove };
    },

    /** What must survive whatever is done to the site's cluster: a neighbour's, with a longer name, and look-alikes. */
    async createBystanders(site: Site) {
      const { network: within, subnetwork, shared } = site;
      const neighbour = siteOf(`${site.name}-2`, { network: within, subnetwork, shared });
      return google.create(
        externalService(neighbour, 'default/web'),
        ingress(neighbour, 'default/shop'),
        lookAlikes(site),
      );
    },

    /** Empties the project, and gives it the network of cluster `prod`, with bystanders. */
    async setScene(more = {}) {
      await google.reset();
      const site = siteOf('prod', more);
      await google.create(network(site));
      return { site, bystanders: await google.createBystanders(site) };
    },

    /** Runs `work`, and gives its result with the sorted IDs of what was lost meanwhile. */
    async watchLosses<T>(work: () => Promise<T>) {
      const before = await google.list();
      const result = await work();
      const after = new Set(await google.list());
      return { result, lost: before.filter((id) => !after.has(id)).sort() };
    },
  };
  return google;
}

/** Makes an instance a Ready Node of the lab's cluster. */
export function nodeObject(instance: string) {
  const [, project, , zone, , name] = instance.split('/');
  const labels = { 'failure-domain.beta.kubernetes.io/zone': zone, 'topology.kubernetes.io/zone': zone };
  return {
    ...{ apiVersion: 'v1', kind: 'Node', metadata: { name, labels } },
    spec: { providerID: `gce://${project}/${zone}/${name}`, podCIDR: '10.244.0.0/24' },
    status: { conditions: [{ type: 'Ready', status: 'True' }] },
  };
}
