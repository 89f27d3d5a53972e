// Rolls the workspaces' types into one declaration file for each entry point, and writes its API report beside it.
// test/e2e/package compares the reports with those in packages/library/api/.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { Extractor, ExtractorConfig, CompilerState } from '@microsoft/api-extractor';
import ts from 'typescript';
import { ENTRIES } from './entries.js';

const work = resolve('dist/.types');
const declarationOf = (entry) => `${work}/library/src/${entry}.d.ts`;

/** Where the workspaces' exports lie under `root`, by the name under which each is imported. */
function pathsIn(root, extension) {
  const paths = readdirSync('packages').flatMap((folder) => {
    const { name, exports = {} } = JSON.parse(readFileSync(`packages/${folder}/package.json`));
    return Object.entries(exports).map(([entry, file]) => [
      name + entry.slice(1),
      [resolve(root, folder, file.replace(/ts$/, extension))],
    ]);
  });
  return Object.fromEntries(paths);
}

function emitDeclarations() {
  const { options } = ts.convertCompilerOptionsFromJson(JSON.parse(readFileSync('tsconfig.json')).compilerOptions, '.');
  const program = ts.createProgram(
    ENTRIES.map((entry) => `packages/library/src/${entry}.ts`),
    {
      ...options,
      paths: pathsIn(resolve('packages'), 'ts'),
      noEmit: false,
      // Checking is `npm run typecheck`'s job, and would take most of the time.
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: resolve('packages'),
      outDir: work,
    },
  );
  const [failure] = program.emit().diagnostics;
  if (failure)
    throw new Error(`${failure.file?.fileName}: ${ts.flattenDiagnosticMessageText(failure.messageText, '\n')}`);
}

function configOf(entry) {
  const compilerOptions = {
    module: 'nodenext',
    target: 'es2023',
    strict: true,
    skipLibCheck: true,
    types: ['node'],
    paths: pathsIn(work, 'd.ts'),
  };
  const quiet = { logLevel: 'none', addToApiReportFile: false };
  return ExtractorConfig.prepare({
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: declarationOf(entry),
      newlineKind: 'lf',
      compiler: { overrideTsconfig: { compilerOptions, files: ENTRIES.map(declarationOf) }, skipLibCheck: true },
      dtsRollup: { enabled: true, untrimmedFilePath: resolve(`dist/${entry}.d.ts`) },
      apiReport: {
        enabled: true,
        reportFileName: entry,
        reportFolder: resolve('dist/api'),
        reportTempFolder: work,
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: { default: quiet }, tsdocMessageReporting: { default: quiet } },
    },
  });
}

/** Writes the rolled-up file for each way of resolving modules. It names its own `lib`, since a project's may be older. */
function finishDeclarations(entry) {
  const declarations = `/// <reference lib="es2022" />\n${readFileSync(`dist/${entry}.d.ts`, 'utf8')}`;
  for (const extension of ['d.ts', 'd.cts']) writeFileSync(`dist/${entry}.${extension}`, declarations);
  // zod's CommonJS types need `esModuleInterop`, which `moduleResolution: node` does not imply. Its other types do not.
  writeFileSync(`dist/${entry}.node10.d.ts`, declarations.replace("from 'zod';", "from 'zod/index.js';"));
}

try {
  mkdirSync('dist/api', { recursive: true });
  emitDeclarations();
  writeFileSync(`${work}/package.json`, '{ "type": "module" }');
  const configs = ENTRIES.map(configOf);
  const compilerState = CompilerState.create(configs[0], { additionalEntryPoints: ENTRIES.map(declarationOf) });
  for (const config of configs) {
    const messageCallback = (message) => (message.handled = message.logLevel !== 'error');
    if (!Extractor.invoke(config, { compilerState, localBuild: true, messageCallback }).succeeded) process.exitCode = 1;
  }
  for (const entry of ENTRIES) finishDeclarations(entry);
} finally {
  rmSync(work, { recursive: true, force: true });
}
