import { STORAGE_FINALIZERS, unique, type Context, type Provider } from '@unmoor/core';
import { unlessGone } from './api/errors.js';
import { openSession, type Session } from './api/project.js';
import { balancers, ingressParts, pinned } from './controllers/balancers.js';
import { gateways } from './controllers/gateways.js';
import { routes } from './controllers/routes.js';
import { filestore, PD_DRIVER, persistentDisks } from './controllers/storage.js';
import { mayStandFor } from './identity/choice.js';
import { ID_SELECTOR, type Settings } from './options.js';
import { clusterIdentity } from './identity/whose.js';
import { computeKind } from './kinds/compute.js';
import { filestoreInstances } from './kinds/filestore.js';
import { gkeClusters } from './kinds/gke-cluster.js';
import { recordSchema } from './kinds/record.js';
import { COMPUTE_KINDS } from './kinds/table.js';
import { locate } from './locate.js';
import { collectionOf, pathIn, projectOf } from './paths.js';
import { PRICE_BASIS } from './prices.js';

const FINALIZERS = [
  ...STORAGE_FINALIZERS,
  'external-attacher/pd-csi-storage-gke-io',
  'service.kubernetes.io/load-balancer-cleanup',
  ...['ilb-v1', 'ilb-v2', 'netlb-v1', 'netlb-v2', 'netlb-v3'].map((version) => `gke.networking.io/l4-${version}`),
  ...['ingress-finalizer', 'ingress-finalizer-V2', 'service-attachment-finalizer'].map(
    (it) => `networking.gke.io/${it}`,
  ),
  'gateway.finalizer.networking.gke.io',
];

/** Logs in, and returns the provider for one project. */
export async function connectGcp(settings: Settings, context: Context): Promise<Provider> {
  return createProvider(await openSession(settings, context));
}

export function createProvider(session: Session): Provider {
  const { api, project, host, region, lacksFilestore } = session;
  const projects = unique([project.id, host?.id ?? project.id]);
  const hasNetwork = async (path: string, context: Context): Promise<boolean> =>
    pathIn(path) === path &&
    collectionOf(path) === 'networks' &&
    projects.includes(projectOf(path)) &&
    (await unlessGone(api.send({ path }, recordSchema, context))) !== undefined;

  return {
    scope: { provider: 'gcp', account: project.id, region },
    kinds: [
      ...COMPUTE_KINDS.map((row) => computeKind(row, session)),
      gkeClusters(session),
      ...(lacksFilestore ? [] : [filestoreInstances(session)]),
    ],
    // Identity comes first, so that its reason for a doubt is the one that is shown.
    controllers: [
      clusterIdentity(session),
      balancers,
      ingressParts,
      pinned,
      gateways,
      routes,
      persistentDisks,
      filestore,
    ],
    defaultClusterNames: ['kubernetes'],
    selectors: [ID_SELECTOR],
    idSelector: ID_SELECTOR,
    mayStandFor,
    storageDrivers: [PD_DRIVER, 'kubernetes.io/gce-pd'],
    priceBasis: PRICE_BASIS,
    notes: lacksFilestore
      ? ["Filestore was skipped, since Compute Engine's endpoint is overridden and its own is not"]
      : [],
    ownsFinalizer: (finalizer) => FINALIZERS.includes(finalizer),
    clockOffsetMs: () => api.clockOffsetMs,
    locate: (object) => locate(object, session),
    hasNetwork,
    async findNetworks(name, context) {
      const paths = /^[a-z][a-z\d-]*$/.test(name)
        ? projects.map((id) => `projects/${id}/global/networks/${name}`)
        : [pathIn(name) ?? name];
      const found = await Promise.all(paths.map(async (path) => ((await hasNetwork(path, context)) ? [path] : [])));
      return found.flat();
    },
  };
}
