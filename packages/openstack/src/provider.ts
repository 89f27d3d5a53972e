import { groupBy, STORAGE_FINALIZERS, UsageError, type Context, type Knowledge, type Provider } from '@unmoor/core';
import { networks } from './api/neutron.js';
import { OpenStackClient, type ClientOptions } from './client/client.js';
import { SERVICES, type Service } from './client/services.js';
import { CINDER_CSI } from './controllers/cinder-csi.js';
import { IN_TREE_CINDER } from './controllers/in-tree-cinder.js';
import { CONTROLLERS } from './controllers/all-controllers.js';
import { MANILA_CSI } from './controllers/manila-csi.js';
import { KINDS } from './kinds/all-kinds.js';
import { bindKind } from './kinds/kind.js';
import { ownAndShared } from './kinds/neutron-kinds.js';
import { locate } from './locate.js';
import { DEFAULT_CLUSTER_NAME, UUID } from './names.js';

export interface OpenStackOptions extends ClientOptions {
  /** A client that is logged in already. Of the other options, only `region` then applies. */
  readonly client?: OpenStackClient | undefined;
}

const STORAGE_DRIVERS: Partial<Record<Service, readonly string[]>> = {
  'block-storage': [CINDER_CSI, IN_TREE_CINDER],
  // The Manila driver is deployed once for each protocol, under that protocol's name.
  'shared-file-system': [MANILA_CSI, `nfs.${MANILA_CSI}`, `cephfs.${MANILA_CSI}`],
};

const FINALIZERS: Partial<Record<Service, readonly string[]>> = {
  'load-balancer': ['service.kubernetes.io/load-balancer-cleanup'],
  'block-storage': [...STORAGE_FINALIZERS, 'external-attacher/cinder-csi-openstack-org'],
  'shared-file-system': STORAGE_FINALIZERS,
};

const ALL_SERVICES = Object.keys(SERVICES) as Service[];
const NETWORK_ID = new RegExp(`^${UUID}$`);

function knowledgeOf(services: readonly Service[], client: () => OpenStackClient): Knowledge {
  return {
    kinds: KINDS.filter(({ service }) => services.includes(service)).map((kind) => bindKind(kind, client)),
    controllers: CONTROLLERS,
    defaultClusterNames: [DEFAULT_CLUSTER_NAME],
    storageDrivers: services.flatMap((service) => STORAGE_DRIVERS[service] ?? []),
    locate,
  };
}

/** Every kind and controller, for correlating resources that were read some other way. Its kinds can make no call. */
export const openStackKnowledge: Knowledge = knowledgeOf(ALL_SERVICES, () => {
  throw new UsageError('openStackKnowledge reaches no cloud; use connectOpenStack');
});

export async function clientFor(options: OpenStackOptions, context: Context): Promise<OpenStackClient> {
  const { client, region, cloud } = options;
  if (!client) return OpenStackClient.connect(options, context);
  if (cloud !== undefined) throw new UsageError('give either a cloud or a client, not both');
  return region === undefined ? client : client.inRegion(region);
}

/** Logs in, and returns the provider for the token's own project in one region. */
export async function connectOpenStack(options: OpenStackOptions, context: Context): Promise<Provider> {
  const client = await clientFor(options, context);
  const services = ALL_SERVICES.filter((service) => client.absence(service) === undefined);
  const finalizers = services.flatMap((service) => FINALIZERS[service] ?? []);
  return {
    ...knowledgeOf(services, () => client),
    scope: { provider: 'openstack', account: client.identity.project.id, region: client.region },
    selectors: KINDS.flatMap(({ selector }) => selector ?? []),
    bareTags: true,
    clockOffsetMs: () => client.clockOffsetMs,
    notes: skippedServices(client),
    ownsFinalizer: (finalizer) => finalizers.includes(finalizer),
    hasNetwork: async (id, within) =>
      NETWORK_ID.test(id) && services.includes('network') && (await client.get(networks, id, within)) !== undefined,
    async findNetworks(name, within) {
      const found = services.includes('network') ? await ownAndShared(client, networks, within, { name }) : [];
      return found.filter((network) => network.name === name).map(({ id }) => id);
    },
    async nameNetworks(within) {
      const found = services.includes('network') ? await ownAndShared(client, networks, within) : [];
      return new Map(found.flatMap(({ id, name }) => (name ? [[id, name]] : [])));
    },
  };
}

function skippedServices(client: OpenStackClient): string[] {
  const absent = ALL_SERVICES.filter((service) => client.absence(service) !== undefined);
  return [...groupBy(absent, (service) => client.absence(service) ?? '')].map(([why, services]) => {
    const names = services.map((service) => `${SERVICES[service].label} (${service})`);
    return `skipped, as ${why}: ${names.join(', ')}`;
  });
}

export async function listOpenStackRegions(options: OpenStackOptions, context: Context): Promise<string[]> {
  return (await clientFor(options, context)).regions;
}
