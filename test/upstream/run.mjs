// `npm run test:upstream [-- FILE... VITEST_OPTIONS]`. Builds what the tests need, and runs them cut off from the network.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installDependencies, installLab } from '../support/install.mjs';
import { POD_ADDRESS } from './addresses.mjs';
import { build, isBuilt, isGiven, PINNED } from './pins.mjs';

const root = resolve(import.meta.dirname, '../..');
const args = process.argv.slice(2);

function fail(message) {
  console.error(message);
  process.exit(1);
}

function importsOf(file) {
  const paths = readFileSync(file, 'utf8').match(/(?<=from ')\.[^']+(?=\.js')/g) ?? [];
  return paths.map((path) => resolve(file, '..', `${path}.ts`));
}

if (process.platform !== 'linux') fail('These tests run only on Linux.');
installDependencies();
installLab('lab', 'legacy', 'helm', 'redis');

const { parseCLI } = await import('vitest/node');
const { filter } = parseCLI(['vitest', 'run', ...args]);
const chosen = readdirSync(import.meta.dirname, { recursive: true })
  .filter((file) => /\/.*\.test\.ts$/.test(file))
  .map((file) => join(import.meta.dirname, file))
  .filter((file) => filter.length === 0 || filter.some((part) => file.includes(part) || file === resolve(part)))
  .flatMap((file) => [file, ...importsOf(file)])
  .map((file) => readFileSync(file, 'utf8'));

// A test file needs the programs whose names are quoted in it, or in a file that it imports.
for (const name of PINNED.filter((each) => chosen.some((text) => text.includes(`'${each}'`)))) {
  if (isGiven(name) || isBuilt(name)) continue;
  console.error(`Building ${name}. The first build takes minutes.`);
  if (!build(name)) fail(`${name} could not be built. It needs Go.`);
}

// The namespace has only loopback. It has its own processes too, so none outlives the run.
const namespace = ['--map-root-user', '--net', '--pid', '--mount-proc', '--kill-child'];
// The API server takes no endpoint in 127.0.0.0/8, so loopback gets a second address for webhooks.
const setUp = `ip link set lo up && ip address add ${POD_ADDRESS}/32 dev lo`;
const command = ['sh', '-c', `${setUp} && "$@"; exit $?`, 'sh', process.execPath, 'test/run.mjs', ...args];
const env = { ...process.env, UNMOOR_TEST_UPSTREAM: '1', PATH: `${process.env.PATH}:/usr/sbin:/sbin` };
const { status, error } = spawnSync('unshare', [...namespace, ...command], { cwd: root, env, stdio: 'inherit' });
if (error) fail(`unshare could not be run: ${error.message}`);
process.exit(status ?? 1);
