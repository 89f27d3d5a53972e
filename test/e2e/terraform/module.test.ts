import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, longTest } from '../../support/index.js';
import { RUNS_LONG_TESTS } from '../../support/long.mjs';
import { DRAIN, HOOK_STACK, SWEEP, useHookScene } from './hook-scene.js';
import { copyStack, MODULE, prose } from './stack.js';

const MANAGED = `
resource "helm_release" "shop" {
  name  = "shop"
  chart = "./chart"
  wait  = false
}

resource "kubernetes_service_v1" "web" {
  wait_for_load_balancer = false
  metadata { name = "web" }
  spec {
    type = "LoadBalancer"
    port { port = 80 }
  }
}`;

describeLab(['aws', 'kube', 'terraform'], 'the Terraform module', (lab) => {
  const scene = useHookScene(lab);
  const { served, applied, surviving } = scene;

  describe.for(RUNS_LONG_TESTS ? ['terraform', 'tofu'] : ['terraform'])('under %s', (program) => {
    test('acts in no command but a destroy of the whole stack', async () => {
      const web = await served('web');
      const stack = await applied({}, program);
      const refused = async (running, reason) => {
        const result = await running;
        expect(result.exitCode, result.all).toBe(1);
        expect(prose(result)).toContain('exit status 3');
        expect(prose(result)).toMatch(new RegExp(`${reason}.*UNMOOR_CONFIRM=prod.*UNMOOR_SKIP=1`));
      };

      const { mutations } = await lab.record(async () => {
        await refused(stack.tryApply([`-replace=${DRAIN}`]), 'ordinary apply');
        await refused(stack.tryApply(['-var', 'hooks=0'], { env: { UNMOOR_CONFIRM: 'prod-2' } }), 'ordinary apply');
        await refused(stack.destroy(['-target=terraform_data.cluster']), '-target');
        await refused(stack.destroy([], { env: { TF_CLI_ARGS_destroy: '-target terraform_data.cluster' } }), '-target');
      });
      expect(mutations).toEqual([]);
      expect(await surviving(web.service)).toEqual(['Service/web']);

      const { result, lost } = await cloud.watchLosses(scene.site.aws, () =>
        stack.tryApply(['-var', 'hooks=0'], { env: { UNMOOR_CONFIRM: 'prod' } }),
      );
      expect(result.exitCode, result.all).toBe(0);
      expect(lost).toEqual(web.ids);
      expect(await surviving(web.service)).toEqual([]);
    });

    test('spares a balancer that the state has adopted, and its Service, with one operation at a time', async () => {
      const [web, adopted] = [await served('web'), await served('adopted')];
      const stack = await applied({}, program);
      // It stands for an aws_elb. Being part of the network, it is in the state during both stages.
      stack.write('adopted.tf', 'resource "terraform_data" "adopted" {}');
      stack.write(
        'adopted_override.tf',
        'module "unmoor" { network = [terraform_data.network, terraform_data.adopted] }',
      );
      await stack.run(['import', 'terraform_data.adopted', adopted.balancer], { reject: true });

      const { result, lost } = await cloud.watchLosses(scene.site.aws, () =>
        stack.tryApply(['-destroy'], { env: { TF_CLI_ARGS: '-parallelism=1' } }),
      );
      expect(result.exitCode, result.all).toBe(0);
      expect(result.all).toContain('stepping aside');
      expect(lost).toEqual(web.ids);
      expect(await surviving(web.service, adopted.service)).toEqual(['Service/adopted']);
    });
  });

  test('is not run by a changed variable or a new version, and can be taken out', async () => {
    await served('web');
    const stack = await applied();
    const module = join(stack.dir, MODULE, 'options.tf');

    const { mutations } = await lab.record(async () => {
      stack.set({ settings: { network_id: scene.site.vpc, cluster_name: 'other', keep: ['vol-1'], grace: '5s' } });
      stack.write(`${MODULE}/options.tf`, readFileSync(module, 'utf8').replace(/"timeout" +=.*/, ''));
      expect((await stack.tryApply()).stdout).toContain('0 added, 2 changed, 0 destroyed');
      const removal = await stack.tryApply(['-var', 'hooks=0'], { env: { UNMOOR_SKIP: '1' } });
      expect(removal.stdout).toContain('0 added, 0 changed, 2 destroyed');

      await stack.tryApply([], { reject: true });
      stack.write('main.tf', readFileSync(join(stack.dir, 'main.tf'), 'utf8').replace(/module "unmoor".*/s, ''));
      expect((await stack.tryApply()).stdout).toContain('0 added, 0 changed, 2 destroyed');
    });
    expect(mutations).toEqual([]);
  });

  test('stops the destroy in another account, before the cluster goes', async () => {
    const web = await served('web');
    const stack = await applied({ account: '999999999999' });

    const { result, mutations } = await lab.record(() => stack.destroy());
    expect(prose(result)).toMatch(/exit status 3.*not for 999999999999/);
    expect(mutations).toEqual([]);
    expect(await surviving(web.service)).toEqual(['Service/web']);
    expect(await stack.resources()).toContain('terraform_data.cluster');
  });

  test('stops the destroy of a cluster that has deletion protection, before any change', async () => {
    const web = await served('web');
    const stack = await applied();
    await lab.control('protect_cluster', { name: 'prod' });

    const { result, mutations } = await lab.record(() => stack.destroy());
    expect(prose(result)).toMatch(/exit status 3.*deletion protection/);
    expect(mutations).toEqual([]);
    expect(await surviving(web.service)).toEqual(['Service/web']);
  });

  longTest(
    'stops the destroy when a deletion fails, and goes on in the next, as the role, with no kubeconfig',
    async () => {
      const web = await served('web');
      const roleArn = `arn:aws:iam::${cloud.ACCOUNT_ID}:role/terraform`;
      const stack = await applied({
        role_arn: roleArn,
        keep: ['$(touch made-by-a-shell)', '"; touch made-by-a-shell #'],
      });
      const env = { KUBECONFIG: undefined };

      await lab.configure({ deny: ['DeleteLoadBalancer'] });
      const failed = await stack.destroy([], { env });
      expect(prose(failed)).toMatch(/exit status 1.*DeleteLoadBalancer/);
      expect(await stack.resources()).toEqual(expect.arrayContaining([DRAIN, SWEEP, 'terraform_data.cluster']));

      await lab.configure({ deny: [] });
      const { result, calls } = await lab.record(() =>
        cloud.watchLosses(scene.site.aws, () => stack.destroy([], { env })),
      );
      expect(result.result.exitCode, result.result.all).toBe(0);
      expect(result.lost).toEqual(web.ids);
      const unassumed = calls.filter(({ caller }) => caller === 'lab').map(({ action }) => action);
      expect(new Set(unassumed)).toEqual(new Set(['AssumeRole']));
      expect(existsSync(join(stack.dir, 'made-by-a-shell'))).toBe(false);
    },
  );

  longTest('drains a Service and a Helm release that Terraform manages, and the destroy completes', async () => {
    const stack = await copyStack(lab, HOOK_STACK, { settings: { network_id: scene.site.vpc } });
    stack.write('managed.tf', MANAGED);
    stack.write('chart/Chart.yaml', 'apiVersion: v2\nname: shop\nversion: 1.0.0');
    stack.write('chart/templates/service.yaml', JSON.stringify(cloud.loadBalancerService('shop')));
    stack.write(
      'service_override.tf',
      'module "unmoor" { cluster = [terraform_data.cluster, kubernetes_service_v1.web, helm_release.shop] }',
    );
    await stack.run(['init'], { reject: true });
    const env = { KUBE_CONFIG_PATH: lab.env.KUBECONFIG };
    await stack.tryApply([], { env, reject: true });
    const ids = [];
    for (const service of ['web', 'shop']) {
      const { metadata } = await lab.get('service', service);
      const { name, group } = await cloud.leakClassicBalancer(scene.site, `default/${service}`, { uid: metadata.uid });
      ids.push(name, group);
    }

    const { result, lost } = await cloud.watchLosses(scene.site.aws, () => stack.destroy([], { env }));
    expect(result.exitCode, result.all).toBe(0);
    expect(result.all).toMatch(/drain \(local-exec\).*Service.*web/);
    expect(result.all).toMatch(/drain \(local-exec\).*Service.*shop/);
    expect(lost).toEqual(ids.sort());
    expect(await stack.resources()).toEqual([]);
  });

  test('sweeps although EKS no longer knows the cluster', async () => {
    const web = await served('web');
    const stack = await applied();
    await scene.site.aws.eks.deleteCluster({ name: 'prod' });

    const { result, lost } = await cloud.watchLosses(scene.site.aws, () => stack.destroy());
    expect(result.exitCode, result.all).toBe(0);
    expect(result.all).toContain('nothing was drained');
    expect(lost).toEqual(web.ids);
    expect(await cloud.listEverything(scene.site.aws)).toEqual(expect.arrayContaining(scene.bystanders));
  });

  test('takes its place from the VPC, and fails the plan for a missing hook or bad variables', async () => {
    const stack = await applied();
    const plan = (settings, env = {}) => {
      stack.set({ settings: { network_id: scene.site.vpc, ...settings } });
      return stack.run(['plan', '-no-color'], { env });
    };
    const bare = lab.path('bare');
    await lab.run('sh', ['-c', 'mkdir "$0" && ln -s "$(command -v terraform)" "$0"', bare]);

    expect(prose(await plan({}, { PATH: bare }))).toMatch(/Error: External Program Lookup Failed.*Install unmoor/);
    const bad = prose(
      await plan({ cloud: 'azure', cluster_name: ' ', cluster: ['prod'], grace: '5', role_arn: 'admin' }),
    );
    for (const message of ['cloud must be', 'cluster_name must', 'Pass whole modules', 'grace must', 'role_arn must']) {
      expect(bad).toContain(message);
    }
    expect(prose(await plan({ region: null }))).toContain('Set region');
    expect(prose(await plan({ network_id: null }))).toContain('Set network_id and account');

    const network = { vpc_arn: `arn:aws:ec2:us-east-1:${cloud.ACCOUNT_ID}:vpc/${scene.site.vpc}` };
    const derived = (account, given = network) => {
      const cluster = [{ cluster_arn: `arn:aws:eks:us-east-1:${account}:cluster/prod` }];
      return plan({ cloud: null, account: null, region: null, network_id: null, network: given, cluster });
    };
    const endpoint = { arn: `arn:aws:ec2:us-east-1:${cloud.ACCOUNT_ID}:vpc-endpoint/vpce-1` };
    expect(prose(await derived(cloud.ACCOUNT_ID, [endpoint, network]))).toContain('No changes');
    expect(prose(await derived('999999999999'))).toContain("if the VPC is another account's, set account");
  });

  test('the hook by itself needs UNMOOR_CONFIRM, even with --yes', async () => {
    const web = await served('web');
    const args = ['drain', '--cluster', 'prod', '--eks', '--grace', '0', '--yes'];

    const { result, calls } = await lab.record(() => lab.unmoorHook(args));
    expect([result.exitCode, calls]).toEqual([3, []]);
    const confirmed = await cloud.watchLosses(scene.site.aws, () =>
      lab.unmoorHook(args, { env: { UNMOOR_CONFIRM: 'prod' } }),
    );
    expect(confirmed.result.exitCode, confirmed.result.all).toBe(0);
    expect(confirmed.lost).toEqual(web.ids);
  });
});
