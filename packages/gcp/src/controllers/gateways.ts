import { addTo, objectId, type Controller, type Evidence, type KubeObject, type Resource } from '@unmoor/core';
import { pathIn } from '../paths.js';
import { perListing } from './per-listing.js';

export const isOfGateway = ({ name = '' }: Resource): boolean => /^gkegw1-[\da-z]{4}-/.test(name);

/** By path, the live Gateways whose annotations name a resource. */
const gatewaysNaming = perListing(({ live }) => {
  const naming = new Map<string, KubeObject[]>();
  for (const gateway of live?.objects.filter(({ kind }) => kind === 'Gateway') ?? []) {
    const own = Object.entries(gateway.annotations ?? {}).filter(([key]) => key.startsWith('networking.gke.io/'));
    for (const link of own.flatMap(([, links]) => links.split(','))) addTo(naming, pathIn(link.trim()) ?? '', gateway);
  }
  return naming;
});

/** GKE's Gateway controller is closed, and its names are known only from samples. So only a live Gateway proves one. */
export const gateways: Controller = {
  name: 'GKE Gateway',
  recognise(resource, around) {
    const { id, name = '', handles = [] } = resource;
    if (/^(gkemcg1|mci)-[\da-z]+-/.test(name)) {
      const remedy = 'it serves several clusters; take this one out of its MultiClusterIngress or Gateway';
      return [{ type: 'foreign', detail: 'part of a multi-cluster load balancer', remedy }];
    }
    if (!isOfGateway(resource)) return [];
    const owners = [id, ...handles].flatMap((path) => gatewaysNaming(around).get(path) ?? []);
    return [
      { type: 'fingerprint', controller: "GKE's Gateway controller", detail: `name ${name}` },
      ...owners.map(({ kind, namespace, name: own, uid }): Evidence => {
        const owner = { kind, namespace, name: own, uid };
        return { type: 'owner', owner, detail: `an annotation of ${objectId(owner)} names it` };
      }),
    ];
  },
};
