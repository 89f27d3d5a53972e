import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';

export const ROOT = resolve(import.meta.dirname, '../..');

/** Where `test/lab/lab install` puts its programs. Other sets of programs go beside it, under a suffix. */
export const TOOLS =
  process.env.LAB_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'unmoor-lab');

/** The current long-term release of Node, for tests of the packed product. */
export const NODE_LTS = `${TOOLS}-node/bin/node`;

/** What `npm run build:binary` writes. */
export const BINARY = join(ROOT, 'release/unmoor');

/** The official tools, whose logins unmoor's are compared with. */
export const AWS_CLI = `${TOOLS}-aws/bin/aws`;
export const KUBECTL = `${TOOLS}/bin/kubectl`;
export const OPENSTACK_CLI = process.env.LAB_OPENSTACK_CLI ?? '/usr/bin/openstack';

export const HELM = `${TOOLS}-helm/bin/helm`;

export function findProgram(name: string) {
  const candidates = (process.env.PATH ?? '').split(delimiter).map((directory) => join(directory, name));
  return candidates.find((path) => existsSync(path));
}

const installed = (...programs: string[]) => programs.every((name) => existsSync(join(TOOLS, 'bin', name)));

const IS_INSTALLED = {
  aws: () => installed('moto_server'),
  kube: () => installed('kube-apiserver', 'etcd') && existsSync(`${TOOLS}-1.25/bin/kube-controller-manager`),
  terraform: () => installed('terraform', 'tofu', 'terragrunt'),
  openstack: () => existsSync(`${TOOLS}-openstack/debs`),
  gcp: () => installed('python') && existsSync(`${TOOLS}-gcp/plugins`),
  'aws-cli': () => existsSync(AWS_CLI),
  'openstack-cli': () => existsSync(OPENSTACK_CLI),
  helm: () => existsSync(HELM),
  'node-lts': () => existsSync(NODE_LTS),
  // A binary can be made only from a Node that has its libraries built in.
  'static-node': () => !process.config.variables.node_shared,
  zsh: () => findProgram('zsh') !== undefined,
  chromium: () => findProgram('chromium') !== undefined,
  tmux: () => findProgram('tmux') !== undefined,
};

/** Something a test can need that a machine with only Node does not have. */
export type Part = keyof typeof IS_INSTALLED;

export const missingParts = (parts: Part[]) => parts.filter((part) => !IS_INSTALLED[part]());
