import { beforeAll, beforeEach, expect, test } from 'vitest';
import { loadBalancerService, serve } from '../../support/aws/index.js';
import * as cloud from '../../support/gcp/index.js';
import { describeLab, kubeApi, waitFor } from '../../support/index.js';
import { expectKept, expectOutcome, expectRefusal, expectUndecided } from '../aws/scene.js';
import { emptyCluster } from '../terraform/stack.js';
import { useGoogleScene } from './scene.js';

const INTERNAL = { 'cloud.google.com/load-balancer-type': 'Internal' };
const GATEWAY = ['gateway.networking.k8s.io/v1', 'Gateway'] as const;

describeLab(['gcp', 'kube'], 'a live cluster on Google Cloud', (lab) => {
  const scene = useGoogleScene(lab);
  let site, kube;
  const teardown = (...flags: string[]) =>
    scene.run(['teardown', '--cluster=prod', '--gke', '--json', '--grace=2s', '--timeout=1m', '--yes', ...flags]);

  beforeAll(() => (kube = kubeApi(lab)).define(...GATEWAY, 'Namespaced'));

  beforeEach(async () => {
    await lab.kill('cloud-controller');
    await emptyCluster(lab);
    const system = (await lab.get('namespace', 'kube-system')).metadata.uid;
    site = await scene.createCluster({ ...scene.site, system });
    await kube.create(cloud.nodeObject(site.node));
  });

  /** A bound claim, with its disk. */
  async function claim(name: string, policy: string) {
    const spec = { accessModes: ['ReadWriteOnce'], storageClassName: 'standard' };
    const metadata = { name, namespace: 'default' };
    const made = await kube.create({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata,
      spec: { ...spec, resources: { requests: { storage: '1Gi' } } },
    });
    const [disk] = await scene.create(cloud.disk(site, `default/${name}`, { uid: made.metadata.uid, labelled: false }));
    const driver = 'pd.csi.storage.gke.io';
    await kube.create({
      ...{ apiVersion: 'v1', kind: 'PersistentVolume' },
      metadata: { name: disk.split('/').at(-1), annotations: { 'pv.kubernetes.io/provisioned-by': driver } },
      spec: {
        ...spec,
        capacity: { storage: '1Gi' },
        persistentVolumeReclaimPolicy: policy,
        claimRef: { ...metadata, uid: made.metadata.uid },
        csi: { driver, volumeHandle: disk },
      },
    });
    return disk;
  }

  test.for(['alive', 'killed'])(
    "a teardown, and a sweep after it, remove all that Kubernetes' controller made: %s",
    async (state) => {
      const before = await scene.list();
      await lab.startController('gcp', `gke-prod-${site.id}`, 'main', 'main');
      await Promise.all([serve(lab, 'web'), serve(lab, 'api', INTERNAL)]);
      const route = await waitFor('the route', async () =>
        (await scene.list()).find((id) => id.includes('/routes/gke-')),
      );
      const made = (await scene.list()).filter((id) => !before.includes(id) && id !== route);
      if (state === 'killed') await lab.kill('cloud-controller');

      const run = await teardown();
      expectOutcome(run, 0, made);
      expectKept(run, route, /leads to the instance/);
      await lab.kill('cloud-controller');
      await site.remove();
      expectOutcome(await scene.sweep('--yes'), 0, [route]);
    },
  );

  test('a sweep takes only what has lost its object, and what those that remain do not share', async () => {
    const { metadata } = await kube.create(loadBalancerService('web'));
    await scene.create(cloud.externalService(site, 'default/web', { uid: metadata.uid, instances: [site.node] }));
    const orphans = (await scene.create(cloud.externalService(site, 'default/web', { instances: [site.node] }))).slice(
      2,
    );
    await kube.create(loadBalancerService('grpc', { 'cloud.google.com/neg-status': '{}' }, { type: 'ClusterIP' }));
    const [, lost] = await scene.create(
      cloud.endpointGroup(site, 'default/grpc', 'grpc'),
      cloud.endpointGroup(site, 'default/old', 'old'),
    );

    expectOutcome(await scene.sweep('--gke', '--min-age=0s', '--yes'), 0, [...orphans, lost]);
    expectRefusal(
      await scene.run(['teardown', '--cluster=prod-2', '--context=lab', '--json', '--yes']),
      /not cluster prod-2/,
    );
  });

  test("a teardown takes a Service's own group, a live Gateway's parts and data, and stamps what is retained", async () => {
    const neg = { 'cloud.google.com/neg': '{"exposed_ports": {"80": {}}}' };
    const service = await kube.create(loadBalancerService('grpc', neg, { type: 'ClusterIP' }));
    const check = (name) => ({ path: `${site.global}/healthChecks/gkegw1-ab12-default-${name}-80-0123456789ab` });
    const [group, named, unnamed] = await scene.create(
      cloud.endpointGroup(site, 'default/grpc', 'grpc'),
      check('shop'),
      check('old'),
    );
    const { id: number } = await scene.compute('GET', cloud.PROJECT);
    const annotations = { 'networking.gke.io/health-checks': `/${named.replace('unmoor-lab', number)}` };
    const metadata = {
      name: 'shop',
      namespace: 'default',
      annotations,
      finalizers: ['gateway.finalizer.networking.gke.io'],
    };
    const gateway = await kube.create({ apiVersion: GATEWAY[0], kind: GATEWAY[1], metadata });
    const [cache, ledger] = [await claim('cache', 'Delete'), await claim('ledger', 'Retain')];

    const run = await teardown('--data=delete');
    expectOutcome(run, 0, [group, named, cache]);
    expectUndecided(run, unnamed, '--adopt');
    expect(await kube.surviving(service, gateway)).toEqual([]);
    await expect(kube.create(loadBalancerService('again', neg, { type: 'ClusterIP' }))).rejects.toThrow(
      'unmoor-freeze',
    );
    await site.remove();
    expectKept(await scene.sweep('--data=force', '--yes'), ledger, /to be retained/);
  });
});
