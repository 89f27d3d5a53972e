import { beforeEach, expect, test } from 'vitest';
import { serve } from '../../support/aws/index.js';
import * as cloud from '../../support/gcp/index.js';
import { describeLab, kubeApi, longTest } from '../../support/index.js';
import { copyStack, emptyCluster, prose } from './stack.js';

describeLab(['gcp', 'kube', 'terraform'], 'terraform destroy of examples/gke', (lab) => {
  const google = cloud.googleCloud(lab);

  beforeEach(async () => {
    await lab.kill('cloud-controller');
    await emptyCluster(lab);
  });

  /** Applies the example beside bystanders, and has the real controller serve two Services. */
  async function runCluster() {
    await google.setScene();
    const before = await google.list();
    const stack = await copyStack(lab, 'examples/gke', { project: 'unmoor-lab' });
    stack.write('quick_override.tf', 'module "unmoor" { grace = "8s" }');
    await stack.apply();
    const system = (await lab.get('namespace', 'kube-system')).metadata.uid;
    const site = await google.siteOfCluster(cloud.siteOf('demo', { networkName: 'demo', system }));
    await kubeApi(lab).create(cloud.nodeObject(site.node));
    await lab.startController('gcp', `gke-demo-${site.id}`, 'demo', 'demo');
    await Promise.all([serve(lab, 'web'), serve(lab, 'api', { 'cloud.google.com/load-balancer-type': 'Internal' })]);
    return { before, stack, site };
  }

  longTest('fails on the network without the hook, and `why -` explains its output', async () => {
    const { stack } = await runCluster();
    const failed = await stack.destroy([], { env: { UNMOOR_SKIP: '1' } });
    expect([failed.exitCode, prose(failed)]).toEqual([1, expect.stringContaining('is already being used by')]);
    expect((await lab.unmoor(['why', '-'], { input: failed.all })).stdout).toContain('default/api');
  });

  test('goes through with a killed controller, and the IDs reach the sweep', async () => {
    const { before, stack, site } = await runCluster();
    await lab.kill('cloud-controller');
    // Only the UID of kube-system ties this to the cluster, and the state holds it until the drain has ended.
    const [group] = await google.create(cloud.endpointGroup(site, 'default/grpc', 'grpc'));
    stack.write(
      'held.tf',
      `resource "google_compute_backend_service" "mine" {\nname = "mine"\nbackend { group = "${group}" }\n}`,
    );
    stack.write(
      'quick_override.tf',
      'module "unmoor" {\ngrace = "8s"\ncluster = [google_container_cluster.this, google_compute_backend_service.mine]\n}',
    );
    await stack.apply();

    const { exitCode, all } = await stack.destroy();
    expect(exitCode, all).toBe(0);
    expect(await google.list()).toEqual(before);
  });

  longTest('goes through with a live controller', async () => {
    const { before, stack } = await runCluster();
    const { exitCode, all } = await stack.destroy();
    expect(exitCode, all).toBe(0);
    expect(all).not.toContain('took over');
    expect(await google.list()).toEqual(before);
  });
});
