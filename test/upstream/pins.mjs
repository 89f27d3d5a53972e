// The programs of others that programs/*/go.mod pin, and how they are built.
import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';

const TOOLS = process.env.LAB_TOOLS ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'unmoor-lab');
const DIRECTORY = join(import.meta.dirname, 'programs');
/** Unoptimised, which builds faster. */
const BUILD_FLAGS = ['-gcflags=all=-N -l -dwarf=false', '-ldflags=-s -w'];
/** The oldest Go that the suite runs with, and the one that it takes for a pin that needs more. */
const [OLDEST_GO, NEWER_GO] = ['1.26.8', 'go1.27.3'];

/** By the program's name: that of its directory, or of its package where a pin has several. */
const PINS = new Map(
  readdirSync(DIRECTORY).flatMap((directory) => {
    const cwd = join(DIRECTORY, directory);
    const text = readFileSync(join(cwd, 'go.mod'), 'utf8');
    const [, single, several] = /^tool (?:([^(\s]+)|\(([^)]*)\))/m.exec(text);
    const packages = (single ?? several).trim().split(/\s+/);
    return packages.map((path) => [single ? directory : basename(path), { cwd, text, path }]);
  }),
);

export const PINNED = [...PINS.keys()];

/** The variable that gives a program's path, in place of its pin. */
export const variableFor = (name) => `UNMOOR_PROGRAM_${name.toUpperCase().replaceAll('-', '_')}`;

export const isGiven = (name) => Boolean(process.env[variableFor(name)]);

export const pathOf = (name) => process.env[variableFor(name)] || join(`${TOOLS}-upstream`, 'bin', name);

function inModule(name) {
  const { cwd, text } = PINS.get(name);
  const toolchain = !text.includes(`\ngo ${OLDEST_GO}\n`) && { GOTOOLCHAIN: NEWER_GO };
  return { cwd, env: { ...process.env, CGO_ENABLED: '0', ...toolchain }, encoding: 'utf8' };
}

/** What Go wrote into a binary about its build, as rows of words. None for any other file. */
function buildInfo(name) {
  const { stdout } = spawnSync('go', ['version', '-m', pathOf(name)], { encoding: 'utf8' });
  return (stdout ?? '').split('\n').map((line) => line.trim().split('\t'));
}

/** Whether the binary holds the pinned package, and only modules at their pinned versions. */
export function isBuilt(name) {
  const [{ text, path }, rows] = [PINS.get(name), buildInfo(name)];
  const modules = rows.filter(([kind]) => ['mod', 'dep', '=>'].includes(kind));
  return (
    rows.some(([kind, built]) => kind === 'path' && built === path) &&
    modules.every(([, module, version]) => text.includes(`${module} ${version}`))
  );
}

export function build(name) {
  const args = ['build', ...BUILD_FLAGS, '-o', pathOf(name), PINS.get(name).path];
  return spawnSync('go', args, { ...inModule(name), stdio: ['ignore', 2, 2] }).status === 0;
}

/** A program that was built from a copy of its source does not know its version, so a variable can give it. */
const versionOf = (name) =>
  process.env[`${variableFor(name)}_VERSION`] ?? buildInfo(name).find(([kind]) => kind === 'mod')?.[2] ?? 'unknown';

export const versionsOf = (names) => Object.fromEntries(names.map((name) => [name, versionOf(name)]));

/** Where Go keeps a module that a pinned program requires, for the charts and CRDs that it ships. */
export const moduleDirectory = (name, module) =>
  execFileSync('go', ['list', '-m', '-f', '{{.Dir}}', module], inModule(name)).trim();
