// The script that the binary starts with. Each chunk of the command is an asset, and is compiled when it is first needed:
// as one script, the command would take twice as long to start.
const { isBuiltin } = process.getBuiltinModule('node:module');
const { basename } = process.getBuiltinModule('node:path');
const { getAsset } = process.getBuiltinModule('node:sea');
const { compileFunction } = process.getBuiltinModule('node:vm');

const modules = new Map();

/** Stands in for `require`. An asset has the name of its file, or of its package. */
function load(specifier) {
  if (isBuiltin(specifier)) return process.getBuiltinModule(specifier);
  const name = specifier.startsWith('.') ? basename(specifier) : specifier;
  if (!modules.has(name)) {
    const run = compileFunction(getAsset(name, 'utf8'), ['module', 'exports', 'require'], { filename: name });
    const module = { exports: {} };
    modules.set(name, module);
    run(module, module.exports, load);
  }
  return modules.get(name).exports;
}

load('./binary.js');
