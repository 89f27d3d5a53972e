// What a run covers beyond the default, and what it says of the rest.
import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, waitFor } from '../../support/index.js';
import { expectKept, expectOutcome, expectRefusal, expectUntouched, useLiveScene } from './scene.js';

const OWN_LOGS = ['/aws/eks/prod/cluster', '/aws/containerinsights/prod/application'];
const OTHER_LOGS = ['/aws/eks/prod-2/cluster', '/aws/eks/prod/audit-by-hand', '/aws/containerinsights/prod-2/host'];
const BUCKETS = 'Bucket.s3.services.k8s.aws';
const FSX = 'fsx.csi.aws.com';

const bucket = (name: string, annotations = {}) => ({
  apiVersion: 's3.services.k8s.aws/v1alpha1',
  kind: 'Bucket',
  metadata: { name, namespace: 'default', annotations, finalizers: ['finalizers.s3.services.k8s.aws/Bucket'] },
});

describeLab(['aws', 'kube'], 'what a run covers', (lab) => {
  const scene = useLiveScene(lab);
  const teardown = (...flags: string[]) => scene.teardown('--context', 'lab', '--grace', '1s', '--yes', ...flags);
  const endCluster = () => cloud.terminate(scene.site, scene.node);

  test('log groups are reported, and go only with --include once the cluster is gone', async () => {
    for (const logGroupName of [...OWN_LOGS, ...OTHER_LOGS]) await scene.site.aws.logs.createLogGroup({ logGroupName });
    expectOutcome(await teardown('--include', 'log-group'), 0, []);
    await endCluster();

    const reported = await scene.sweep('--yes');
    expectUntouched(reported, 0);
    for (const name of OWN_LOGS) expectKept(reported, name, /--include log-group/);
    expectOutcome(await scene.sweep('--include', 'log-group', '--keep', OWN_LOGS[1], '--yes'), 0, [OWN_LOGS[0]]);
  });

  test('--skip leaves a kind, and refuses one that a safety check needs', async () => {
    await endCluster();
    const [leaked] = [await cloud.leakInterface(scene.site), await cloud.leakInstanceProfile(scene.site)];
    await lab.configure({ deny: ['ListInstanceProfiles'] });
    expectUntouched(await scene.sweep(), 1);
    expectUntouched(await scene.sweep('--skip', 'instance', '--yes'), 2);

    const run = await scene.run(['sweep', '--cluster', 'prod', '--skip', 'instance-profile', '--yes']);
    expectOutcome(run, 0, [leaked]);
    expect(run.stdout).toMatch(/^Done.*Instance profiles were skipped/m);
  });

  test('--strict refuses to orphan a bucket or a volume of another driver', async () => {
    await scene.standIns.service('web');
    await scene.kube.create(bucket('uploads'));
    await scene.standIns.claim('scratch', { driver: FSX, make: () => 'fs-0123456789abcdef0' });
    expectRefusal(await teardown('--strict'), /Bucket\/default\/uploads.*PersistentVolumeClaim\/default\/scratch/);
  });

  test('--also-drain deletes them, spares a marked or managed one, and waits for their controller', async () => {
    const { kube, standIns } = scene;
    const status = { ackResourceMetadata: { arn: 'arn:aws:s3:::assets' } };
    const instances = [{ attributes: { id: 'assets', ...status.ackResourceMetadata } }];
    const state = lab.write('state.json', {
      version: 4,
      resources: [{ mode: 'managed', type: 'aws_s3_bucket', instances }],
    });
    const buckets = [bucket('uploads'), bucket('ledger', { 'unmoor/keep': 'true' }), { ...bucket('assets'), status }];
    for (const each of buckets) await kube.create(each);
    const { claim, volume } = await standIns.claim('scratch', { driver: FSX, make: () => 'fs-0123456789abcdef0' });
    const flags = [
      '--also-drain',
      BUCKETS,
      '--also-drain',
      `PersistentVolumeClaim.${FSX}`,
      '--data=delete',
      `--state=${state}`,
    ];

    const impatient = ['teardown', '--cluster=prod', '--context=lab', '--grace=1s', '--timeout=6s', '--yes'];
    expectOutcome(await scene.run([...impatient, ...flags]), 1, []);
    const held = await Promise.all([buckets[0], volume].map(kube.get));
    expect(held.map(({ metadata }) => metadata.finalizers.join())).toEqual([
      expect.stringContaining('s3.services.k8s.aws'),
      expect.stringContaining('external-provisioner'),
    ]);

    const running = teardown(...flags);
    await waitFor('the volume to be released', async () => (await kube.get(volume)).status.phase === 'Released');
    await Promise.all([buckets[0], volume].map(kube.erase));
    expectOutcome(await running, 0, []);
    expect(await kube.surviving(...buckets, claim, volume)).toEqual(['Bucket/ledger', 'Bucket/assets']);
  });

  test('why reads a log with a stray byte, and follows a certificate to its balancer', async () => {
    const { site } = scene;
    const certificate = await cloud.createCertificate(lab);
    const held = await cloud.leakStack(site, 'service.k8s.aws', 'default/shop');
    await site.aws.elbv2.createListener({
      LoadBalancerArn: held.arn,
      Protocol: 'TLS',
      Port: 443,
      Certificates: [{ CertificateArn: certificate }],
      DefaultActions: [{ Type: 'forward', TargetGroupArn: held.targetGroup }],
    });
    const log = `café\nError: deleting ACM Certificate (${certificate}): ResourceInUseException: it is in use`;
    writeFileSync(lab.path('destroy.log'), log, 'latin1');

    const run = await scene.run(['why', 'destroy.log']);
    expectUntouched(run, 0);
    expect(run.stdout).toMatch(/certificate.*load balancer.*default\/shop/s);
    expect(run.stdout).not.toContain('prod-2');

    const empty = await scene.run(['why', lab.write('empty.log', 'Error: no space left')]);
    expect([empty.exitCode, empty.stderr]).toEqual([2, expect.stringContaining('the log names no')]);
  });

  test("a plan is applied where its profile is missing, with the environment's keys", async () => {
    await endCluster();
    const leaked = await cloud.leakInterface(scene.site);
    const keys = lab.write('keys', '[reader]\naws_access_key_id = reader\naws_secret_access_key = reader');
    const env = { AWS_SHARED_CREDENTIALS_FILE: keys };
    const plan = ['sweep', '--cluster', 'prod', '--profile', 'reader', '--out', 'plan.json'];
    expectUntouched(await scene.run(plan, { env }), 0);

    expectUntouched(await scene.run(['apply', 'plan.json', '--profile', '']), 0);
    expectOutcome(await scene.run(['apply', 'plan.json', '--yes']), 0, [leaked]);
  });
});
