// What the builds of the library, the command and the binary share.
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';

export const PACKAGE = JSON.parse(readFileSync('package.json', 'utf8'));

const MODULE = 'packages/terraform/module';

/** Stands in for packages/terraform/src/init/module-source.ts, which reads the module from the checkout. */
const embeddedModule = {
  name: 'embedded-module',
  setup(build) {
    build.onLoad({ filter: /init[\\/]module-source\.ts$/ }, () => {
      const names = readdirSync(MODULE).filter((name) => name.endsWith('.tf'));
      const files = Object.fromEntries(names.map((name) => [name, readFileSync(`${MODULE}/${name}`, 'utf8')]));
      return {
        contents: `export const moduleSource = () => (${JSON.stringify({ version: PACKAGE.version, files })});`,
      };
    });
  },
};

/** For one CommonJS file. What the source imports on demand is still run only on demand. */
export const COMMONJS = { format: 'cjs', supported: { 'dynamic-import': false } };

/** Runs esbuild, and returns its list of what went into each output. */
export async function bundle({ plugins = [], define, ...options }) {
  const { metafile } = await build({
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    logLevel: 'warning',
    metafile: true,
    plugins: [embeddedModule, ...plugins],
    define: { VERSION: JSON.stringify(PACKAGE.version), ...define },
    ...options,
  });
  return metafile;
}

/** As ES modules. What the source imports on demand becomes a chunk of its own. */
export async function bundleInChunks({ outdir, ...options }) {
  const metafile = await bundle({
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    format: 'esm',
    ...options,
  });
  const chunks = readdirSync(`${outdir}/chunks`).map((name) => `${outdir}/chunks/${name}`);
  for (const stale of chunks.filter((path) => !(path in metafile.outputs))) rmSync(stale);
  return metafile;
}
