import { CloudError, messageOf, shellWord, type Context, type Resource } from '@unmoor/core';
import pMap from 'p-map';
import { ports, type Port } from '../api/neutron.js';
import { loadBalancers } from '../api/octavia.js';
import { CONCURRENCY, FEW, type OpenStackClient } from '../client/client.js';
import { UUID } from '../names.js';
import { carriedGroup, carrierOf, portOfBalancer, serverAt, serverIn, vipPort } from '../references.js';
import { basicFacts, present } from './facts.js';
import { deleting, type OpenStackKind } from './kind.js';
import { stampingTags } from './neutron-kinds.js';

const VIP_NAME = new RegExp(`^(?:octavia-lb-|ovn-lb-vip-)(${UUID})$`);

export function isServerPort({ device_owner }: Port): boolean {
  return /^(compute|baremetal):/.test(device_owner ?? '');
}

/** Neutron's own ports: those of routers, and those that it removes by itself, such as DHCP's. */
export function isNeutronsOwn({ device_owner }: Port): boolean {
  return device_owner?.startsWith('network:') === true;
}

/** The balancer for which Octavia made this port, unless something else has taken the port since. */
export function balancerOf({ name, device_owner, device_id }: Port): string | undefined {
  const id = VIP_NAME.exec(name ?? '')?.[1];
  const isOctavias = (!device_owner || device_owner === 'Octavia') && (!device_id || device_id === `lb-${id ?? ''}`);
  return isOctavias ? id : undefined;
}

/** Where a port lies and what it holds, whoever's it is. */
export function portFacts(kind: string, port: Port): Resource<Port> {
  const subnets = port.fixed_ips.map(({ subnet_id }) => subnet_id);
  return {
    ...basicFacts(kind, port),
    network: port.network_id,
    uses: [...(subnets.length > 0 ? subnets : [port.network_id]), ...(port.security_groups ?? []).map(carriedGroup)],
    details: port,
  };
}

/** `balancers` are the IDs of those that exist. A balancer's port is a part of it, and a leftover once it is gone. */
export function portResource(port: Port, balancers: ReadonlySet<string> = new Set()): Resource<Port> {
  const facts = portFacts('port', port);
  const balancer = balancerOf(port);
  if (balancer !== undefined) {
    if (!balancers.has(balancer)) return { ...facts, handles: [vipPort(port.id)] };
    const handles = [balancer, ...port.fixed_ips.map(({ ip_address }) => ip_address)].map(portOfBalancer);
    return { ...facts, partOf: balancer, handles };
  }
  const groups = (port.security_groups ?? []).map(carrierOf);
  if (!isServerPort(port)) return { ...facts, handles: groups };
  const addresses = port.fixed_ips.flatMap(({ ip_address, subnet_id }) => [
    serverAt(ip_address),
    serverAt(ip_address, subnet_id),
  ]);
  // A server that is shut off can be started again, so it counts as running for as long as it has its port.
  return {
    ...facts,
    handles: present(port.device_id, serverIn(port.network_id), ...addresses, ...groups),
    machine: { running: true },
  };
}

export const port: OpenStackKind<Port> = {
  name: 'port',
  label: 'port',
  service: 'network',
  showsLife: true,
  blockedBy: ['load-balancer'],
  list: async (client, context) => toResources(client, await client.list(ports, {}, context), context),
  refresh: async (client, ids, context) => toResources(client, await client.some(ports, ids, context), context),
  ...deleting(ports),
  ...stampingTags(ports),
  remedy: ({ id, details, partOf }) =>
    details && balancerOf(details) !== undefined && partOf === undefined
      ? `its balancer is gone; openstack port delete ${shellWord(id)}`
      : undefined,
};

/** That a listing lacks a balancer is not enough to call its port a leftover, so each such one is asked for by its ID. */
async function existingBalancers(
  client: OpenStackClient,
  ids: readonly string[],
  context: Context,
): Promise<Set<string>> {
  const listed = ids.length > FEW ? await client.list(loadBalancers, {}, context) : [];
  const shown = new Set(listed.map(({ id }) => id));
  const missing = ids.filter((id) => !shown.has(id));
  const asked = await pMap(missing, (id) => client.get(loadBalancers, id, context), { concurrency: CONCURRENCY });
  return new Set(
    [...listed, ...asked].flatMap((each) => (each && each.provisioning_status !== 'DELETED' ? each.id : [])),
  );
}

/** The balancers are read after the ports, so that one which was made meanwhile is seen. */
async function toResources(
  client: OpenStackClient,
  listed: readonly Port[],
  context: Context,
): Promise<Resource<Port>[]> {
  const found = listed.filter((each) => !isNeutronsOwn(each));
  const ids = found.flatMap((each) => balancerOf(each) ?? []);
  try {
    const absence = ids.length > 0 ? client.absence('load-balancer') : undefined;
    if (absence !== undefined) throw new CloudError('fatal', `Octavia made it, and Octavia is ${absence}`);
    const existing = await existingBalancers(client, ids, context);
    return found.map((each) => portResource(each, existing));
  } catch (error) {
    context.signal.throwIfAborted();
    const unreadable = messageOf(error);
    return found.map((each) => ({ ...portResource(each), ...(balancerOf(each) !== undefined && { unreadable }) }));
  }
}
