import { beforeEach, expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, waitFor } from '../../support/index.js';
import { kubeApi } from '../../support/kube.js';
import { RUNS_LONG_TESTS } from '../../support/long.mjs';
import { copyStack, emptyCluster, MODULE } from './stack.js';

/** Saves a start of the provider. The examples are destroyed with a refresh. */
const NO_REFRESH = '-refresh=false';

/** Removes what others keep in the VPC, as they would before their network goes. */
async function moveOut({ ec2, elb, elbv2 }, ids) {
  const each = (pattern, remove) => Promise.all(ids.filter((id) => pattern.test(id)).map(remove));
  await each(/:loadbalancer\//, (LoadBalancerArn) => elbv2.deleteLoadBalancer({ LoadBalancerArn }));
  await each(/^(a[\da-f]{31}|prod-api)$/, (LoadBalancerName) => elb.deleteLoadBalancer({ LoadBalancerName }));
  await each(/^eni-/, (NetworkInterfaceId) => ec2.deleteNetworkInterface({ NetworkInterfaceId }));
  await each(/^sg-/, (GroupId) => waitFor(`${GroupId} to go`, () => ec2.deleteSecurityGroup({ GroupId })));
}

describeLab(['aws', 'kube', 'terraform'], 'terraform destroy of a cluster with load balancers', (lab) => {
  /** Applies the stack, has the real controller serve two Services, and leaks an interface. */
  async function runCluster({ hook, drainGrace }) {
    const aws = cloud.awsAccount(lab);
    await lab.configure({ eni_linger_s: 0 });
    const empty = await cloud.listEverything(aws);
    const stack = await copyStack(lab, 'test/e2e/terraform/stacks/aws', { hook });
    // For the drain alone: with so short a grace, the sweep would step aside while the test is at the gate.
    const input = `{ flags = merge(local.drain_flags, { grace = "${drainGrace}" }) }`;
    if (drainGrace) stack.write(`${MODULE}/override.tf`, `resource "terraform_data" "drain" { input = ${input} }`);
    const { vpc, subnets, group } = await stack.apply();
    const site = { aws, cluster: 'prod', vpc, subnets };
    const node = await cloud.createInstance(site, [group]);
    await cloud.joinNode(lab, site, node);
    await cloud.startServiceController(lab, site);
    const services = await Promise.all([cloud.serve(lab, 'web'), cloud.serve(lab, 'api', cloud.NLB)]);
    return { aws, empty, stack, site, group, node, services, leaked: await cloud.leakInterface(site) };
  }

  beforeEach(async () => {
    await lab.kill('cloud-controller');
    await emptyCluster(lab);
    await lab.reset();
  });

  test('fails with DependencyViolation without the module, and `why -` explains its output', async () => {
    const { stack, site, node, leaked } = await runCluster({ hook: false });

    const destroying = stack.run(['destroy', '-auto-approve', NO_REFRESH]);
    await stack.atGate('nodes', destroying, () => cloud.terminate(site, node));
    await stack.atGate('network', destroying, () => undefined);
    const failed = await destroying;
    expect(failed.exitCode).toBe(1);
    expect(failed.stderr).toContain('DependencyViolation');

    const { result, mutations } = await lab.record(() => lab.unmoor(['why', '-'], { input: failed.all }));
    expect(result.exitCode, result.all).toBe(0);
    for (const text of [...site.subnets, leaked, 'default/web', 'default/api', 'unmoor sweep']) {
      expect(result.stdout).toContain(text);
    }
    expect(mutations).toEqual([]);
  });

  const KILLED = { victim: 'cloud-controller', drainGrace: '1s', drains: true, says: 'took over' };
  const LONG_WAYS = [
    { way: 'the controller is healthy', drains: true },
    { way: 'the API server is gone', victim: 'apiserver', says: 'nothing was drained' },
  ];

  test.for([{ way: 'the controller is killed', ...KILLED }, ...(RUNS_LONG_TESTS ? LONG_WAYS : [])])(
    'succeeds with the module when $way',
    async ({ victim, drainGrace, drains, says }) => {
      const { aws, empty, stack, site, group, node, services, leaked } = await runCluster({ hook: true, drainGrace });
      const bystanders = await cloud.createBystanders(site);
      if (victim) await lab.kill(victim);

      const destroying = stack.destroy([NO_REFRESH]);
      let late;
      await stack.atGate('nodes', destroying, async () => {
        const earlier = (await lab.calls()).length;
        if (drains) expect(await kubeApi(lab).surviving(...services)).toEqual([]);
        await waitFor('the sweep to list interfaces', async () =>
          (await lab.calls()).slice(earlier).some(({ action }) => action === 'DescribeNetworkInterfaces'),
        );
        // It holds the nodes' group, which Terraform deletes next, inside the cluster's own module.
        late = await cloud.leakInterface(site, { groups: [group], instance: node });
        await cloud.terminate(site, node);
      });
      await stack.atGate('network', destroying, async () => {
        const left = await cloud.listEverything(aws);
        expect(left).toEqual(expect.arrayContaining(bystanders));
        expect(left.filter((id) => [leaked, late].includes(id))).toEqual([]);
        await moveOut(aws, bystanders);
      });
      const { exitCode, all } = await destroying;

      expect(exitCode, all).toBe(0);
      expect(all).not.toMatch(/stepping aside|drain .*still holds the network/);
      if (says) expect(all).toContain(says);
      else expect(all).not.toMatch(/took over|nothing was drained/);
      const outsideTheVpc = bystanders.filter((id) => /^vol-|:targetgroup\//.test(id));
      expect(await cloud.listEverything(aws)).toEqual([...empty, ...outsideTheVpc].sort());
    },
  );
});
