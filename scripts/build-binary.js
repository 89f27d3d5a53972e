// Writes release/unmoor: a copy of the Node that runs this script, with the command inside it.
// See "Single executable applications" in Node's manual.
import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildAssets } from './binary-assets.js';
import { PACKAGE } from './bundle.js';
import { nodeLicence, noticesFor } from './notices.js';

const IS_MACOS = process.platform === 'darwin';
const POSTJECT = createRequire(import.meta.url).resolve('postject/dist/cli.js');
const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

const run = (program, ...args) => execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

function makeBlob(assets, work) {
  const [config, output] = [join(work, 'config.json'), join(work, 'blob')];
  const settings = { main: 'scripts/binary-loader.cjs', output, assets, disableExperimentalSEAWarning: true };
  fs.writeFileSync(config, JSON.stringify(settings));
  run(process.execPath, '--experimental-sea-config', config);
  return output;
}

function makeExecutable(path, blob) {
  fs.copyFileSync(process.execPath, path);
  fs.chmodSync(path, 0o755);
  if (IS_MACOS) run('codesign', '--remove-signature', path);
  const segment = IS_MACOS ? ['--macho-segment-name', 'NODE_SEA'] : [];
  run(process.execPath, POSTJECT, path, 'NODE_SEA_BLOB', blob, '--sentinel-fuse', FUSE, ...segment);
  if (IS_MACOS) run('codesign', '--sign', '-', path);
  if (run(path, '--version').trim() !== PACKAGE.version) throw new Error('The binary does not start as unmoor.');
}

if (process.config.variables.node_shared) {
  console.error(`${process.execPath} needs shared libraries, and so would the binary. Use an official build of Node.`);
  process.exit(1);
}

const licence = nodeLicence();
fs.mkdirSync('release', { recursive: true });
const work = fs.mkdtempSync('release/work-');
try {
  const executable = join(work, 'unmoor');
  const { assets, outputs } = await buildAssets(work);
  makeExecutable(executable, makeBlob(assets, work));
  fs.copyFileSync('LICENSE', 'release/LICENSE');
  fs.writeFileSync('release/LICENSE.node', licence);
  fs.writeFileSync('release/NOTICES', noticesFor({ outputs }));
  // Last and by a rename, so that release/unmoor is never half made.
  fs.renameSync(executable, 'release/unmoor');
} finally {
  fs.rmSync(work, { recursive: true });
}
