import {
  addTo,
  groupBy,
  objectId,
  type Controller,
  type Evidence,
  type KubeObject,
  type Resource,
  type Surroundings,
} from '@unmoor/core';
import { KIND } from '../kinds/names.js';
import { detailsOf } from '../kinds/record.js';
import { perListing } from './per-listing.js';

const isMade = (resource: Resource): boolean => detailsOf(resource).signature?.controller !== undefined;

/** By a resource's ID, those of the controllers' that use it. */
const madeUsers = perListing(({ resources = [] }) => {
  const users = new Map<string, string[]>();
  for (const { id, uses = [] } of resources.filter(isMade)) for (const used of uses) addTo(users, used, id);
  return users;
});

function usersOf({ id, usedBy = [] }: Resource, around: Surroundings): string[] {
  return [...usedBy, ...(madeUsers(around).get(id) ?? [])];
}

/** The cloud controller and ingress-gce. */
export const balancers: Controller = {
  name: 'load balancers',
  recognise(resource, around) {
    const { signature } = detailsOf(resource);
    if (!signature) return [];
    const { controller, detail, owner, shared, keys } = signature;
    const evidence: Evidence[] = [
      controller ? { type: 'fingerprint', controller, detail } : { type: 'suspect', detail },
    ];
    if (owner) evidence.push({ type: 'owner', owner, detail: 'its name or description' });
    if (shared) evidence.push({ type: 'cluster-wide', until: 'teardown', detail: 'all its load balancers share it' });
    // A name that was cut short has lost the cluster's ID, and only references say whose it is.
    if (controller && keys.length === 0) {
      const isLeaf = resource.kind === KIND.certificate || resource.kind === KIND.address;
      const used = resource.uses?.filter((link) => around.find(link).some(isMade)) ?? [];
      evidence.push({
        type: 'inherits',
        from: isLeaf ? usersOf(resource, around) : used,
        detail: 'its name was cut short',
      });
    }
    return evidence;
  },
};

/** A URL map, a certificate and an address record no object. They are those of the Ingress whose proxy or rule has them. */
export const ingressParts: Controller = {
  name: 'parts of an Ingress',
  kinds: [KIND.map, KIND.certificate, KIND.address],
  recognise(resource, around) {
    if (!isMade(resource) || detailsOf(resource).signature?.owner) return [];
    return usersOf(resource, around)
      .flatMap((link) => around.find(link))
      .flatMap((user): Evidence[] => {
        const owner = detailsOf(user).signature?.owner;
        return owner ? [{ type: 'owner', owner, detail: `${user.name ?? ''} uses it` }] : [];
      });
  },
};

const PINNING = [
  'networking.gke.io/load-balancer-ip-addresses',
  'kubernetes.io/ingress.global-static-ip-name',
  'kubernetes.io/ingress.regional-static-ip-name',
  'ingress.gcp.kubernetes.io/pre-shared-cert',
  'networking.gke.io/custom-forwarding-rule',
];

/** By name or address, the objects that ask for a resource which exists already. */
const pins = perListing(({ live }) => {
  const asked = (live?.objects ?? []).flatMap((object) => {
    const values = [object.requestedAddress, ...PINNING.map((key) => object.annotations?.[key])];
    return values
      .flatMap((value) => value?.split(',') ?? [])
      .map((value): [string, KubeObject] => [value.trim(), object]);
  });
  return groupBy(asked, ([value]) => value);
});

/** What an object asks for by name is the user's to keep, even if a controller once made it. */
export const pinned: Controller = {
  name: 'reserved resources',
  kinds: [KIND.address, KIND.certificate, KIND.rule],
  recognise(resource, around) {
    const { address, signature } = detailsOf(resource);
    const names = [resource.name, resource.kind === KIND.address ? address : undefined];
    const [[, object] = []] = signature ? names.flatMap((name) => pins(around).get(name ?? '') ?? []) : [];
    return object ? [{ type: 'retained', detail: `${objectId(object)} asks for it, so it is reserved` }] : [];
  },
};
