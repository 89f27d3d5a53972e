import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished, test } from 'vitest';
import { moduleDirectory } from '../pins.mjs';
import { describePrograms } from '../programs.js';
import type { Cluster } from './scenario.js';
import { createGitOpsCluster, expectPauseToHold, SERVICE } from './gitops.js';

const PROGRAM = 'kustomize-controller';
const SOURCES = 'source.toolkit.fluxcd.io/v1';

/** Does the work of Flux's source controller: serves the object in an archive, and says where. */
async function publish({ lab, kube }: Cluster, name: string, object) {
  lab.write(`${name}/object.yaml`, object);
  await lab.run('tar', ['-czf', `${name}.tgz`, '-C', name, 'object.yaml'], { reject: true });
  const archive = readFileSync(lab.path(`${name}.tgz`));
  const server = createServer((_, response) => response.end(archive)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const digest = `sha256:${createHash('sha256').update(archive).digest('hex')}`;
  const artifact = { url: `http://127.0.0.1:${server.address().port}/`, path: name, revision: digest, digest };
  const metadata = { name, namespace: 'default' };
  await kube.create({ apiVersion: SOURCES, kind: 'GitRepository', metadata, spec: {}, status: { artifact } });
  return {
    apiVersion: 'kustomize.toolkit.fluxcd.io/v1',
    kind: 'Kustomization',
    metadata,
    spec: { interval: '1s', prune: true, sourceRef: { kind: 'GitRepository', name } },
  };
}

describePrograms([PROGRAM, 'cloud-provider-aws'], ['aws', 'kube'], 'Flux', (lab) => {
  test('a Kustomization and the one that manages it stay paused until a thaw', async () => {
    const cluster = await createGitOpsCluster(lab);
    const source = moduleDirectory(PROGRAM, 'github.com/fluxcd/kustomize-controller');
    await lab.kubectl(['create', '-f', join(source, 'config/crd/bases')]);
    for (const kind of ['GitRepository', 'OCIRepository', 'Bucket', 'ExternalArtifact']) {
      await cluster.kube.define(SOURCES, kind, 'Namespaced');
    }
    cluster.start(PROGRAM, ['--metrics-addr=0', '--health-addr=127.0.0.1:0']);
    await cluster.kube.create(await publish(cluster, 'root', await publish(cluster, 'web', SERVICE)));
    await expectPauseToHold(cluster);
  });
});
