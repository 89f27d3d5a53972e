import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Options } from 'execa';
import { loadBalancerService } from '../../support/aws/index.js';
import { type Lab, ROOT, TOOLS, waitFor } from '../../support/index.js';
import { kubeApi } from '../../support/kube.js';

const pluginsFor = (name: string) =>
  join(name === 'google' ? `${TOOLS}-gcp` : TOOLS, 'plugins/registry.terraform.io/hashicorp');
const SOURCES = {
  external: 'hashicorp',
  helm: 'hashicorp',
  kubernetes: 'hashicorp',
  openstack: 'terraform-provider-openstack',
};

/** The module's copy, from the copy of a stack in stacks/. */
export const MODULE = '../../../../../packages/terraform/module';

function plugin(name: string) {
  const plugins = pluginsFor(name);
  const [version] = readdirSync(join(plugins, name));
  const [platform] = readdirSync(join(plugins, name, version));
  return { path: join(name, version, platform), directory: join(plugins, name, version, platform) };
}

/** Offers the lab's providers under their real addresses, to Terraform and to OpenTofu. */
export function offerProviders(lab: Lab) {
  for (const host of ['registry.terraform.io', 'registry.opentofu.org']) {
    for (const [name, owner] of Object.entries(SOURCES)) {
      const { path, directory } = plugin(name);
      const mirror = lab.path('mirror', host, owner, path);
      mkdirSync(mirror, { recursive: true });
      for (const file of readdirSync(directory)) symlinkSync(join(directory, file), join(mirror, file));
    }
  }
  // Every command starts each provider anew, and AWS's spends much of that start collecting garbage.
  lab.env.GOGC = '400';
  const mirror = `filesystem_mirror { path = "${lab.path('mirror')}" }`;
  // An override is not hashed on every command, which for this provider's 1.3 GB takes seconds.
  const cloud = lab.env.LAB_GCP_URL ? 'google' : 'aws';
  const override = `dev_overrides { "hashicorp/${cloud}" = "${plugin(cloud).directory}" }`;
  lab.env.TF_CLI_CONFIG_FILE = lab.path('terraformrc');
  lab.write('terraformrc', `disable_checkpoint = true\nprovider_installation {\n${override}\n${mirror}\n}\n`);
}

/** A copy of one of the repository's configurations, initialised in the lab's directory. */
export async function copyStack(lab: Lab, source: string, variables = {}, program = 'terraform') {
  if (!existsSync(lab.path('mirror'))) offerProviders(lab);
  const root = mkdtempSync(lab.path('stack-'));
  for (const path of [dirname(source), 'packages/terraform/module']) {
    cpSync(join(ROOT, path), join(root, path), {
      recursive: true,
      filter: (file) => !/\.terraform|\.tfstate/.test(file),
    });
  }
  const dir = join(root, source);
  const run = (args: string[], options: Options = {}) =>
    lab.run(program, args, { cwd: dir, ...options, env: { TF_IN_AUTOMATION: '1', ...options.env } });
  const write = (name: string, text: string) => {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), text);
  };
  const set = (changes: object) => write('terraform.tfvars.json', JSON.stringify(Object.assign(variables, changes)));
  const stack = {
    dir,
    run,
    write,
    set,
    destroy: (args: string[] = [], options?: Options) =>
      run(['destroy', '-auto-approve', '-no-color', ...args], options),
    tryApply: (args: string[] = [], options?: Options) =>
      run(['apply', '-auto-approve', '-no-color', ...args], options),
    resources: async () => (await run(['state', 'list'])).stdout.split('\n').filter(Boolean),

    /** Throws on a failure. Returns the outputs. */
    async apply() {
      await stack.tryApply([], { reject: true });
      const outputs = JSON.parse((await run(['output', '-json'])).stdout);
      return Object.fromEntries(Object.entries(outputs).map(([name, { value }]) => [name, value]));
    },

    /** Does `work` while a running destroy is held at one of the stack's gates (see stacks/gate). */
    async atGate(name: string, destroying: Promise<{ all?: unknown }>, work: () => unknown) {
      const reached = join(dir, `${name}.reached`);
      let ended;
      void destroying.then((result) => (ended = result));
      await waitFor(`the gate ${name}`, () => ended ?? existsSync(reached), 200_000);
      if (ended) throw new Error(`The destroy ended before the gate ${name}:\n${ended.all}`);
      try {
        await work();
      } finally {
        rmSync(reached);
      }
    },
  };
  set({});
  await run(['init'], { reject: true });
  return stack;
}

/** Terraform's output as one line, however it was wrapped and boxed. */
export const prose = ({ all }) => String(all).replaceAll(/[\s│]+/g, ' ');

/** Lifts the freeze of an earlier test, and removes its Services and Nodes. */
export async function emptyCluster(lab: Lab) {
  const api = kubeApi(lab);
  const policies = await api.list('admissionregistration.k8s.io/v1', 'ValidatingAdmissionPolicyBinding');
  const objects = [...policies, ...(await api.list('v1', 'Service')), ...(await api.list('v1', 'Node'))];
  await Promise.all(objects.filter(({ metadata }) => metadata.name !== 'kubernetes').map(api.erase));
  const probe = loadBalancerService('probe');
  await waitFor('the freeze to lift', () => api.create(probe));
  await api.erase(probe);
}
