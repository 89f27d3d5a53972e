import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { TOOLS } from '../../support/index.js';
import { moduleDirectory } from '../pins.mjs';
import { describePrograms } from '../programs.js';
import { endCluster } from './end-cluster.js';
import { createGitOpsCluster, expectPauseToHold, served, SERVICE } from './gitops.js';
import type { Cluster } from './scenario.js';

const PROGRAM = 'argocd';
const API = 'argoproj.io/v1alpha1';
const [REDIS, REPO_SERVER] = ['127.0.0.1:6379', '127.0.0.1:8081'];
const SKIP_RECONCILE = 'argocd.argoproj.io/skip-reconcile';

const named = (name: string) => ({ name, namespace: 'default' });

const specFor = ({ lab }: Cluster, path: string) => ({
  project: 'default',
  source: { repoURL: `file://${lab.path('repository')}`, path },
  destination: { server: 'https://kubernetes.default.svc', namespace: 'default' },
  syncPolicy: { automated: { prune: true, selfHeal: true } },
});

const application = (cluster: Cluster, name: string) => ({
  apiVersion: API,
  kind: 'Application',
  metadata: named(name),
  spec: specFor(cluster, name),
});

async function commit(cluster: Cluster) {
  const { lab } = cluster;
  lab.write('repository/web/service.json', SERVICE);
  lab.write('repository/root/web.json', application(cluster, 'web'));
  const author = ['-c', 'user.name=lab', '-c', 'user.email=lab@lab.invalid'];
  for (const args of [['init'], ['add', '.'], [...author, 'commit', '--allow-empty', '-m', 'Add the manifests']]) {
    await lab.run('git', ['-C', 'repository', ...args], { reject: true });
  }
}

/** Its controllers take the kubeconfig for their own cluster's. */
async function startArgo(cluster: Cluster) {
  const { lab, kube } = cluster;
  await commit(cluster);
  // Argo's image has this script, which prints a commit's signature. These commits have none.
  writeFileSync(lab.path('bin/git-verify-wrapper.sh'), '#!/bin/sh\n', { mode: 0o755 });
  const redis = lab.run(`${TOOLS}-redis/bin/redis-server`, ['--bind', '127.0.0.1', '--save', '']);
  onTestFinished(async () => void (redis.kill('SIGKILL'), await redis));
  const start = (part: string, args: string[]) =>
    cluster.start(PROGRAM, args, {
      ARGOCD_BINARY_NAME: `argocd-${part}`,
      ARGOCD_FAKE_IN_CLUSTER: 'true',
      ARGOCD_GPG_ENABLED: 'false',
      ARGOCD_PLUGINSOCKFILEPATH: lab.dir,
      ARGOCD_ASK_PASS_SOCK: lab.path('ask-pass.sock'),
      TMPDIR: lab.dir,
    });
  const labels = { 'app.kubernetes.io/part-of': 'argocd' };
  const stringData = { 'server.secretkey': 'lab' };
  await lab.apply(
    { apiVersion: 'v1', kind: 'ConfigMap', metadata: { ...named('argocd-cm'), labels } },
    { apiVersion: 'v1', kind: 'Secret', metadata: { ...named('argocd-secret'), labels }, stringData },
  );
  const spec = { sourceRepos: ['*'], destinations: [{ server: '*', namespace: '*' }] };
  await kube.create({ apiVersion: API, kind: 'AppProject', metadata: named('default'), spec });
  const local = ['--address=127.0.0.1', '--metrics-address=127.0.0.1'];
  start('repo-server', ['--disable-tls', '--client-ca-path=', `--redis=${REDIS}`, ...local]);
  const client = [`--kubeconfig=${lab.env.KUBECONFIG}`, '--repo-server-plaintext'];
  const quickly = ['--app-resync=2', '--app-resync-jitter=0', '--self-heal-timeout-seconds=1'];
  start('application-controller', [...client, ...quickly, `--redis=${REDIS}`, `--repo-server=${REPO_SERVER}`]);
  const quiet = ['--metrics-addr=0', '--probe-addr=127.0.0.1:0', '--webhook-addr=127.0.0.1:0'];
  start('applicationset-controller', [...client, ...quiet, `--argocd-repo-server=${REPO_SERVER}`]);
}

describePrograms([PROGRAM, 'cloud-provider-aws'], ['aws', 'kube'], 'Argo CD', (lab) => {
  beforeAll(async () => {
    await lab.kubectl([
      'create',
      '-k',
      join(moduleDirectory(PROGRAM, 'github.com/argoproj/argo-cd/v3'), 'manifests/crds'),
    ]);
  });

  test('an Application and the one that manages it stay paused until a thaw', async () => {
    const cluster = await createGitOpsCluster(lab);
    await startArgo(cluster);
    await cluster.kube.create(application(cluster, 'root'));
    await expectPauseToHold(cluster);
  });

  test('an ApplicationSet undoes a pause, so the teardown warns, and the freeze holds', async () => {
    const cluster = await createGitOpsCluster(lab);
    const { kube, waitFor, node } = cluster;
    await startArgo(cluster);
    const template = { metadata: { name: 'web' }, spec: specFor(cluster, 'web') };
    const spec = { generators: [{ list: { elements: [{ name: 'web' }] } }], template };
    await kube.create({ apiVersion: API, kind: 'ApplicationSet', metadata: named('all'), spec });
    await served(cluster);
    const web = application(cluster, 'web');
    await kube.patch(web, { metadata: { annotations: { [SKIP_RECONCILE]: 'true' } } });
    await waitFor('the pause to be undone', async () => !(await kube.get(web)).metadata.annotations?.[SKIP_RECONCILE]);

    const { report } = await endCluster(lab, 'alive', [node]);
    expect(report.notes.map(({ message }) => message).join()).toContain('ApplicationSet/default/all would undo');
    await waitFor('the freeze to refuse a sync', async () =>
      JSON.stringify((await kube.get(web)).status.operationState).includes('unmoor-freeze'),
    );
    expect(await kube.surviving(SERVICE)).toEqual([]);
  });
});
