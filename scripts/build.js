// Bundles the workspaces into dist/. Each adapter becomes a chunk that is loaded only when it is used.
import { writeFileSync } from 'node:fs';
import { bundle, bundleInChunks, COMMONJS, PACKAGE } from './bundle.js';
import { bundleCommand } from './bundle-command.js';
import { ENTRIES } from './entries.js';
import { noticesFor } from './notices.js';
import { kubeConfigOnly } from './trim.js';

const DEPENDENCIES = Object.keys(PACKAGE.dependencies);
/** The library's dependencies that have no CommonJS build. */
const ESM_ONLY = ['@exodus/bytes', '@kubernetes/client-node', 'got', 'p-limit', 'p-map', 'shlex', 'wrap-ansi'];

const sourceOf = (entry) => `./packages/library/src/${entry === 'index' ? 'published' : entry}.ts`;

/** It shares its dependencies with the program that uses it. */
async function buildLibrary() {
  const entryPoints = Object.fromEntries(ENTRIES.map((entry) => [entry, sourceOf(entry)]));
  await bundleInChunks({ outdir: 'dist', entryPoints, external: DEPENDENCIES });
}

/**
 * For loaders that cannot `require` an ES module, such as Jest's; Node itself takes the build above. All entry points are
 * in one file, so that they share their error classes.
 */
async function buildCommonJsLibrary() {
  const getters = ENTRIES.map((entry) => `get ${entry}() { return require('${sourceOf(entry)}'); }`);
  const metafile = await bundle({
    ...COMMONJS,
    stdin: { contents: `module.exports = { ${getters.join(', ')} };`, resolveDir: '.' },
    outfile: 'dist/commonjs/library.cjs',
    external: DEPENDENCIES.filter((name) => !ESM_ONLY.includes(name)),
    plugins: [kubeConfigOnly],
    define: { 'import.meta.url': '__filename' },
  });
  writeFileSync('dist/commonjs/NOTICES', noticesFor(metafile));
  for (const entry of ENTRIES) {
    writeFileSync(`dist/${entry}.cjs`, `module.exports = require('./commonjs/library.cjs').${entry};\n`);
  }
}

async function buildCommand() {
  const metafile = await bundleCommand({
    entryPoints: ['packages/cli/src/unmoor.ts', 'packages/cli/src/unmoor-hook.ts'],
    outdir: 'dist/command',
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  });
  writeFileSync('dist/command/NOTICES', noticesFor(metafile));
}

await Promise.all([buildLibrary(), buildCommonJsLibrary(), buildCommand()]);
