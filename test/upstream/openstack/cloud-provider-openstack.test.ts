import { beforeAll, expect, test } from 'vitest';
import { unmoor } from '../../e2e/openstack/command.js';
import { kubeApi, type Lab, ROOT } from '../../support/index.js';
import * as cloud from '../../support/openstack/index.js';
import { serve } from '../aws/cloud-controller.js';
import { createData, installSnapshotKinds, SIDECARS, socketOf, startSidecars } from '../csi.js';
import { type Ending, ENDINGS } from '../endings.js';
import { eraseObjects } from '../objects.js';
import { versionsOf } from '../pins.mjs';
import { controllersOf, describePrograms } from '../programs.js';
import { captureObjects, writeRecording } from '../recording.js';
import { changesBy, createdBy, essenceOfChange } from './calls.js';
import { endCluster } from './end-cluster.js';

const PROGRAMS = ['cloud-provider-openstack', 'cinder-csi-plugin', ...SIDECARS];
const annotated = (name: string, value: string) => ({ [`loadbalancer.openstack.org/${name}`]: value });

/** The controllers log in as a user of their own, which is how the oracle knows what they created. */
async function configure(lab: Lab, { project, subnet }: cloud.Site, user: string) {
  await cloud.addUser(lab, project.id, user);
  const { stdout } = await lab.run(`${ROOT}/test/lab/openstack-lab`, ['cloud-config', lab.dir, subnet], {
    reject: true,
  });
  const settings = stdout
    .replace('username=demo', `username=${user}`)
    .replace('tenant-name=demo', `tenant-id=${project.id}`)
    .replace('use-octavia=true', 'manage-security-groups=true');
  return `--cloud-config=${lab.write('cloud.conf', settings)}`;
}

/** A cluster in a network of its own, whose controllers take it to be called `name`. */
async function createCluster(lab: Lab, project: cloud.Project, label: string, name: string) {
  const kube = kubeApi(lab);
  await eraseObjects(kube);
  const site = await cloud.createNetwork(project, label);
  const server = await cloud.createServer(site);
  await cloud.joinNode(lab, server);
  const user = `${project.settings.auth.username}.${label}.controllers`;
  const config = await configure(lab, site, user);
  const cluster = { lab, kube, ...controllersOf(lab, label) };
  cluster.start('cloud-provider-openstack', [
    ...[config, `--kubeconfig=${lab.env.KUBECONFIG}`, `--cluster-name=${name}`, '--cloud-provider=openstack'],
    ...[
      '--controllers=service-lb-controller',
      '--concurrent-service-syncs=4',
      '--leader-elect=false',
      '--secure-port=0',
    ],
  ]);
  cluster.start('cinder-csi-plugin', [
    ...[config, `--endpoint=${socketOf(lab)}`, `--cluster=${name}`],
    ...['--provide-node-service=false', '--with-topology=false'],
  ]);
  startSidecars(cluster);

  return { ...cluster, site, server, user };
}

/** Two Services on one load balancer, an internal one, and the data. */
async function populate(cluster, suffix: string) {
  const { lab, kube, user } = cluster;
  async function serveTwoOnOneBalancer() {
    await serve(cluster, `web${suffix}`);
    const { annotations } = (await kube.get(cloud.loadBalancerService(`web${suffix}`))).metadata;
    const id = annotations['loadbalancer.openstack.org/load-balancer-id'];
    await serve(cluster, `guest${suffix}`, annotated('load-balancer-id', id), { ports: [{ port: 8080 }] });
  }
  const [data] = await Promise.all([
    createData(cluster, 'cinder.csi.openstack.org'),
    serveTwoOnOneBalancer(),
    serve(cluster, `inside${suffix}`, { 'service.beta.kubernetes.io/openstack-internal-load-balancer': 'true' }),
  ]);
  return { ...data, created: createdBy(changesBy(lab, user)) };
}

describePrograms(PROGRAMS, ['openstack', 'kube'], 'cloud-provider-openstack and the Cinder CSI driver', (lab) => {
  beforeAll(async () => {
    cloud.setDelay(lab, 0);
    await installSnapshotKinds(lab);
  });

  const cases = Object.keys(ENDINGS).flatMap((ending) => ['prod', 'kubernetes'].map((name) => [ending, name]));
  for (const [ending, name] of cases as [Ending, string][]) {
    test(`${ENDINGS[ending].title}, named ${name}`, async () => {
      const project = await cloud.createProject(lab);
      const neighbour = await createCluster(lab, project, 'prod-2', name.replace('prod', 'prod-2'));
      // With one name for both clusters and Services, the controllers would share load balancers.
      await populate(neighbour, name === 'prod' ? '' : '-2');
      await neighbour.kill();
      const cluster = await createCluster(lab, project, 'prod', name);
      const [{ site, server }, { created, deleted, retained }] = [cluster, await populate(cluster, '')];
      if (ending !== 'alive') await cluster.kill();

      // Under the default name, only a live cluster can tell whose the volumes and security groups are.
      const groups = createdBy(changesBy(lab, cluster.user).filter(({ path }) => path.endsWith('/security-groups')));
      const gone = { flags: ['--data', 'force'], stays: name === 'prod' ? [] : [...deleted, ...retained, ...groups] };
      const expected = { flags: ['--data', 'delete'], stays: retained, gone };
      const target = { name, network: site.network, node: server.port, created, expected };
      if (ending === 'killed' && process.env.UNMOOR_RECORD) {
        const changes = changesBy(lab, project.settings.auth.username).map(essenceOfChange);
        const place = { project: project.id, external: site.external };
        const recording = { versions: versionsOf(PROGRAMS), place, target, ...(await captureObjects(lab)), changes };
        writeRecording(`openstack/named-${name}`, recording);
      }
      await endCluster(lab, project, ending, target);
    });
  }

  test("a Service that has taken over a namesake's load balancer is not drained", async () => {
    const project = await cloud.createProject(lab);
    const neighbour = await createCluster(lab, project, 'wl2', 'kubernetes');
    await serve(neighbour, 'web');
    await neighbour.kill();
    await serve(await createCluster(lab, project, 'wl1', 'kubernetes'), 'web');

    const args = ['teardown', '--cluster', 'kubernetes', '--network', 'wl1', '--context', 'lab', '--yes'];
    const { exitCode, lost, all } = await unmoor(lab, project, args);
    expect([exitCode, lost, all]).toEqual([3, [], expect.stringContaining("taken over another cluster's")]);
  });
});
