import { shellWord, STAMP, type Controller, type Evidence, type Resource, type Surroundings } from '@unmoor/core';
import type { FloatingIp, Port } from '../api/neutron.js';
import { balancerOf, isServerPort } from '../kinds/port.js';
import type { Route } from '../kinds/route.js';
import { isRouterInterface } from '../kinds/router-interface.js';
import { readAddressDescription, readBalancerName, uidInLegacyName } from '../names.js';
import { uidInName } from './csi.js';
import { placementOf } from './floating-ip-retention.js';

type Explain = (resource: Resource, around: Surroundings) => Evidence | undefined;

const foreign = (detail: string, remedy: string): Evidence => ({ type: 'foreign', detail, remedy });

const EXPLANATIONS: Readonly<Record<string, Explain>> = {
  port: explainPort,
  'guest-port': explainPort,
  'load-balancer': ({ id, name }) =>
    readBalancerName(name) === undefined && uidInLegacyName(name) === undefined
      ? foreign('load balancer', `openstack loadbalancer delete --cascade ${shellWord(id)}`)
      : undefined,
  'floating-ip': explainAddress,
  'volume-snapshot': (snapshot) => explainSnapshot(snapshot, 'volume'),
  'share-snapshot': (snapshot) => explainSnapshot(snapshot, 'share'),
  'security-group': ({ name }) =>
    name === 'default' ? { type: 'exempt', detail: "it is the project's default group" } : undefined,
  route({ details }) {
    const { router, destination, nexthop } = details as Route;
    const which = shellWord(`destination=${destination},gateway=${nexthop}`);
    return foreign('static route', `openstack router remove route --route ${which} ${shellWord(router)}`);
  },
};

/** Says what the things are that no cluster's controller made, and which step frees each. */
export const outsiders: Controller = {
  name: 'outsiders',
  kinds: Object.keys(EXPLANATIONS),
  recognise: (resource, around) => [EXPLANATIONS[resource.kind]?.(resource, around) ?? []].flat(),
};

function explainPort({ id, kind, name = '', details }: Resource): Evidence | undefined {
  const port = details as Port;
  const [owner, device] = [port.device_owner ?? '', port.device_id ?? ''];
  if (kind === 'port' && balancerOf(port) !== undefined) return undefined;
  if (/^octavia-lb-(vrrp|member)-/.test(name) || owner.startsWith('ovn-lb-hm')) {
    return foreign(
      'port of an Octavia balancer',
      "it goes with its balancer; if that is gone, ask the cloud's operator",
    );
  }
  if (owner.startsWith('manila:')) {
    return foreign('port of a Manila share server', 'delete the shares and the share network that use this subnet');
  }
  const [what, step] = isServerPort(port)
    ? [`port of server ${device}`, 'ask the owner of that server']
    : isRouterInterface(port)
      ? [`interface of router ${device}`, `openstack router remove port ${shellWord(device)} ${shellWord(id)}`]
      : [owner === '' ? 'port' : `port of ${owner}`, `openstack port delete ${shellWord(id)}`];
  if (kind === 'port') return foreign(what, step);
  return foreign(`${what} in project ${port.project_id ?? port.tenant_id ?? ''}`, `in that project: ${step}`);
}

function explainAddress(address: Resource, around: Surroundings): Evidence | undefined {
  const isMade = readAddressDescription(address.description) !== undefined || STAMP.cluster in address.tags;
  if (isMade || placementOf(address as Resource<FloatingIp>, around)?.objects.length) return undefined;
  return foreign('floating IP', `openstack floating ip unset --port ${shellWord(address.id)}`);
}

function explainSnapshot(snapshot: Resource, of: 'volume' | 'share'): Evidence | undefined {
  if (uidInName(snapshot, 'snapshot') !== undefined) return undefined;
  return foreign('made outside the cluster', `openstack ${of} snapshot delete ${shellWord(snapshot.id)}`);
}
