import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, longTest, waitFor } from '../../support/index.js';
import { kubeApi } from '../../support/kube.js';
import { commandsIn } from '../../support/manual.js';
import { copyStack, emptyCluster, prose } from './stack.js';

// Terraform's provider sleeps for most of a minute over an EKS cluster, so the others run meanwhile, a region each.
describeLab(['aws', 'kube', 'terraform'], 'the AWS examples', (lab) => {
  beforeAll(async () => {
    lab.env.MOTO_IAM_LOAD_MANAGED_POLICIES = 'true';
    await lab.revive('moto');
    await waitFor('the AWS server', () => lab.configure({ eni_linger_s: 0 }));
  });

  /** A region of its own, with another network in it that has the cluster's neighbour and look-alikes. */
  async function inRegion(region, cluster) {
    const aws = cloud.awsAccount(lab, { region });
    const elsewhere = await cloud.createNetwork(aws, cluster);
    await cloud.createBystanders(elsewhere);
    return { aws, elsewhere, before: await cloud.listEverything(aws) };
  }

  test.concurrent('examples/aws-eks is applied, used and destroyed', async () => {
    const { aws, before } = await inRegion('us-east-1', 'demo');
    const stack = await copyStack(lab, 'examples/aws-eks');
    const outputs = await stack.apply();
    const site = { aws, cluster: 'demo', vpc: outputs.vpc_id, subnets: outputs.subnet_ids };
    const group = outputs.node_security_group_id;
    const node = await cloud.createInstance(site, [group]);
    await cloud.joinNode(lab, site, node);
    await cloud.startServiceController(lab, site);
    const service = await cloud.serve(lab, 'web');
    await cloud.leakInterface(site, { groups: [group] });

    const destroying = stack.destroy([], { env: { KUBECONFIG: undefined } });
    // The lab's node groups have no instances, so this one goes when Terraform deletes the group.
    const groupIsGone = async () => (await aws.eks.listNodegroups({ clusterName: 'demo' })).nodegroups.length === 0;
    await Promise.race([destroying, waitFor('the node group to go', groupIsGone, 200_000)]);
    await cloud.terminate(site, node);
    const { exitCode, all } = await destroying;

    expect(exitCode, all).toBe(0);
    expect(await kubeApi(lab).surviving(service)).toEqual([]);
    expect(await cloud.listEverything(aws)).toEqual(before);
  });

  longTest.concurrent('examples/wrapper is applied, and destroyed by its script', async () => {
    const { aws, before } = await inRegion('us-west-2', 'ci');
    const stack = await copyStack(lab, 'examples/wrapper', { region: aws.region });
    const outputs = await stack.apply();
    const site = { aws, cluster: 'ci', vpc: outputs.vpc_id, subnets: outputs.subnet_ids };
    const { ids } = await cloud.leakStack(site, 'ingress.k8s.aws', 'default/shop');

    const script = ['./destroy.sh', 'ci', '--yes', '--json'];
    const { exitCode, stdout, all } = await lab.run('sh', script, { cwd: stack.dir });
    expect(exitCode, all).toBe(0);
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({ command: 'destroy', outcome: 'clean', scope: { network: site.vpc } });
    expect(report.items.filter(({ status }) => status === 'done').map(({ id }) => id)).toEqual(
      expect.arrayContaining(ids),
    );
    expect(await cloud.listEverything(aws)).toEqual(before);
  });

  test.concurrent("the manual's wrapper line destroys a stack", async () => {
    const { aws, before } = await inRegion('eu-west-2', 'prod');
    const stack = await copyStack(lab, 'examples/wrapper', { region: aws.region });
    const { vpc_id: vpc, subnet_ids: subnets } = await stack.apply();
    await cloud.leakStack({ aws, cluster: 'prod', vpc, subnets }, 'ingress.k8s.aws', 'default/shop');
    const [args] = commandsIn('docs/terraform.md', { VPC_ID: vpc });
    const { exitCode, all } = await lab.unmoor(args, { cwd: stack.dir, env: { AWS_REGION: aws.region } });
    expect(exitCode, all).toBe(0);
    expect(await cloud.listEverything(aws)).toEqual(before);
  });

  test.concurrent('examples/external is empty at first, then warns of orphans and stops a handover', async () => {
    const { aws, elsewhere, before } = await inRegion('eu-west-1', 'next');
    const variables = {
      cluster_name: 'next',
      retired_cluster_name: 'last',
      account: cloud.ACCOUNT_ID,
      region: aws.region,
    };
    const stack = await copyStack(lab, 'examples/external', variables);
    const first = await stack.tryApply();
    expect(first.exitCode, first.all).toBe(0);
    expect(first.all).not.toMatch(/Check block|Execution Failed/);

    const inOther = await stack.run(['plan', '-no-color', '-var', 'account=999999999999']);
    expect(prose(inOther)).toContain('not for 999999999999');

    const orphan = await cloud.leakInterface(elsewhere);
    const remnant = await cloud.leakInterface({ ...elsewhere, cluster: 'last' });
    const [warned, stopped] = [['-var', 'retired_cluster_name=none'], []].map((args) =>
      stack.run(['plan', '-no-color', '-lock=false', ...args]),
    );
    expect([(await warned).exitCode, (await stopped).exitCode]).toEqual([0, 1]);
    expect(prose(await warned)).toContain(`Orphans of next: ${orphan}`);
    expect(prose(await stopped)).toContain(`first. It left: ["${remnant}"]`);

    expect((await stack.destroy(['-var', 'retired_cluster_name=none'])).exitCode).toBe(0);
    expect(await cloud.listEverything(aws)).toEqual([...before, orphan, remnant].sort());
  });

  longTest.concurrent("--state spares a controller's balancer that Terraform has imported", async () => {
    const aws = cloud.awsAccount(lab, { region: 'eu-central-1' });
    const site = await cloud.createNetwork(aws, 'old');
    await cloud.createBystanders(site);
    const adopted = await cloud.leakStack(site, 'ingress.k8s.aws', 'default/adopted');
    const leaked = await cloud.leakStack(site, 'ingress.k8s.aws', 'default/leaked');
    const stack = await copyStack(lab, 'examples/wrapper', { region: aws.region });
    stack.write('adopted.tf', `resource "aws_lb" "adopted" { subnets = ${JSON.stringify(site.subnets)} }`);
    await stack.run(['import', 'aws_lb.adopted', adopted.arn], { reject: true });
    const state = readFileSync(join(stack.dir, 'terraform.tfstate'), 'utf8');
    const sweep = (input) =>
      cloud.watchLosses(aws, () =>
        lab.unmoor(['sweep', '--cluster=old', `--region=${aws.region}`, '--state=-', '--yes'], { input }),
      );

    const cut = await sweep(state.slice(0, state.length / 2));
    expect([cut.result.exitCode, cut.lost]).toEqual([2, []]);
    expect(cut.result.all).toMatch(/^unmoor: the state on standard input is truncated.*$/);
    const raw = await sweep(Buffer.from(`\ufeff${state.replaceAll('\n', '\r\n')}`, 'utf16le'));
    expect([raw.result.exitCode, raw.lost]).toEqual([0, leaked.ids.sort()]);
    const shown = await sweep((await stack.run(['show', '-json'])).stdout);
    expect([shown.result.exitCode, shown.lost]).toEqual([0, []]);
    expect(shown.result.stdout).toContain('Terraform manages it');
  });

  // It freezes the lab's one cluster, so it does not run beside the others.
  test('examples/split-states is destroyed state by state', async () => {
    await emptyCluster(lab);
    const { aws, before } = await inRegion('us-east-2', 'demo');
    const stack = await copyStack(lab, 'examples/split-states');
    const env = { KUBECONFIG: undefined, TF_VAR_region: aws.region };
    const inState = (state, ...args) => stack.run([`-chdir=${state}`, ...args, '-no-color'], { env, reject: true });
    for (const state of ['network', 'cluster', 'add-ons']) {
      await inState(state, 'init');
      expect((await inState(state, 'apply', '-auto-approve')).all).not.toContain('Check block');
    }
    const { vpc_id: vpc, subnet_ids: subnets } = JSON.parse((await inState('network', 'output', '-json')).stdout);
    const site = { aws, cluster: 'demo', vpc: vpc.value, subnets: subnets.value };
    const { metadata } = await lab.get('service', 'ingress');
    await cloud.leakClassicBalancer(site, 'default/ingress', { uid: metadata.uid });
    await cloud.leakInterface(site);

    for (const state of ['add-ons', 'cluster', 'network']) await inState(state, 'destroy', '-auto-approve');
    expect(await cloud.listEverything(aws)).toEqual(before);
  });
});
