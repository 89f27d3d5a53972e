// Plugins that let esbuild leave out of the command what it never runs.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { transform } from 'esbuild';

/** Stands in for packages/aws/src/api/sdk.ts, with imports by name: EC2 has 700 calls, of which unmoor makes 32. */
const sdkSlice = {
  name: 'sdk-slice',
  setup(build) {
    build.onLoad({ filter: /aws[\\/]src[\\/]api[\\/]sdk\.ts$/ }, async ({ path }) => {
      const services = Object.entries(await readServices(join(dirname(path), 'services.ts')));
      const imports = services.map(([service, { sdk }]) => `import * as ${service} from '${sdk}';`);
      const tables = services.map(([service, { client, reads, writes }]) => {
        const commands = [...reads, ...writes].map((operation) => `${operation}Command`);
        const names = [client, ...commands, ...reads.map((operation) => `paginate${operation}`)];
        return `${service}: { ${names.map((name) => `${name}: ${service}.${name}`).join(', ')} }`;
      });
      const lookUp = 'export const sdkExport = (service, name) => EXPORTS[service][name];';
      return { contents: [...imports, `const EXPORTS = { ${tables.join(', ')} };`, lookUp].join('\n') };
    });
    // A call that has no pages has no paginator.
    build.initialOptions.logOverride = { 'import-is-undefined': 'silent' };
  },
};

async function readServices(path) {
  const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'ts' });
  return (await import(`data:text/javascript,${encodeURIComponent(code)}`)).SERVICES;
}

export const rewriting = (name, filter, loader, rewrite) => ({
  name,
  setup: (build) => build.onLoad({ filter }, ({ path }) => ({ contents: rewrite(readFileSync(path, 'utf8')), loader })),
});

/** The SDK's schemas are plain data, but their computed keys make esbuild keep every one. */
const pureSchemas = rewriting('pure-schemas', /@aws-sdk[\\/].*schemas_\d+\.js$/, 'js', (source) =>
  source.replaceAll(/^((?:export )?var \S+ = )(\[[^;]*\]);$/gm, '$1/* @__PURE__ */ (() => $2)();'),
);

/** esbuild cannot see through the re-exported namespace `z`, and would keep zod's messages in fifty languages. */
const zodByName = rewriting('zod-by-name', /\.ts$/, 'ts', (source) =>
  source.replace("import { z } from 'zod';", "import * as z from 'zod';"),
);

/** Of client-node only `KubeConfig` is used, which would bring the generated clients of every API with it. */
export const kubeConfigOnly = {
  name: 'kubeconfig-only',
  setup(build) {
    build.onLoad({ filter: /client-node[\\/]dist[\\/]index\.js$/ }, () => ({
      contents: "export { KubeConfig } from './config.js';",
    }));
    build.onLoad({ filter: /client-node[\\/]dist[\\/]gen[\\/]index\.js$/ }, () => ({
      contents: "export { createConfiguration } from './configuration.js'; export * from './servers.js';",
    }));
  },
};

export const TRIMMING = [sdkSlice, kubeConfigOnly, pureSchemas, zodByName];
