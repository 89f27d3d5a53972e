import { expect } from 'vitest';
import { useGoogleScene } from '../../e2e/gcp/scene.js';
import { emptyCluster } from '../../e2e/terraform/stack.js';
import * as cloud from '../../support/gcp/index.js';
import { kubeApi, type Lab } from '../../support/index.js';
import type { Ending } from '../endings.js';
import { eraseObjects } from '../objects.js';
import { controllersOf } from '../programs.js';

const LINKS = 'https://www.googleapis.com/compute/v1';

/** Ends a cluster that `populate` has had its controller fill, beside one that it filled before. */
export function useEndings(lab: Lab, populate: (cluster) => Promise<unknown>) {
  const scene = useGoogleScene(lab);

  async function runCluster(name: string) {
    const kube = kubeApi(lab);
    await emptyCluster(lab);
    await eraseObjects(kube);
    await lab.kubectl(['delete', 'configmap', 'ingress-uid', '-n', 'kube-system', '--ignore-not-found']);
    const site = await scene.createCluster(cloud.siteOf(name));
    await kube.create(cloud.nodeObject(site.node));
    const url = lab.env.LAB_GCP_URL;
    const settings = {
      ...{ 'api-endpoint': `${url}/compute/v1/`, 'container-api-endpoint': `${url}/container/` },
      ...{ 'token-url': `${url}/token/kubernetes`, 'project-id': 'unmoor-lab', 'local-zone': site.location },
      ...{
        'network-name': `${LINKS}/${site.network}`,
        'subnetwork-name': `${LINKS}/${site.subnetwork}`,
        'node-tags': site.tag,
      },
    };
    const config = lab.write(
      'gce.conf',
      ['[global]', ...Object.entries(settings).map((pair) => pair.join(' = '))].join('\n'),
    );
    const before = await scene.list();
    const cluster = { ...controllersOf(lab, name), site, kube, config, list: scene.list };
    await populate(cluster);
    return { ...cluster, made: (await scene.list()).filter((id) => !before.includes(id)) };
  }

  return async (ending: Ending) => {
    const neighbour = await runCluster('prod-2');
    await neighbour.kill();
    const before = await scene.list();
    const { site, kill, made } = await runCluster('prod');
    expect(made.length).toBeGreaterThan(0);
    if (ending !== 'alive') await kill();
    const command = ['--cluster=prod', '--network=main', '--yes'];
    const drained =
      ending === 'gone' ? undefined : await scene.run(['teardown', '--gke', '--grace=10s', '--json', ...command]);
    expect(drained?.exitCode ?? 0, drained?.all).toBe(0);
    await kill();
    await site.remove();

    const ids = drained?.report.request.named['cluster-id'].map((id) => `--cluster-id=${id}`) ?? [];
    const swept = await scene.run(['sweep', ...command, ...ids]);
    expect([swept.exitCode, await scene.list()], swept.all).toEqual([0, before]);
  };
}
