import { expect, test } from 'vitest';
import { kubeApi, type Lab, longTest } from '../../support/index.js';
import * as cloud from '../../support/openstack/index.js';
import { unmoor } from './command.js';

const adopting = (ids: string[]) => ids.flatMap((id) => ['--adopt', id]);
const undecidedIn = ({ items }) =>
  items
    .filter(({ undecided }) => undecided)
    .map(({ id }) => id)
    .sort();

/** Several clusters in one project, each in a network of its own, and all called `kubernetes`. */
export function sharedProjectTests(lab: Lab) {
  test("a dead cluster's remains are undecided or pointed out, and --adopt takes them and none of its neighbour's", async () => {
    const project = await cloud.createProject(lab);
    const [wl1, wl2] = await Promise.all(['wl1', 'wl2'].map((name) => cloud.createWorkloadCluster(project, name)));
    const [ingress, volume, loose, group, , attached] = await Promise.all([
      cloud.leakService(wl2.site, 'ingress-nginx/controller', [wl2.server]),
      cloud.leakVolume(wl2.site, 'default/db'),
      cloud.leakAddress(wl2.site, 'default/old'),
      cloud.leakGroup(wl2.site, 'ingress-nginx/controller'),
      cloud.leakService(wl1.site, 'ingress-nginx/controller', [wl1.server]),
      cloud.leakVolume(wl1.site, 'default/db'),
    ]);
    await Promise.all([cloud.attachVolume(project, attached, wl1.server.id), cloud.deleteServer(wl2.site, wl2.server)]);
    const sweep = (name, ...flags) =>
      unmoor(lab, project, [
        ...['sweep', '--cluster', 'kubernetes', '--network', `k8s-clusterapi-cluster-default-${name}`],
        ...['--data', 'force', '--yes', ...flags],
      ]);

    const first = await sweep('wl2');
    expect(first.lost, first.all).toEqual(ingress.ids.sort());
    expect([first.exitCode, first.report.scope.network]).toEqual([0, wl2.site.network]);
    const unproven = [volume, loose.id, group];
    expect(undecidedIn(first.report)).toEqual(unproven.sort());
    expect(first.item(volume).command).toContain(`--adopt ${volume}`);
    for (const id of wl2.made) expect(first.item(id).reason).toContain(`--adopt ${id}`);
    expect(wl1.made.filter(first.item)).toEqual([]);

    expect(await sweep('wl1', '--assume-dead', ...adopting(wl1.made))).toMatchObject({ exitCode: 3, lost: [] });

    const { exitCode, lost, all } = await sweep('wl2', ...adopting([...unproven, ...wl2.made]));
    expect(lost, all).toEqual([...unproven, ...wl2.made, wl2.api.vip_port_id].sort());
    expect(exitCode).toBe(0);
    expect(await cloud.tryToDestroy(wl2.site)).toEqual({ routerInterface: 'deleted', subnet: 'deleted' });
  });

  test('prune takes the dead ones among clusters of one name, and no live one', async () => {
    const project = await cloud.createProject(lab);
    const clusters = await Promise.all(['wl1', 'wl2', 'wl3'].map((name) => cloud.createWorkloadCluster(project, name)));
    const [, ...due] = await Promise.all(
      clusters.map(({ site, server }) => cloud.leakService(site, 'default/web', [server])),
    );
    await Promise.all(clusters.slice(1).map(({ site, server }) => cloud.deleteServer(site, server)));
    const { exitCode, lost, all } = await unmoor(lab, project, ['prune', '--match=kube*', '--older-than=0', '--yes']);
    expect({ exitCode, lost }, all).toEqual({ exitCode: 0, lost: due.flatMap(({ ids }) => ids).sort() });
  });

  longTest(
    "a teardown takes one cluster's ingress beside its neighbour's, and its credential once its network is gone",
    async () => {
      const project = await cloud.createProject(lab);
      const [wl1, wl2] = await Promise.all(['wl1', 'wl2'].map((name) => cloud.createWorkloadCluster(project, name)));
      const [ours, , credential] = await Promise.all([
        ...[wl1, wl2].map(({ site, server }) => cloud.leakService(site, 'default/nginx', [server])),
        ...['wl1', 'wl2'].map((name) => cloud.createAppCredential(project, `capi-${name}-appcred`)),
      ]);
      const kube = kubeApi(lab);
      const node = await cloud.joinNode(lab, wl1.server);
      const service = cloud.loadBalancerService('nginx');
      service.metadata.finalizers = ['service.kubernetes.io/load-balancer-cleanup'];
      const ingress = [{ hostname: `${ours.address.floating_ip_address}.nip.io` }];
      await kube.create({ ...service, status: { loadBalancer: { ingress } } });
      const named = ['--cluster', 'kubernetes', '--app-credential', credential.name, '--yes'];

      const flags = ['--context', 'lab', '--network', 'k8s-clusterapi-cluster-default-wl1', '--grace', '1s'];
      const teardown = await unmoor(lab, project, ['teardown', ...named, ...flags]);
      await Promise.all([lab.unmoor(['thaw', '--context', 'lab', '--yes']), kube.remove(node)]);
      expect([teardown.exitCode, teardown.lost], teardown.all).toEqual([0, ours.ids.sort()]);
      expect(teardown.item(credential.id).reason).toContain('Cluster API needs it');

      await cloud.deleteWorkloadCluster(wl1);
      const sweep = await unmoor(lab, project, ['sweep', ...named.with(1, 'wl1')]);
      expect([sweep.exitCode, sweep.lost], sweep.all).toEqual([0, [credential.id]]);
    },
  );

  test('--adopt takes nothing that a server uses, and a renamed balancer is undecided until it is adopted', async () => {
    const site = await cloud.createNetwork(await cloud.createProject(lab), 'prod');
    const group = (await site.project.neutron.create('security_group', { name: 'capi-prod-cilium' })).id;
    const server = await cloud.createServer(site, [group]);
    const description = 'Created by cluster-api-provider-openstack cluster default-prod';
    const [address, renamed] = await Promise.all([
      cloud.createAddress(site, { description, port_id: server.port }),
      cloud.createBalancer(site, { name: 'shop', description: 'Kubernetes external service a/b from cluster prod' }),
    ]);
    const sweep = (...flags) =>
      unmoor(lab, site.project, ['sweep', '--cluster', 'prod', '--network', 'prod', '--yes', ...flags]);

    const first = await sweep();
    expect([first.exitCode, first.lost, undecidedIn(first.report)], first.all).toEqual([1, [], [renamed.id]]);
    // A server that has the cluster's group may be its node.
    expect(await sweep(...adopting([group, renamed.id]))).toMatchObject({ exitCode: 3, lost: [] });
    const { lost, all } = await sweep('--assume-dead', ...adopting([group, address.id, renamed.id]));
    expect(lost, all).toEqual([renamed.id, renamed.vip_port_id].sort());
  });

  test('a sign of life that may be a namesake’s takes --assume-dead, and --min-age holds for a dead cluster', async () => {
    const site = await cloud.createNetwork(await cloud.createProject(lab), 'kubernetes');
    const [web, attached] = await Promise.all([cloud.leakService(site, 'default/web'), cloud.leakVolume(site, 'a/db')]);
    await cloud.attachVolume(site.project, attached, crypto.randomUUID());
    const sweep = (...flags) =>
      unmoor(lab, site.project, [
        'sweep',
        '--cluster',
        'kubernetes',
        '--network',
        'kubernetes',
        '--data',
        'force',
        '--yes',
        ...flags,
      ]);

    const refused = await sweep();
    expect([refused.exitCode, refused.lost]).toEqual([3, []]);
    expect(refused.all).toContain('--assume-dead');
    const young = await sweep('--assume-dead', '--min-age', '1h');
    expect([young.lost, young.item(web.balancer.id).cause], young.all).toEqual([[], 'young']);
    const { lost, all } = await sweep('--assume-dead');
    expect(lost, all).toEqual(web.ids.sort());

    await site.project.neutron.create('network', { name: 'kubernetes' });
    const ambiguous = await lab.unmoor(['sweep', '--cluster', 'kubernetes', '--network', 'kubernetes'], {
      env: site.project.env,
    });
    expect([ambiguous.exitCode, ambiguous.stderr]).toEqual([2, expect.stringContaining(site.network)]);
  });

  test('the command that scan prints takes a stamped volume whose network has been deleted', async () => {
    const project = await cloud.createProject(lab);
    const [gone, other] = await Promise.all(['wl1', 'wl2'].map((name) => project.neutron.create('network', { name })));
    const stamped = ({ id }) =>
      cloud.leakVolume({ project, cluster: 'kubernetes' }, 'default/db', {
        'unmoor/reclaim': 'Delete',
        'unmoor/network': id,
      });
    const [volume] = await Promise.all([gone, other].map(stamped));
    await project.neutron.delete(`/networks/${gone.id}`);

    const { report } = await lab.unmoorJson(['scan'], { env: project.env });
    const { command } = report.clusters.find(({ resources }) => resources.some(({ id }) => id === volume));
    const { exitCode, lost, all } = await unmoor(lab, project, [
      ...command.split(' ').slice(1),
      '--data',
      'delete',
      '--yes',
    ]);
    expect([exitCode, lost], all).toEqual([0, [volume]]);
  });
}
