// The handles by which resources name each other where an ID does not do. Each has a prefix of its own, so that none
// can be mistaken for an ID, for an address, or for another of them.
import type { Reference } from '@unmoor/core';
import type { Origin } from './names.js';

/** A server's port, by its address in one subnet or, without a subnet, in any. */
export const serverAt = (address: string, subnet = '*'): Reference => `server-at:${subnet}/${address.toLowerCase()}`;

/** The ports of the servers in a network. */
export const serverIn = (network: string): Reference => `server-in:${network}`;

/** A balancer, by its address in its network. */
export const balancerAt = (address: string, network: string): Reference => `balancer-at:${network}/${address}`;

/** The balancer that has this port, or the port itself once its balancer has vanished. */
export const vipPort = (port: string): Reference => `vip-port:${port}`;

/** The port of a balancer that exists, by that balancer's ID or address. */
export const portOfBalancer = (balancer: string): Reference => `port-of-balancer:${balancer}`;

/** The balancers that Cluster API made for API servers in a network. */
export const apiBalancerIn = (network: string): Reference => `api-balancer-in:${network}`;

/** The networks that Cluster API made. */
export const CLUSTER_API_NETWORKS: Reference = 'cluster-api:networks';

/** The floating IPs of a port. */
export const addressOn = (port: string): Reference => `address-on:${port}`;

/** A security group that the ports which carry it hold on to. */
export const carriedGroup = (group: string): Reference => `carried-group:${group}`;

/** The ports that carry a security group. */
export const carrierOf = (group: string): Reference => `carrier-of:${group}`;

/** A router's interfaces in a network. */
export const interfaceOf = (router: string, network: string): Reference => `interface-of:${router}/${network}`;

/** A Swift container, whatever its ID. */
export const containerNamed = (name: string): Reference => `container-named:${name}`;

/** The balancers of the Ingresses of this name, in every cluster. */
export const ingressBalancer = ({ namespace, name }: Origin): Reference => `ingress-balancer:${namespace}/${name}`;

/** The security group made for the Service with this UID, of which a legacy name keeps 31 digits. */
export const groupForUid = (uid: string): Reference => `group-for-uid:${uid.replaceAll('-', '').slice(0, 31)}`;

/** The groups and secrets named after an object. */
export const namedAfter = ({ kind, cluster, namespace, name }: Origin): Reference =>
  `named-after:${kind}/${namespace}/${name}/${cluster}`;

/** The groups named after an object that ports in these networks carry. */
export function placedIn({ kind, cluster, namespace, name }: Origin, networks: readonly string[]): Reference[] {
  return networks.map((network) => `placed-in:${network}/${kind}/${namespace}/${name}/${cluster}`);
}
