import { expect, test } from 'vitest';
import * as cloud from '../../support/gcp/index.js';
import { describeLab } from '../../support/index.js';
import { commandsIn } from '../../support/manual.js';
import {
  expectKept,
  expectOutcome,
  expectRefusal,
  expectUndecided,
  expectUntouched,
  problemsOf,
} from '../aws/scene.js';
import { useGoogleScene } from './scene.js';

const LONG_NAME = 'a-namespace-with-a-long-name/an-ingress-with-a-long-name';

describeLab(['gcp'], 'a sweep of Google Cloud', (lab) => {
  const scene = useGoogleScene(lab);
  const { create, sweep } = scene;

  test('removes every kind that a dead cluster left, within the example roles', async () => {
    const { site } = scene;
    const ours = await create(
      cloud.externalService(site, 'default/web'),
      cloud.ingress(site, 'default/shop'),
      cloud.ingress(site, LONG_NAME, 1),
      cloud.internalService(site, 'default/api'),
      cloud.endpointGroup(site, 'default/grpc', 'any-name'),
    );
    const [node, route] = await create(cloud.node(site), cloud.route(site, cloud.node(site).path));
    const [disk] = await create(cloud.disk(site, 'default/db'));
    expectRefusal(await sweep('--yes'), /prod is alive/);
    await scene.compute('DELETE', node);
    await scene.configure({ page_size: 3 });

    const plan = await sweep();
    expectUntouched(plan, 0);
    expect(scene.beyondRole('read-only', plan.calls)).toEqual([]);
    const run = await sweep('--network', 'main', '--yes');
    expectOutcome(run, 0, [...ours, route]);
    expect(scene.beyondRole('sweep', run.calls)).toEqual([]);
    expectKept(run, disk, /--data force/);
    expectOutcome(await sweep('--data', 'force', '--yes'), 0, [disk]);
  });

  test("the manual's commands", async () => {
    const [leak] = await create(cloud.externalService(scene.site, 'default/web'));
    const runs = [];
    for (const args of commandsIn('docs/gcp.md', { PROJECT_ID: 'unmoor-lab' })) runs.push(await scene.run(args));
    for (const run of runs) expectUntouched(run, 0);
    expect(runs.at(-1).stdout).toContain(leak.split('/').at(-1));
  });

  test('prune takes the dead clusters whose name matches, and no live one', async () => {
    const live = await scene.createCluster(cloud.siteOf('ci-live'));
    await create(cloud.externalService(live, 'default/web'));
    const dead = ['ci-1', 'ci-2'].map((name) => cloud.siteOf(name));
    const ours = await create(
      ...dead.flatMap((it) => [cloud.externalService(it, 'default/web'), cloud.ingress(it, 'default/shop')]),
    );
    const prune = (...flags) => scene.run(['prune', '--match', 'ci-*', '--yes', '--json', ...flags]);
    expectUntouched(await prune(), 0);
    const run = await prune('--older-than', '0');
    expectOutcome(run, 0, ours);
    expect(scene.beyondRole('sweep', run.calls)).toEqual([]);
  });

  test("prune knows a live cluster's predecessor by their name, for --match and for --except", async () => {
    await create(cloud.externalService(await scene.createCluster(cloud.siteOf('ci-1')), 'default/web'));
    const old = await create(cloud.externalService(cloud.siteOf('ci-1'), 'default/old'));
    const prune = (...flags) => scene.run(['prune', '--older-than', '0', '--yes', '--json', ...flags]);
    expectUntouched(await prune('--match', '*ci*', '--except', 'ci-1'), 0);
    expectUntouched(await prune('--match', 'gke-*'), 0);
    expectOutcome(await prune('--match', 'ci-*'), 0, old);
  });

  test('prune spares what may be an excepted cluster under a cut name, and reports it for the whole name', async () => {
    const name = 'ci-nightly-upgrade-test-keepme';
    const [leak] = await create(cloud.externalService(cloud.siteOf(name.slice(0, 22)), 'default/web'));
    const prune = (...flags) => scene.run(['prune', '--older-than', '0', '--yes', '--json', ...flags]);
    for (const flag of ['--except', '--keep']) expectUntouched(await prune('--match', 'ci-*', flag, name), 0);
    await create(cloud.disk(cloud.siteOf(name), 'default/db'));
    expect((await prune('--match', name)).item(leak)).toMatchObject({ action: 'keep', undecided: true });
  });

  test('lists what no chain reaches by its ID, and takes it with the printed line', async () => {
    const { site } = scene;
    const ours = await create(cloud.ingress(site, 'default/shop').slice(1));
    const run = await sweep('--network', 'main', '--yes');
    expectUntouched(run, 1);
    for (const id of ours) expectUndecided(run, id, `--cluster-id ${site.system}`);
    expect((await scene.run(['scan'])).stdout).toContain(`--cluster NAME --cluster-id ${site.system}`);

    // Its nodes may only be scaled to zero.
    const other = await scene.createCluster(cloud.siteOf('staging'));
    expectRefusal(await sweep('--cluster-id', site.uid, '--yes'), /may be that of GKE cluster staging/);
    await other.remove();
    expectOutcome(await scene.run([...run.item(ours[0]).command.split(' ').slice(1), '--yes']), 0, ours);
  });

  test('takes a predecessor, and a namesake in another location, for other clusters', async () => {
    const { site } = scene;
    const elsewhere = cloud.siteOf('prod', { zone: 'europe-west1-b' });
    await create(cloud.network(elsewhere));
    const live = await scene.createCluster(elsewhere);
    await create(cloud.externalService(live, 'default/web', { instances: [live.node] }));
    const [first, second] = [site, cloud.siteOf('prod')];
    const ofFirst = await create(cloud.externalService(first, 'default/web'));
    const ofSecond = await create(cloud.externalService(second, 'default/web'));

    expectRefusal(await sweep('--yes'), new RegExp(`--cluster-id ${first.tag}`));
    expectOutcome(await sweep('--cluster-id', first.uid, '--yes'), 0, ofFirst);
    expectUntouched(await sweep('--cluster-id', first.uid, '--yes'), 0);
    expectRefusal(await sweep('--region', 'europe-west1', '--yes'), /is alive/);
    expectOutcome(await sweep('--region', 'us-central1', '--yes'), 0, ofSecond);
  });

  test('leaves the disk of a namesake in another region, though its labels have no ID', async () => {
    const ours = await create(cloud.externalService(scene.site, 'default/web'));
    const disk = cloud.disk(cloud.siteOf('prod', { zone: 'europe-west1-b' }), 'default/db');
    delete disk.labels['goog-gke-cluster-id-base32'];
    await create(disk);
    expectRefusal(await sweep('--data=force', '--yes'), /more than one/);
    expectOutcome(await sweep('--data=force', '--cluster-id', scene.site.tag, '--yes'), 0, ours);
  });

  test('leaves what a second cluster made under a copy of its ingress-uid', async () => {
    const { site } = scene;
    const [rule, group] = await create(cloud.ingress(site, 'default/shop').slice(0, 2));
    const [, ...theirs] = cloud.ingress(cloud.siteOf('staging', { uid: site.uid }), 'default/stage');
    await create(theirs);
    expect((await sweep('--yes')).lost.filter((id) => id !== rule)).toEqual([]);
    expect((await sweep('--cluster-id', site.system, '--yes')).lost).toEqual([group]);
  });

  test("does not take a live successor's ID for its predecessor's", async () => {
    const live = await scene.createCluster(cloud.siteOf('prod'));
    await create(cloud.externalService(scene.site, 'default/web'), cloud.endpointGroup(live, 'default/grpc'));
    expectRefusal(await sweep('--cluster-id', scene.site.tag, '--cluster-id', live.system, '--yes'), /--assume-dead/);
  });

  test("in a Shared VPC, finds the host, and doubts that a cluster with GKE's own rule is gone", async () => {
    const site = cloud.siteOf('prod', { host: cloud.HOST });
    const rules = cloud.externalService(site, 'default/web').filter(({ path }) => path.includes('/firewalls/'));
    await create(cloud.network(site), rules, cloud.firewall(site, site.tag.replace(/node$/, 'all')));
    await scene.configure({ shared_vpc_host: 'unmoor-host' });
    expectRefusal(await sweep('--cluster-id', site.tag, '--yes'), /may run in another project/);

    await scene.configure({ deny: ['compute.projects.getXpnHost'] });
    const blind = await scene.run(['sweep', '--cluster', 'prod', '--yes']);
    expect([blind.exitCode, blind.stderr]).toEqual([2, expect.stringContaining('--host-project')]);
  });

  test("takes a node tag that is not GKE's only as an alias", async () => {
    const site = { ...scene.site, tag: 'prod-node' };
    const ours = await create(cloud.externalService(site, 'default/web'));
    const run = await sweep('--network', 'main', '--yes');
    expectUntouched(run, 1);
    expectUndecided(run, ours[0], '--cluster-alias prod-node');
    expectOutcome(await sweep('--cluster-alias', 'prod-node', '--yes'), 0, ours);
  });

  test("in a Shared VPC, needs the host, and leaves another service project's namesake", async () => {
    const site = cloud.siteOf('prod', { host: cloud.HOST });
    await create(cloud.network(site));
    const ours = await create(cloud.ingress(site, 'default/shop'));
    const blind = await sweep('--yes');
    expectUntouched(blind, 1);
    expect(problemsOf(blind)).toContain('--host-project unmoor-host');

    const stranger = cloud.siteOf('prod', { host: cloud.HOST });
    await create(cloud.externalService(stranger, 'default/web').filter(({ path }) => path.includes('/firewalls/')));
    expectOutcome(await sweep('--host-project', 'unmoor-host', '--cluster-id', site.system, '--yes'), 0, ours);
    expectUntouched(await sweep('--host-project', 'unmoor-host', '--yes'), 0);
  });

  test('names a backend service of yours that holds its group, and keeps an address that you use', async () => {
    const { site } = scene;
    const records = cloud.ingress(site, 'default/shop');
    const [firewall, group, , , , , , address] = await create(records);
    await scene.configure({ release_used_addresses: true });
    const mine = { path: `${site.global}/backendServices/mine`, backends: [{ group }] };
    const rule = { path: `${site.global}/forwardingRules/mine`, backendService: mine.path, IPAddress: address };
    await create(mine, rule);

    const run = await sweep('--yes');
    expectOutcome(
      run,
      1,
      cloud.idsOf(records).filter((id) => ![firewall, group, address].includes(id)),
    );
    expectKept(run, group, /backend service mine holds it/);
    expectKept(run, address, /forwarding rule mine holds it/);
  });

  test('is never clean after a failed operation, a partial list or a denied one', async () => {
    const ours = await create(cloud.externalService(scene.site, 'default/web'));
    for (const fault of [{ unreachable: ['europe-west1-b'] }, { deny: ['container.clusters.list'] }]) {
      await scene.configure({ unreachable: [], deny: [], ...fault });
      expectUntouched(await sweep('--yes'), 1);
    }
    await scene.configure({ deny: [], fail: ['compute.httpHealthChecks.delete'] });
    const run = await scene.run(['sweep', '--cluster=prod', '--json', '--yes', '--timeout=4s']);
    expectOutcome(run, 1, ours.slice(2));
    expect(problemsOf(run)).toContain('INTERNAL_ERROR');
  });

  test('by label takes a rule with that label, and heeds the mark and the state', async () => {
    const { site } = scene;
    const labelled = (labels) => cloud.disk(site, 'default/db', { labels: { team: 'web', ...labels } });
    const [plain, , managed] = await create(
      labelled({}),
      labelled({ 'unmoor-keep': 'true' }),
      labelled({}),
      cloud.disk(site, 'a/b'),
    );
    const instances = [{ attributes: { self_link: `https://www.googleapis.com/compute/beta/${managed}` } }];
    const state = lab.write('state.json', {
      version: 4,
      resources: [{ mode: 'managed', type: 'google_compute_disk', instances }],
    });
    expectOutcome(await scene.run(['sweep', '--tag=team=web', '--data=force', `--state=${state}`, '--yes']), 0, [
      plain,
    ]);
  });

  test("scan prices it, and reports Filestore; why reads Google's error", async () => {
    const { site } = scene;
    await create(cloud.externalService(site, 'default/web'), cloud.disk(site, 'default/db'));
    const labels = { 'storage_gke_io_created-by': 'filestore_csi_storage_gke_io' };
    const name = `${cloud.PROJECT}/locations/us-central1-a/instances/pvc-1`;
    await scene.configure({ filestore: [{ name, labels }] });
    const { report } = await scene.run(['scan', '--json']);
    expect(report.clusters.find((it) => it.name === 'prod')).toMatchObject({ state: 'dead', monthlyCost: 18.65 });
    expectKept(await sweep(), name, /deletes no Filestore/);

    const log = `Error: Error waiting for Deleting Network: The network resource '${site.network}' is already being used by '${site.shared}/firewalls/x'`;
    const why = await scene.run(['why', '-'], { input: log });
    expectUntouched(why, 0);
    expect(why.stdout).toMatch(/default\/web.*unmoor sweep --provider gcp .*--cluster prod --network/s);
  });

  test('logs in with a key, or as another account, and names what is wrong with a login', async () => {
    const noToken = { GOOGLE_OAUTH_ACCESS_TOKEN: undefined, CLOUDSDK_AUTH_ACCESS_TOKEN: undefined };
    const doctor = (env) => scene.run(['doctor'], { env: { ...noToken, CLOUDSDK_AUTH_TOKEN_HOST: undefined, ...env } });
    const run = await doctor({ GOOGLE_IMPERSONATE_SERVICE_ACCOUNT: 'robot@unmoor-lab.iam.gserviceaccount.com' });
    expect([run.exitCode, run.all]).toEqual([0, expect.stringContaining('$GOOGLE_APPLICATION_CREDENTIALS, as robot@')]);
    expect(run.calls.map(({ action }) => action)).toContain('iam.serviceAccounts.getAccessToken');

    const wrong = {
      'there are no Google credentials': { ...noToken, GOOGLE_APPLICATION_CREDENTIALS: undefined },
      'is truncated': { ...noToken, GOOGLE_CREDENTIALS: '{"type": "serv' },
      'has expired or is wrong': { GOOGLE_OAUTH_ACCESS_TOKEN: 'stale' },
      'say which with --project': { GOOGLE_PROJECT: 'unmoor-host' },
      'no Google Cloud project other': { CLOUDSDK_CORE_PROJECT: 'other' },
    };
    for (const [message, env] of Object.entries(wrong)) {
      const { exitCode, stderr } = await scene.run(['scan'], { env });
      expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
    }
  });
});
