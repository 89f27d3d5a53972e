// What `npm test` and `npm run demo` need on a fresh clone. Imports nothing that has to be installed first.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '../..');
const succeeds = (program, args) => spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2] }).status === 0;
const packagesIn = (lock) => JSON.parse(readFileSync(join(root, lock), 'utf8')).packages;

function hasDependencies() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(join(root, record))) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { optional, version }]) =>
      !path.includes('node_modules/') || optional || (installed[path] && installed[path].version === version),
  );
}

export function installDependencies() {
  if (hasDependencies()) return;
  console.error('Installing dependencies with npm ci.');
  if (succeeds('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'])) return;
  console.error('npm ci failed.');
  process.exit(1);
}

/** Fetches the lab's programs into the user's cache, where micromamba is present. A failure only means less lab. */
export function installLab(...sets) {
  if (spawnSync('micromamba', ['--version']).error) return;
  if (process.platform !== 'linux') console.error('The lab runs only on Linux.');
  else if (!succeeds('test/lab/lab', ['install', ...sets]) || !succeeds('test/lab/gcp-lab', ['install']))
    console.error('The lab could not be installed.');
}
