import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { kubeApi, type Lab, ROOT, waitFor } from '../../support/index.js';

/** unmoor has a key of its own, so that the call log tells its calls from a controller's. */
const KEY = 'unmoor';
const env = { AWS_ACCESS_KEY_ID: KEY, AWS_SECRET_ACCESS_KEY: KEY };
const byUnmoor = (call) => call.caller === KEY;

/** The calls that an example policy would not allow. Asking who one is, or what one may do, needs no permission. */
export function beyondPolicy(name: string, calls) {
  const { Statement } = JSON.parse(readFileSync(join(ROOT, `examples/iam/${name}.json`), 'utf8'));
  const allowed = ['sts:GetCallerIdentity', ...Statement.flatMap(({ Action }) => Action)];
  const actions = calls.flatMap(({ service, action, dryRun }) => (dryRun ? [] : `${service}:${action}`));
  return actions.filter((action) => !allowed.includes(action));
}

/** Gives every test an empty account with the network of cluster `prod`, its neighbour `prod-2`, and look-alikes. */
export function useScene(lab: Lab) {
  const scene = {
    site: undefined,
    bystanders: [],

    /** Starts unmoor, for a test that needs the process itself. */
    start: (args: string[], options = {}) => lab.unmoor(args, { ...options, env: { ...env, ...options.env } }),

    /** Runs unmoor. `lost` is what the cloud no longer lists afterwards; it never holds a bystander, and no call exceeds the IAM policy. */
    async run(args: string[], options = {}) {
      const unmoor = () => scene.start(args, options);
      const { result: recorded, lost } = await cloud.watchLosses(scene.site.aws, () => lab.record(unmoor));
      expect(lost.filter((id) => scene.bystanders.includes(id))).toEqual([]);
      const { exitCode, stdout, stderr, all } = recorded.result;
      const report = args.includes('--json') && stdout ? JSON.parse(stdout) : undefined;
      const item = (id: string) => report.items.find((each) => each.id === id || each.name === id);
      const [calls, mutations] = [recorded.calls.filter(byUnmoor), recorded.mutations.filter(byUnmoor)];
      expect(beyondPolicy(args.includes('--yes') ? 'sweep' : 'read-only', calls)).toEqual([]);
      return { exitCode, stdout, stderr, all, report, item, lost, calls, mutations };
    },

    sweep: (...flags: string[]) => scene.run(['sweep', '--cluster', 'prod', '--json', '--timeout', '2m', ...flags]),

    teardown: (...flags: string[]) =>
      scene.run(['teardown', '--cluster', 'prod', '--json', '--timeout', '2m', ...flags]),
  };

  beforeEach(async () => {
    await lab.reset();
    await lab.configure({ eni_linger_s: 0.3, deleting_s: 0.2 });
    scene.site = await cloud.createNetwork(cloud.awsAccount(lab), 'prod');
    scene.bystanders = await cloud.createBystanders(scene.site);
  });
  return scene;
}

const CUSTOM_KINDS = [
  ['karpenter.sh/v1', 'NodePool', 'Cluster'],
  ['karpenter.sh/v1', 'NodeClaim', 'Cluster'],
  ['karpenter.k8s.aws/v1', 'EC2NodeClass', 'Cluster'],
  ['gateway.networking.k8s.io/v1', 'Gateway', 'Namespaced'],
  ['elbv2.k8s.aws/v1beta1', 'TargetGroupBinding', 'Namespaced'],
  ['snapshot.storage.k8s.io/v1', 'VolumeSnapshot', 'Namespaced'],
  ['snapshot.storage.k8s.io/v1', 'VolumeSnapshotContent', 'Cluster'],
  ['s3.services.k8s.aws/v1alpha1', 'Bucket', 'Namespaced'],
] as const;
const BUILT_IN_KINDS = [
  ['admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicyBinding'],
  ['admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicy'],
  ['networking.k8s.io/v1', 'Ingress'],
  ['policy/v1', 'PodDisruptionBudget'],
  ...['Pod', 'Service', 'PersistentVolumeClaim', 'PersistentVolume', 'Node'].map((kind) => ['v1', kind]),
];

/** The same, with an empty Kubernetes cluster whose one Node is an instance of `prod`. No controller runs yet. */
export function useLiveScene(lab: Lab) {
  const scene = Object.assign(useScene(lab), { kube: undefined, standIns: undefined, nodeGroup: '', node: '' });

  beforeAll(async () => {
    scene.kube = kubeApi(lab);
    await Promise.all(CUSTOM_KINDS.map((kind) => scene.kube.define(...kind)));
  });

  beforeEach(async () => {
    const { kube, site } = scene;
    await lab.kill('cloud-controller');
    for (const [apiVersion, kind] of [...BUILT_IN_KINDS, ...CUSTOM_KINDS]) {
      const objects = await kube.list(apiVersion, kind);
      await Promise.all(objects.filter(({ metadata }) => metadata.name !== 'kubernetes').map(kube.erase));
    }
    const probe = cloud.loadBalancerService('probe');
    await waitFor('an earlier freeze to lift', () => kube.create(probe));
    await kube.erase(probe);

    scene.standIns = new cloud.StandIns(site, kube);
    scene.nodeGroup = await cloud.createNodeGroup(site);
    scene.node = await cloud.createInstance(site, [scene.nodeGroup]);
    await cloud.joinNode(lab, site, scene.node);
  });
  return scene;
}

/** The run ended with this code, and the cloud lost exactly these. */
export function expectOutcome(run, exitCode: number, lost: string[]) {
  const outcome = { exitCode: run.exitCode, lost: run.lost };
  const kept = run.report?.items
    .filter(({ id }) => lost.includes(id) && !run.lost.includes(id))
    .map((item) => `${item.id}: ${item.reason}`);
  const told = [run.stderr, ...(run.report?.problems.map(({ message }) => message) ?? []), ...(kept ?? [])].join('\n');
  expect(outcome, told).toEqual({ exitCode, lost: lost.toSorted() });
}

/** The run ended with this code, and made no call that could change anything. */
export function expectUntouched(run, exitCode: number) {
  expectOutcome(run, exitCode, []);
  expect(run.mutations).toEqual([]);
}

export function expectRefusal(run, reason: RegExp) {
  expectUntouched(run, 3);
  expect(run.report).toMatchObject({ outcome: 'refused', problems: [{ message: expect.stringMatching(reason) }] });
}

export function expectKept(run, id: string, reason: RegExp) {
  expect(run.item(id)).toMatchObject({ action: 'keep', reason: expect.stringMatching(reason) });
}

export const problemsOf = (run) => run.report.problems.map(({ message }) => message).join('\n');

/** It stays as undecided, and the command that decides it has these flags. */
export function expectUndecided(run, id: string, flags: string) {
  expect(run.item(id)).toMatchObject({ action: 'keep', undecided: true, command: expect.stringContaining(flags) });
}
