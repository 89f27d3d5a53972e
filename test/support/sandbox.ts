import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execa, type Options } from 'execa';
import { BINARY, ROOT, TOOLS } from './parts.js';

const NODE_PROGRAMS = ['node', 'nodejs', 'npm', 'npx', 'corepack'];

/** A temporary directory, and programs run in it that see nothing of the developer's credentials or settings. */
export class Sandbox {
  readonly dir = realpathSync(mkdtempSync(join(tmpdir(), 'unmoor-test-')));

  /** The whole environment of every program that is run here. */
  env: Record<string, string> = {
    HOME: join(this.dir, 'home'),
    PATH: [join(this.dir, 'bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
    LANG: 'C.UTF-8',
    LAB_TOOLS: TOOLS,
    AWS_EC2_METADATA_DISABLED: 'true',
    METADATA_SERVER_DETECTION: 'none',
    CHECKPOINT_DISABLE: '1',
    TURBO_TELEMETRY_DISABLED: '1',
  };

  readonly #usesBinary: boolean;

  /** With `binary`, unmoor is the single executable, and there is no Node on the PATH. */
  constructor({ binary = process.env.UNMOOR_TEST_BINARY === 'all' } = {}) {
    this.#usesBinary = binary;
    for (const name of ['home', 'bin']) mkdirSync(this.path(name));
    for (const name of ['unmoor', 'unmoor-hook']) symlinkSync(binary ? BINARY : script(name), this.path('bin', name));
    if (binary) this.env.PATH = [this.path('bin'), ...this.#pathWithoutNode()].join(delimiter);
  }

  /** Node often lies beside the system's own programs, so such a directory is replaced by links to the others. */
  #pathWithoutNode() {
    const directories = (process.env.PATH ?? '').split(delimiter).filter((directory) => existsSync(directory));
    return [...new Set(directories.map((directory) => realpathSync(directory)))].map((directory) => {
      if (!existsSync(join(directory, 'node'))) return directory;
      const links = mkdtempSync(this.path('path-'));
      const names = readdirSync(directory).filter((name) => !NODE_PROGRAMS.includes(name));
      for (const name of names) symlinkSync(join(directory, name), join(links, name));
      return links;
    });
  }

  path(...names: string[]) {
    return join(this.dir, ...names);
  }

  /** Writes text as it is and anything else as JSON. Returns the file's path. */
  write(name: string, content: unknown) {
    const path = this.path(name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content));
    return path;
  }

  /** Does not throw on a failure: check `exitCode`. `options.env` adds variables, and `undefined` takes one away. */
  run(program: string, args: string[], options: Options = {}) {
    return execa(program, args, {
      cwd: this.dir,
      all: true,
      reject: false,
      ...(options.input === undefined && { stdin: 'ignore' }),
      ...options,
      extendEnv: false,
      env: { ...this.env, ...options.env },
    });
  }

  unmoor(args: string[], options?: Options) {
    return this.#start('unmoor', args, options);
  }

  unmoorHook(args: string[], options?: Options) {
    return this.#start('unmoor-hook', args, options);
  }

  #start(name: string, args: string[], options?: Options) {
    if (this.#usesBinary) return this.run(this.path('bin', name), args, options);
    return this.run(process.execPath, [script(name), ...args], options);
  }

  /** Runs unmoor with `--json`, and adds what it printed as `report`. */
  async unmoorJson(args: string[], options?: Options) {
    const { exitCode, stdout, stderr, all } = await this.unmoor([...args, '--json'], options);
    if (!stdout) throw new Error(`unmoor exited with ${exitCode} and printed no report:\n${stderr}`);
    return { exitCode, stdout, stderr, all, report: JSON.parse(stdout) };
  }

  remove() {
    rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 });
  }
}

const script = (name: string) => join(ROOT, 'packages/cli/bin', `${name}.js`);
