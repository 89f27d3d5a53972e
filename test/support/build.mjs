import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

const root = resolve(import.meta.dirname, '../..');
const changedAt = (path) => (existsSync(path) ? statSync(path).mtimeMs : 0);

function sources() {
  const packages = readdirSync(join(root, 'packages')).map((name) => join(root, 'packages', name, 'src'));
  const folders = [...packages, join(root, 'scripts'), join(root, 'packages/terraform/module')];
  const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)));
  return [join(root, 'package.json'), ...files.filter((file) => /(?<!\.test)\.\w+$/.test(file))];
}

/** Runs an npm script, unless its output is there and no source has changed since the last time. */
function build(script, output) {
  const stamp = join(root, 'node_modules/.cache', `unmoor-${script.replace(':', '-')}`);
  const builtAt = existsSync(join(root, output)) ? changedAt(stamp) : 0;
  if (sources().every((file) => changedAt(file) < builtAt)) return;
  const startedAt = new Date();
  execFileSync('npm', ['run', '--silent', script], { cwd: root, stdio: ['ignore', 2, 2] });
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, '');
  utimesSync(stamp, startedAt, startedAt);
}

export function buildBinary() {
  build('build:binary', 'release/unmoor');
}

export function setup() {
  build('build', 'dist');
  if (process.env.UNMOOR_TEST_BINARY) buildBinary();
}
