// Bundles the workspaces into dist/. Each adapter becomes a chunk that is loaded only when it is used.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { noticesFor } from './notices.js';
import { TRIMMING } from './trim.js';

const { dependencies, version } = JSON.parse(readFileSync('package.json', 'utf8'));

async function bundle(outdir, options) {
  const { metafile } = await build({
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    logLevel: 'warning',
    metafile: true,
    ...options,
  });
  const chunks = readdirSync(`${outdir}/chunks`).map((name) => `${outdir}/chunks/${name}`);
  for (const stale of chunks.filter((path) => !(path in metafile.outputs))) rmSync(stale);
  return metafile;
}

// The library shares its dependencies with the program that uses it.
await bundle('dist', {
  entryPoints: {
    index: 'packages/library/src/index.ts',
    aws: 'packages/library/src/aws.ts',
    gcp: 'packages/library/src/gcp.ts',
    kubernetes: 'packages/library/src/kubernetes.ts',
    openstack: 'packages/library/src/openstack.ts',
  },
  external: Object.keys(dependencies),
});

// The command has them built in. Terraform starts it on every plan, and loading them whole takes most of a second.
const command = await bundle('dist/command', {
  entryPoints: ['packages/cli/src/unmoor.ts', 'packages/cli/src/unmoor-hook.ts'],
  external: ['google-auth-library', 'socks-proxy-agent', 'yaml'],
  mainFields: ['module', 'main'],
  plugins: TRIMMING,
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  define: { VERSION: JSON.stringify(version) },
});

// A CommonJS package that is imported on demand would lose its named exports, and fail only when it is needed.
for (const { entryPoint } of Object.values(command.outputs)) {
  if (command.inputs[entryPoint]?.format === 'cjs') throw new Error(`${entryPoint} is CommonJS: make it external.`);
}
writeFileSync('dist/command/NOTICES', noticesFor(command));
