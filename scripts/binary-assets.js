// The command as the assets that scripts/binary-loader.cjs loads.
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';
import { transform } from 'esbuild';
import { bundle, COMMONJS } from './bundle.js';
import { bundleCommand, COMMONJS_ON_DEMAND } from './bundle-command.js';
import { rewriting } from './trim.js';

const { resolve } = createRequire(import.meta.url);

/** hcl2json reads its WebAssembly from a file beside it. In the binary, that file is an asset. */
const hclFromAsset = rewriting('hcl-from-asset', /hcl2json[\\/]build[\\/]bridge\.js$/, 'js', (source) => {
  const readsFile = /await fs\.readFile\(.*"main\.wasm\.gz"\)\)/;
  if (!readsFile.test(source)) throw new Error('hcl2json has changed the way in which it loads main.wasm.gz.');
  return source.replace(readsFile, "require('node:sea').getAsset('main.wasm.gz')");
});

/** Writes into `work`. Returns each asset's path by its name, and esbuild's list of what went into them. */
export async function buildAssets(work) {
  const assets = { 'main.wasm.gz': resolve('@cdktn/hcl2json/main.wasm.gz') };

  // esbuild makes chunks only of ES modules, and a single executable runs only CommonJS.
  const { outputs } = await bundleCommand({ entryPoints: ['packages/cli/src/binary.ts'], outdir: work });
  for (const path of Object.keys(outputs)) {
    const { code } = await transform(readFileSync(path, 'utf8'), {
      ...COMMONJS,
      platform: 'node',
      minifyWhitespace: true,
      banner: "'use strict';",
    });
    writeFileSync(path, code);
    assets[basename(path)] = path;
  }

  for (const name of COMMONJS_ON_DEMAND) {
    assets[name] = join(work, 'packages', `${name}.cjs`);
    const metafile = await bundle({
      ...COMMONJS,
      entryPoints: [resolve(name)],
      outfile: assets[name],
      plugins: [hclFromAsset],
      minifyWhitespace: true,
      // hcl2json asks for this only on a Node that lacks the global of that name.
      external: ['performance'],
    });
    Object.assign(outputs, metafile.outputs);
  }
  return { assets, outputs };
}
