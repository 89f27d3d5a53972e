import { randomUUID } from 'node:crypto';
import type { Project } from './project.js';

export async function publicNetwork({ neutron }: Project): Promise<string> {
  return (await neutron.get('/networks?name=public')).networks[0].id;
}

/** What Terraform would make for a cluster: a network, a subnet, and a router to the public network. */
export async function createNetwork(project: Project, cluster: string, cidr = '10.0.0.0/24') {
  const { neutron } = project;
  const external = await publicNetwork(project);
  const network = (await neutron.create('network', { name: cluster })).id;
  const subnet = (await neutron.create('subnet', { name: cluster, network_id: network, ip_version: 4, cidr })).id;
  const router = (await neutron.create('router', { name: cluster, external_gateway_info: { network_id: external } }))
    .id;
  const { port_id } = await neutron.put(`/routers/${router}/add_router_interface`, { subnet_id: subnet });
  return { project, cluster, external, network, subnet, router, routerPort: port_id };
}

/** Where a cluster lives. For a network that Terraform made, the fields up to `subnet` are enough. */
export type Site = Awaited<ReturnType<typeof createNetwork>>;

/** The lab has no Nova, so a server is its port. */
export async function createServer({ project, network }: Site, groups?: string[]) {
  const id = randomUUID();
  const fields = { network_id: network, device_owner: 'compute:nova', device_id: id, security_groups: groups };
  const port = await project.neutron.create('port', fields);
  return { id, port: port.id, address: port.fixed_ips[0].ip_address };
}

export type Server = Awaited<ReturnType<typeof createServer>>;

export const deleteServer = ({ project }: Site, { port }: Server) => project.neutron.delete(`/ports/${port}`);

/** Tries what `terraform destroy` would. Returns `deleted`, or the type of Neutron's refusal, for each step. */
export async function tryToDestroy({ project: { neutron }, router, subnet }: Site) {
  const outcome = async (response: Response) => (response.ok ? 'deleted' : (await response.json()).NeutronError.type);
  return {
    routerInterface: await outcome(
      await neutron.send('PUT', `/routers/${router}/remove_router_interface`, { subnet_id: subnet }),
    ),
    subnet: await outcome(await neutron.send('DELETE', `/subnets/${subnet}`)),
  };
}
