import { bundleInChunks } from './bundle.js';
import { TRIMMING } from './trim.js';

/** As chunks, these would lose their named exports. */
export const COMMONJS_ON_DEMAND = ['@cdktn/hcl2json', 'google-auth-library', 'socks-proxy-agent', 'yaml'];

/** The command has its dependencies built in: Terraform starts it on every plan, and loading them whole takes a second. */
export async function bundleCommand(options) {
  const metafile = await bundleInChunks({
    external: COMMONJS_ON_DEMAND,
    mainFields: ['module', 'main'],
    plugins: TRIMMING,
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    ...options,
  });
  // Otherwise this would fail only when the package is needed.
  for (const { entryPoint } of Object.values(metafile.outputs)) {
    if (metafile.inputs[entryPoint]?.format !== 'cjs') continue;
    throw new Error(`${entryPoint} is CommonJS: add its package to COMMONJS_ON_DEMAND.`);
  }
  return metafile;
}
