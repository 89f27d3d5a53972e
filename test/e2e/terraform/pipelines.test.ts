import { cpSync, readFileSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, longTest, ROOT } from '../../support/index.js';
import { linesOf, useHookScene } from './hook-scene.js';
import { MODULE, prose } from './stack.js';

const EC2_ELB_AND_EKS = ['ec2:*', 'elasticloadbalancing:*', 'eks:*'];

describeLab(['aws', 'kube', 'terraform'], 'the module in a pipeline', (lab) => {
  const scene = useHookScene(lab);
  const { served, applied, copied, expectRun, surviving } = scene;
  const deleteCluster = () => scene.site.aws.eks.deleteCluster({ name: 'prod' });

  /** The stack's state gets a resource with this ID, which stays until the sweep has ended. */
  async function adopt(stack, id: string) {
    stack.write('adopted.tf', 'resource "terraform_data" "adopted" {}');
    await stack.run(['import', 'terraform_data.adopted', id], { reject: true });
  }

  test('goes through under a role with EC2, ELB and EKS only, and warns of what it did not read', async () => {
    const web = await served('web');
    await lab.configure({ allow: EC2_ELB_AND_EKS });
    const stack = await applied();

    const lines = linesOf(await expectRun(() => stack.destroy(), 0, web.ids), 'drain');
    const warnings = lines.filter((line) => line.includes('warning: '));
    expect(warnings).toEqual([expect.stringMatching(/instance profiles.*access points.*log groups.*--skip/)]);
    expect(lines.filter((line) => line.startsWith('Done'))).toEqual([expect.stringContaining('were not read')]);
  });

  longTest('is silent on the kinds in skip, but still not plainly clean', async () => {
    const web = await served('web');
    await lab.configure({ allow: EC2_ELB_AND_EKS });
    const stack = await copied();
    stack.pass('skip = ["dns-record", "instance-profile", "efs-access-point", "log-group"]');
    await stack.tryApply([], { reject: true });

    const { result, calls } = await lab.record(() => expectRun(() => stack.destroy(), 0, web.ids));
    expect(calls.filter(({ status }) => status === 403)).toEqual([]);
    expect(linesOf(result, 'drain').filter((line) => /warning: |^Done/.test(line))).toEqual([
      expect.stringMatching(/^Done.*were skipped/),
    ]);
  });

  test('finds a missing right before the freeze, and says so in ten lines', async () => {
    const web = await served('web');
    await cloud.leakInterface(scene.site);
    const stack = await applied();

    for (const action of ['DescribeVolumes', 'DeleteNetworkInterface']) {
      await lab.configure({ deny: [action] });
      const lines = linesOf(await expectRun(() => stack.destroy(), 1, []), 'drain');
      expect(lines.length).toBeLessThanOrEqual(10);
      expect(lines.join('\n')).toMatch(new RegExp(`${action}.*changed nothing.*UNMOOR_SKIP=1`, 's'));
      expect(readFileSync(/is in (.*)/.exec(lines.at(-1))[1], 'utf8')).toContain('default/web');
    }
    expect([await surviving(web.service), await scene.isFrozen()]).toEqual([['Service/web'], false]);
  });

  longTest('goes through in a shared VPC that stays, with no advice on what others have there', async () => {
    const web = await served('web');
    const neighbour = cloud.neighbourOf(scene.site);
    await cloud.createInstance(neighbour, [], { ...cloud.owned('prod-2'), 'eks:nodegroup-name': 'theirs' });
    await cloud.createInstance(scene.site, [], { Name: 'bastion' });
    const stack = await applied();

    const result = await expectRun(() => stack.destroy(), 0, web.ids);
    expect(prose(result)).not.toMatch(/→|terminate|bastion|theirs/);
  });

  longTest('drains from one state and sweeps from another, and spares what a third manages', async () => {
    const [web, adopted] = [await served('web'), await cloud.leakStack(scene.site, 'service.k8s.aws', 'default/edge')];
    const [network, cluster, addOns] = [await copied(), await copied(), await copied()];
    network.set({ hooks: 0 });
    // The network's directory is as a fresh checkout has it: its workspace is not selected.
    for (const stack of [network, cluster, addOns]) await stack.run(['workspace', 'new', 'blue'], { reject: true });
    await adopt(network, adopted.arn);
    await network.run(['workspace', 'select', 'default'], { reject: true });
    for (const [stack, stage] of [
      [addOns, 'drain'],
      [cluster, 'sweep'],
    ]) {
      stack.pass(`stages = ["${stage}"]`, `other_states = ["${relative(stack.dir, network.dir)}"]`);
      await stack.tryApply([], { reject: true });
    }

    const drained = await expectRun(() => addOns.destroy(), 0, web.ids);
    const thaw = linesOf(drained, 'sweep')
      .slice(-3)
      .find((line) => line.trim().startsWith('unmoor thaw'));
    await expectRun(() => lab.run('sh', ['-c', thaw], { env: { KUBECONFIG: undefined } }), 0, []);
    expect(await scene.isFrozen()).toBe(false);

    await deleteCluster();
    const leaked = await cloud.leakInterface(scene.site);
    await expectRun(() => cluster.destroy(), 0, [leaked]);
  });

  test('as 0.1.0 applied it, is upgraded in place, and then acts', async () => {
    const web = await served('web');
    const stack = await copied();
    const install = async (source: string) => {
      rmSync(join(stack.dir, MODULE), { recursive: true });
      cpSync(join(ROOT, source), join(stack.dir, MODULE), { recursive: true });
      return expectRun(() => stack.tryApply(), 0, []);
    };
    await install('test/stored/v1/module');

    const upgrade = await install('packages/terraform/module');
    expect(upgrade.all).toContain('0 added, 2 changed, 0 destroyed');
    expect(upgrade.all).not.toContain('local-exec');
    await expectRun(() => stack.destroy(), 0, web.ids);
  });

  test('fails the plan of a destroy whose applied settings take more than the configuration', async () => {
    const volume = await cloud.leakVolume(scene.site, 'default/ledger');
    const stack = await copied();
    stack.pass('data = "force"');
    await stack.tryApply([], { reject: true });
    await deleteCluster();
    stack.pass('data = "keep"', `keep = ["${volume}"]`);

    expect(prose(await expectRun(() => stack.destroy(), 1, []))).toContain('data and keep was never applied');
    await expectRun(() => stack.run(['plan', '-destroy', '-out=saved']), 1, []);
  });

  test('warns in a plan of a login in another account, and of a name that nothing has', async () => {
    const stack = await applied();
    const plan = async (settings) => {
      stack.set({ settings: { network_id: scene.site.vpc, ...settings } });
      return prose(await expectRun(() => stack.run(['plan', '-no-color']), 0, []));
    };
    expect(await plan({})).not.toContain('Check block');
    expect(await plan({ account: '999999999999' })).toMatch(/would stop a destroy.*not for 999999999999/);
    expect(await plan({ cluster_name: 'prdo' })).toContain('has the name "prdo"');
    stack.pass('skip = ["dns-records"]');
    expect(await plan({})).toContain('there is no such kind');
  });

  longTest('gives a command that gets past deletion protection, once the cluster is gone', async () => {
    const guarded = await cloud.leakStack(scene.site, 'service.k8s.aws', 'default/edge');
    await cloud.protect(scene.site, guarded.arn);
    const stack = await applied();
    await deleteCluster();

    const lines = linesOf(await expectRun(() => stack.destroy(), 1, []), 'sweep');
    expect(lines.length).toBeLessThanOrEqual(10);
    const command = lines.find((line) => line.trim().startsWith('unmoor sweep'));
    await expectRun(() => lab.run('sh', ['-c', command]), 0, guarded.ids);
    await expectRun(() => stack.destroy(), 0, []);
  });

  longTest('gives the moved block that for_each needs', async () => {
    await served('web');
    const stack = await copied();
    const source = readFileSync(join(stack.dir, 'main.tf'), 'utf8');
    stack.write('main.tf', source.replace('count  = var.hooks', ''));
    await stack.tryApply([], { reject: true });
    stack.write('main.tf', source.replace('count  = var.hooks', 'for_each = toset(["prod"])'));
    const state = readFileSync(join(stack.dir, 'terraform.tfstate'), 'utf8');

    const lines = linesOf(await expectRun(() => stack.tryApply(), 1, []), 'drain');
    await expectRun(() => stack.tryApply([], { env: { UNMOOR_SKIP: '1' } }), 0, []);
    stack.write('terraform.tfstate', state);
    stack.write('moved.tf', /moved \{.*\}/s.exec(lines.join('\n'))[0]);
    expect((await expectRun(() => stack.tryApply(), 0, [])).all).not.toContain('local-exec');
  });
});
