// What Cluster API and Sovereign Cloud Stack's scripts make for a workload cluster. Cluster API itself does not run.
import { waitFor } from '../wait.js';
import { createNetwork, createServer, tryToDestroy } from './infrastructure.js';
import { createAddress, createBalancer } from './leaks.js';
import type { Project } from './project.js';

/** Its controllers have the default name. `made` is the API balancer, its address, the nodes' group and Cilium's. */
export async function createWorkloadCluster(project: Project, name: string) {
  const site = {
    ...(await createNetwork(project, `k8s-clusterapi-cluster-default-${name}`)),
    cluster: 'kubernetes',
  };
  const group = async (fields) => (await project.neutron.create('security_group', fields)).id;
  const groups = await Promise.all([
    group({ name: `k8s-cluster-default-${name}-secgroup-worker`, description: 'Cluster API managed group' }),
    group({ name: `capi-${name}-cilium` }),
  ]);
  const server = await createServer(site, groups);
  const description = `Created by cluster-api-provider-openstack cluster default-${name}`;
  const api = await createBalancer(site, { name: `k8s-clusterapi-cluster-default-${name}-kubeapi`, description }, [
    server,
  ]);
  const address = await createAddress(site, { description, port_id: api.vip_port_id });
  return { site, server, api, made: [api.id, address.id, ...groups] };
}

/** Removes what Cluster API does. As there, whatever is still in the network makes it fail. */
export async function deleteWorkloadCluster({ site, server, made }: Awaited<ReturnType<typeof createWorkloadCluster>>) {
  const { neutron, octavia } = site.project;
  const [balancer, address, nodeGroup] = made;
  await neutron.delete(`/floatingips/${address}`);
  await octavia.delete(`/loadbalancers/${balancer}?cascade=true`);
  await neutron.send('DELETE', `/ports/${server.port}`);
  await waitFor('the subnet to go', async () => (await tryToDestroy(site)).subnet === 'deleted', 20_000);
  await neutron.delete(`/routers/${site.router}`);
  await neutron.delete(`/networks/${site.network}`);
  await neutron.delete(`/security-groups/${nodeGroup}`);
}
