import { beforeEach, expect } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { kubeApi, type Lab } from '../../support/index.js';
import { copyStack, emptyCluster } from './stack.js';

export const HOOK_STACK = 'test/e2e/terraform/stacks/hook';
export const DRAIN = 'module.unmoor[0].terraform_data.drain';
export const SWEEP = 'module.unmoor[0].terraform_data.sweep';

/** Gives every test an EKS cluster `prod` among look-alikes, and the means to put the module over it. */
export function useHookScene(lab: Lab) {
  const scene = {
    site: undefined,
    bystanders: [],

    /** A Service with the balancer that the cloud controller would have made for it. */
    async served(name: string) {
      const service = await kubeApi(lab).create(cloud.loadBalancerService(name));
      const made = await cloud.leakClassicBalancer(scene.site, `default/${name}`, { uid: service.metadata.uid });
      return { service, balancer: made.name, ids: [made.name, made.group].sort() };
    },

    /** The stack, not yet applied. `pass` gives the module more arguments. */
    async copied(settings = {}, program = 'terraform') {
      const variables = { settings: { network_id: scene.site.vpc, ...settings } };
      const stack = await copyStack(lab, HOOK_STACK, variables, program);
      const pass = (...lines: string[]) => stack.write('pass_override.tf', `module "unmoor" {\n${lines.join('\n')}\n}`);
      return { ...stack, pass };
    },

    async applied(settings = {}, program = 'terraform') {
      const stack = await scene.copied(settings, program);
      await stack.tryApply([], { reject: true });
      return stack;
    },

    surviving: (...objects) => kubeApi(lab).surviving(...objects),

    isFrozen: async () =>
      (await kubeApi(lab).list('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicyBinding')).length > 0,

    /** Runs a command, which must end with this code while the cloud loses exactly these. */
    async expectRun(start: () => Promise<{ exitCode?: number; all?: unknown }>, exitCode: number, ids: string[]) {
      const { result, lost } = await cloud.watchLosses(scene.site.aws, start);
      expect({ exitCode: result.exitCode, lost }, String(result.all)).toEqual({ exitCode, lost: ids.toSorted() });
      return result;
    },
  };

  beforeEach(async () => {
    await emptyCluster(lab);
    await lab.reset();
    await lab.configure({ eni_linger_s: 0 });
    scene.site = await cloud.createNetwork(cloud.awsAccount(lab), 'prod');
    scene.bystanders = await cloud.createBystanders(scene.site);
    await cloud.createEksCluster(scene.site);
  });
  return scene;
}

/** What one stage of the hook printed, without Terraform's prefix and its line that starts the stage. */
export const linesOf = ({ all }, stage: string) =>
  [...String(all).matchAll(new RegExp(`\\.${stage} \\(local-exec\\): (?!Executing:)(.*)`, 'g'))].map(
    ([, line]) => line,
  );
