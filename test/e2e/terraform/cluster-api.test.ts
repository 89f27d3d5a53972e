// docs/cluster-api.md, command by command, on examples/cluster-api.
import { randomUUID } from 'node:crypto';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { describeLab, kubeApi, Lab, ROOT } from '../../support/index.js';
import * as cloud from '../../support/openstack/index.js';
import { copyStack } from './stack.js';

const CLAIMS = ['database/data', 'harbor/registry'];
const CAPI = 'cluster.x-k8s.io/v1beta1';

function commandsOfManual() {
  const blocks = readFileSync(join(ROOT, 'docs/cluster-api.md'), 'utf8').match(/(?<=```sh\n)[^]*?(?=\n```)/g);
  return blocks.flatMap((block) => block.replaceAll('\\\n', '').split('\n'));
}

/** Finds a part of a report by its heading. */
const sectionsOf = (report: string) => (heading: string) =>
  report.split('\n\n').find((section) => section.split('\n')[0].includes(heading));

/** A second API server, whose Service controller works in the first lab's OpenStack. */
async function startSecondCluster(lab: Lab) {
  const second = new Lab();
  onTestFinished(() => second.down());
  await second.up(['kube']);
  symlinkSync(lab.path('openstack'), second.path('openstack'));
  second.env.LAB_OPENSTACK_PORT = lab.env.LAB_OPENSTACK_PORT;
  return second;
}

/** Puts the labs' contexts into one kubeconfig, under these names. */
async function mergeContexts(labs: Record<string, Lab>) {
  const merged = { clusters: [], users: [], contexts: [] };
  for (const [name, lab] of Object.entries(labs)) {
    const { clusters, users } = JSON.parse(await lab.kubectl(['config', 'view', '--flatten', '-o', 'json']));
    merged.clusters.push({ ...clusters[0], name });
    merged.users.push({ ...users[0], name });
    merged.contexts.push({ name, context: { cluster: name, user: name } });
  }
  return merged;
}

/** A cluster with the real Service controller, an ingress, and the claims. Returns the IDs of its volumes. */
async function runCluster(lab: Lab, site: cloud.Site, server: cloud.Server) {
  await cloud.joinNode(lab, server);
  await cloud.startServiceController(lab, site);
  const volumes = await Promise.all(CLAIMS.map((claim) => cloud.provisionClaim(lab, site, claim)));
  await cloud.attachVolume(site.project, volumes[0], server.id);
  await cloud.serve(lab, 'ingress-nginx-controller');
  onTestFinished(cloud.reclaimVolumes(lab, site.project));
  return volumes;
}

describeLab(['openstack', 'kube', 'terraform'], 'a Cluster API project', (lab) => {
  test('loses its clusters one by one, and ends with nothing new', async () => {
    cloud.setDelay(lab, 0);
    const project = await cloud.openProject(lab);
    const { neutron } = project;
    const list = () => cloud.listEverything(project);
    const byHand = await cloud.createNetwork(project, 'by-hand');
    await cloud.createAddress(byHand, { description: 'Reserved by hand for cluster kubernetes' });
    await cloud.createContainer(project, 'capi-wl10-harbor-registry', ['manifest']);
    await cloud.createAppCredential(project, 'capi-wl10-appcred');
    await cloud.createEc2Credential(project);
    const atFirst = await list();

    const [stack, second] = await Promise.all([
      copyStack(lab, 'examples/cluster-api', { os_cloud: 'demo' }),
      startSecondCluster(lab),
    ]);
    const { network_id: network, subnet_id: subnet } = await stack.apply();
    const [port] = (await neutron.get('/ports?name=capi-management-node')).ports;
    const server = { id: randomUUID(), port: port.id, address: port.fixed_ips[0].ip_address };
    await neutron.put(`/ports/${port.id}`, { port: { device_owner: 'compute:nova', device_id: server.id } });
    const [managementVolume] = await runCluster(lab, { ...byHand, cluster: 'kubernetes', network, subnet }, server);
    const withManagement = await list();

    const wl2 = await cloud.createWorkloadCluster(project, 'wl2');
    const [INGRESS_GROUP, DATABASE_VOLUME, REGISTRY_VOLUME, ingress] = await Promise.all([
      cloud.leakGroup(wl2.site, 'default/ingress-nginx-controller', [wl2.server]),
      ...CLAIMS.map((claim) => cloud.leakVolume(wl2.site, claim)),
      cloud.leakService(wl2.site, 'default/ingress-nginx-controller', [wl2.server]),
      cloud.createAppCredential(project, 'capi-wl2-appcred'),
    ]);
    await cloud.deleteServer(wl2.site, wl2.server);
    const withWl2 = await list();

    const wl1 = await cloud.createWorkloadCluster(project, 'wl1');
    const [wl1Volume] = await runCluster(second, wl1.site, wl1.server);
    await cloud.createAppCredential(project, 'capi-wl1-appcred');
    await cloud.createContainer(project, 'capi-wl1-harbor-registry', ['blob']);
    const { access: ACCESS_KEY } = await cloud.createEc2Credential(project);

    const kube = kubeApi(lab);
    await kube.define(CAPI, 'Cluster', 'Namespaced');
    for (const name of ['wl1', 'wl2']) {
      await kube.create({ apiVersion: CAPI, kind: 'Cluster', metadata: { name, namespace: 'default' } });
    }
    const KUBECONFIG = lab.write('both.json', await mergeContexts({ management: lab, wl1: second }));
    const cilium = { WL1_CILIUM_GROUP: wl1.made[3], WL2_CILIUM_GROUP: wl2.made[3] };
    const env = { KUBECONFIG, ACCESS_KEY, INGRESS_GROUP, DATABASE_VOLUME, REGISTRY_VOLUME, ...cilium };
    const commands = commandsOfManual();
    const runNext = async (start: string) => {
      const command = commands.shift();
      expect(command).toContain(start);
      const { exitCode, all, stdout } = await lab.run('sh', ['-c', command], { cwd: stack.dir, env });
      expect(exitCode, all).toBe(0);
      return stdout;
    };

    const scan = sectionsOf(await runNext('unmoor scan'));
    expect(scan(`k8s-clusterapi-cluster-default-wl2 (${wl2.site.network}): dead`)).toContain(ingress.address.id);
    expect(scan(`capi-net (${network})`)).toContain(managementVolume);
    const refusal = await lab.unmoor(['sweep', '--cluster', 'kubernetes']);
    expect([refusal.exitCode, refusal.all]).toEqual([3, expect.stringContaining('default-wl2 (')]);

    const teardown = sectionsOf(await runNext('unmoor teardown'));
    expect(teardown('PersistentVolumeClaim database/data')).toContain(wl1Volume);
    for (const id of [managementVolume, ingress.balancer.id]) expect(teardown('Of other clusters')).toContain(id);
    await runNext('delete cluster wl1');
    await cloud.deleteWorkloadCluster(wl1);
    await runNext('unmoor sweep --cluster wl1');
    expect(await list()).toEqual(withWl2);

    await runNext('unmoor sweep');
    await runNext('--adopt');
    await runNext('delete cluster wl2');
    await cloud.deleteWorkloadCluster(wl2);
    await runNext('unmoor sweep --cluster wl2');
    expect(await list()).toEqual(withManagement);

    await runNext('terraform destroy');
    await runNext('unmoor scan');
    expect(await list()).toEqual(atFirst);
    expect(commands).toEqual([]);
  });
});
