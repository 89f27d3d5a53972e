import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';
import * as cloud from '../../support/aws/index.js';
import { describeLab, ROOT } from '../../support/index.js';
import { faultsAgainst } from '../../support/schemas.js';

const example = (name) => join(ROOT, 'examples', name);
const manifestsIn = (name) => parseAllDocuments(readFileSync(example(name), 'utf8')).map((document) => document.toJS());
const REGIONS = '--region us-east-1 --region eu-west-1';
const argsOf = ({ spec }) => spec.template.spec.containers[0].args;

describeLab(['aws', 'kube'], 'in a fleet', (lab) => {
  let site;
  beforeAll(async () => {
    // Under the restricted pod security standard a warning is all that a Job's template gets.
    const files = ['namespace', 'cronjob', 'jobs'].flatMap((name) => ['-f', example(`fleet/${name}.yaml`)]);
    await lab.kubectl(['create', '--warnings-as-errors', '--validate=strict', ...files]);
    await lab.kubectl(['apply', '-f', example('rbac/read.yaml')]);
  });
  beforeEach(async () => {
    await lab.reset();
    site = await cloud.createNetwork(cloud.awsAccount(lab), 'prod');
  });
  const losses = (work) => cloud.watchLosses(site.aws, work);

  /** A live cluster with one node, and a Service whose balancer is in use. */
  async function goLive() {
    await cloud.joinNode(lab, site, await cloud.createInstance(site));
    await lab.apply(cloud.loadBalancerService('web'));
    await cloud.leakClassicBalancer(site, 'default/web', { uid: (await lab.get('service', 'web')).metadata.uid });
  }

  test("the CronJob removes a live cluster's orphans, as its service account", async () => {
    await goLive();
    const orphan = await cloud.leakClassicBalancer(site, 'default/gone');
    const [cronJob, { data }] = manifestsIn('fleet/cronjob.yaml');
    const [{ cluster }] = JSON.parse(
      await lab.kubectl(['config', 'view', '--flatten', '--minify', '-o', 'json']),
    ).clusters;
    lab.write('pod/ca.crt', Buffer.from(cluster['certificate-authority-data'], 'base64').toString());
    lab.write('pod/token', await lab.kubectl(['create', 'token', 'unmoor', '-n', 'unmoor']));
    const kubeconfig = data.kubeconfig
      .replace('https://kubernetes.default.svc', cluster.server)
      .replaceAll('/var/run/secrets/kubernetes.io/serviceaccount', lab.path('pod'));
    lab.write('pod/kubeconfig', kubeconfig);
    const args = argsOf(cronJob.spec.jobTemplate).map((arg) => arg.replace('/etc/unmoor', lab.path('pod')));

    const { result, lost } = await losses(() => lab.unmoor([...args, '--min-age=0']));
    expect({ exitCode: result.exitCode, lost }, result.all).toEqual({
      exitCode: 0,
      lost: [orphan.name, orphan.group].sort(),
    });
  });

  test('doctor passes a cluster that can be torn down, names a missing permission, and changes nothing', async () => {
    await goLive();
    const doctor = () => lab.unmoorJson(['doctor', '--cluster', 'prod', '--context', 'lab', '--network', site.vpc]);
    const { result, lost } = await losses(doctor);
    expect({ exitCode: result.exitCode, lost, faults: faultsAgainst('doctor', result.report) }).toEqual({
      exitCode: 0,
      lost: [],
      faults: [],
    });
    expect(result.report.checks.at(-1)).toMatchObject({ name: 'teardown', status: 'ok' });
    expect(await lab.get('service', 'web')).toBeDefined();

    await lab.configure({ deny: ['DescribeVolumes'] });
    const denied = await lab.unmoor(['doctor']);
    expect(denied.exitCode).toBe(1);
    expect(denied.stdout).toMatch(/^ {2}fail .*ec2:DescribeVolumes/m);
  });

  /** Two dead CI clusters of a day's age, and three that must stay. Gives what is to go. */
  async function fillAccount() {
    const as = (cluster: string) => ({ ...site, cluster });
    const due = [await cloud.leakInterface(as('ci-1')), await cloud.leakInterface(as('ci-2'))];
    await Promise.all(['ci-live', 'ci-starting', 'cinema'].map((name) => cloud.leakInterface(as(name))));
    await cloud.createInstance(as('ci-live'));
    await cloud.leakClassicBalancer(as('ci-starting'), 'default/web');
    return due.sort();
  }

  test('the Jobs prune', async () => {
    const due = await fillAccount();
    const [aws, openStack] = manifestsIn('fleet/jobs.yaml');
    const { result, lost } = await losses(() => lab.unmoor(argsOf(aws)));
    expect({ exitCode: result.exitCode, lost }, result.all).toEqual({ exitCode: 0, lost: due });
    // This lab has no OpenStack, so the flags are good if the login is what is missing.
    expect((await lab.unmoor(argsOf(openStack))).stderr).toContain('clouds.yaml');
  });

  /** Runs a script as it is written, but for the regions: the lab takes a minute to list them all. */
  const shell = (script: string, env = {}) =>
    losses(() => lab.run('bash', ['-ec', script.replaceAll('--all-regions', REGIONS)], { env }));

  test('the workflow is red while something should go, and green once all is done', async () => {
    const due = await fillAccount();
    const { steps } = parse(readFileSync(example('fleet/workflows/unmoor.yml'), 'utf8')).jobs.prune;
    const script = steps.flatMap(({ run }) => (run?.startsWith('unmoor') ? run : [])).join('');
    const env = { ACCOUNT: cloud.ACCOUNT_ID, GITHUB_STEP_SUMMARY: lab.path('summary.md') };
    await lab.configure({ deny: ['DeleteNetworkInterface'] });
    expect(await shell(script, env)).toMatchObject({ result: { exitCode: 1 }, lost: [] });
    await lab.configure({ deny: [] });
    expect(await shell(script, env)).toMatchObject({ result: { exitCode: 0 }, lost: due });
    expect(await shell(script, env)).toMatchObject({ result: { exitCode: 0 }, lost: [] });
    expect(readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8')).toContain(due[0]);
    const entry = JSON.parse(readFileSync(lab.path('audit.jsonl'), 'utf8').trim().split('\n').at(-1));
    expect(entry).toMatchObject({ command: 'prune', stage: 'after', scope: { region: 'us-east-1' } });
  });

  test("the manual's three commands", async () => {
    const due = await fillAccount();
    const [, script] = /```sh\n([^]*?)```/.exec(readFileSync(join(ROOT, 'docs/fleets.md'), 'utf8'));
    expect(await shell(script)).toMatchObject({ result: { exitCode: 0 }, lost: due });
  });

  test('a saved prune spares the state and data, and --check is then green', async () => {
    const dead = { ...site, cluster: 'ci-1' };
    const [stack, managed] = [
      await cloud.leakStack(dead, 'service.k8s.aws', 'default/web'),
      await cloud.leakInterface(dead),
    ];
    await cloud.leakVolume(dead, 'default/db');
    const instances = [{ attributes: { id: managed } }];
    lab.write('state.json', { version: 4, resources: [{ mode: 'managed', type: 'aws_network_interface', instances }] });
    const prune = `unmoor prune --provider aws --all-regions --match 'ci-*' --older-than 0 --state state.json`;
    expect(await shell(`${prune} --check --out plan.json`)).toMatchObject({ result: { exitCode: 4 }, lost: [] });
    expect(faultsAgainst('prune', JSON.parse(readFileSync(lab.path('plan.json'), 'utf8')))).toEqual([]);
    const { result, lost } = await shell(`unmoor apply plan.json --yes && ${prune} --check`);
    expect(result.exitCode, result.all).toBe(0);
    expect(lost.filter((id) => !id.startsWith('eni-') || id === managed)).toEqual(stack.ids.sort());
  });
});
