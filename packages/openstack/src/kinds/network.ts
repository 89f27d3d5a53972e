import { networks } from '../api/neutron.js';
import { readClusterApiName } from '../names.js';
import { CLUSTER_API_NETWORKS } from '../references.js';
import { basicFacts } from './facts.js';
import type { OpenStackKind } from './kind.js';
import { ownAndShared } from './neutron-kinds.js';

export const network: OpenStackKind = {
  name: 'network',
  label: 'network',
  service: 'network',
  background: true,
  alwaysListed: true,
  list: async (client, context) =>
    (await ownAndShared(client, networks, context)).map((item) => ({
      ...basicFacts('network', item),
      network: item.id,
      handles: readClusterApiName(item) === undefined ? [] : [CLUSTER_API_NETWORKS],
    })),
};
