// The files that users hand to the command, in any size. Each run ends before it needs a server.
import { MemoryProvider, plan } from '../../packages/library/src/index.js';

const many = (count: number, make: (index: number) => string, separator = '\n') =>
  Array.from({ length: count }, (_, index) => make(index)).join(separator);

/** The command line and the variables under which the command reads the file `input`. */
export const READERS = {
  log: { args: ['why', 'input'] },
  plan: { args: ['show', 'input'] },
  state: { args: ['sweep', '--cluster=prod', '--state=input'] },
  kubeconfig: { args: ['unstick', '--context=absent', '--kubeconfig=input'] },
  'clouds.yaml': { args: ['scan', '--os-cloud=absent'], env: { OS_CLIENT_CONFIG_FILE: 'input' } },
  'AWS config': { args: ['scan', '--provider=aws', '--profile=absent'], env: { AWS_CONFIG_FILE: 'input' } },
  'Google key': { args: ['scan', '--project=absent'], env: { GOOGLE_APPLICATION_CREDENTIALS: 'input' } },
};

async function planOf(size: number) {
  const resources = Array.from({ length: size }, (_, index) => ({
    ...{ id: `lb-${index}`, kind: 'load-balancer', network: 'net' },
    tags: { cluster: 'prod', 'made-by': 'a controller', owner: `Service/web/app-${index}` },
  }));
  return JSON.stringify(await plan({ provider: new MemoryProvider({ resources }), cluster: 'prod' }), null, 2);
}

const resource = (index: number) =>
  JSON.stringify({ mode: 'managed', type: 'aws_vpc', instances: [{ attributes: { id: `vpc-${index}` } }] });

/** For each input: a size that is large for everyday use, its unit, a valid file of any size, and how its run ends. */
export const USUAL = {
  log: [
    20_000,
    'lines',
    (size) => many(size, (it) => `module.app[${it}].null_resource.this: Destroying...`),
    /names no network/,
  ],
  plan: [2000, 'items', planOf, /to delete/],
  state: [20_000, 'resources', (size) => `{"version":4,"resources":[${many(size, resource, ',')}]}`, /--provider/],
  kubeconfig: [
    4000,
    'keys in a map',
    (size) => `preferences:\n${many(size, (it) => `  key${it}: value`)}`,
    /no context absent/,
  ],
  'clouds.yaml': [2000, 'clouds', (size) => `clouds:\n${many(size, (it) => `  c${it}: {region_name: one}`)}`, /absent/],
  'AWS config': [
    2000,
    'profiles',
    (size) => many(size, (it) => `[profile p${it}]\nregion = us-east-1`),
    /no AWS region/,
  ],
};

const MEBIBYTE = 2 ** 20;

/** Inputs that pass a limit, or that are small and cost much, each with its reader and what the refusal says. */
export const EXCESSIVE = [
  ['log', '60 MB of line breaks', () => '\n'.repeat(60e6), /limit of 1 million lines/],
  ['log', '65 MiB', () => 'x'.repeat(65 * MEBIBYTE), /limit of 64 MiB/],
  [
    'log',
    '50,000 IDs',
    () => many(50_000, (it) => `Error: deleting (vpc-${String(it).padStart(17, '0')})`),
    /limit of 1000/,
  ],
  [
    'plan',
    '200,000 empty items',
    () => `{"version":1,"outcome":"planned","items":[${'{},'.repeat(2e5)}{}]}`,
    /plan file/,
  ],
  ['plan', '60 MB of empty objects', () => `[${'{},'.repeat(2e7)}{}]`, /limit of 3 million JSON values/],
  ['state', '60 MB of empty objects', () => `[${'{},'.repeat(2e7)}{}]`, /limit of 10 million JSON values/],
  ['state', 'a million brackets', () => '['.repeat(1e6), /limit of 200 levels/],
  ['kubeconfig', '5 MiB', () => '#'.repeat(5 * MEBIBYTE), /limit of 4 MiB/],
  ['kubeconfig', 'a million empty entries', () => '-\n'.repeat(1e6), /limit of 500000 YAML tokens/],
  ['kubeconfig', 'a million brackets', () => '['.repeat(1e6), /limit of 200 levels/],
  [
    'kubeconfig',
    'aliases of aliases',
    () => `a0: &a0 [x]\n${many(30, (it) => `a${it + 1}: &a${it + 1} [*a${it}, *a${it}]`)}`,
    /expansions/,
  ],
  ['clouds.yaml', '2 MiB', () => '#'.repeat(2 * MEBIBYTE), /limit of 1 MiB/],
  ['AWS config', '5 MiB', () => '#'.repeat(5 * MEBIBYTE), /limit of 4 MiB/],
  ['Google key', '2 MiB', () => ' '.repeat(2 * MEBIBYTE), /limit of 1 MiB/],
] as const;
