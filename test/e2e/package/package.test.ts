import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { beforeAll, beforeEach, describe, expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, NODE_LTS, ROOT, longTest } from '../../support/index.js';

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

/** With the developer's own settings, for their registry and cache. What `npm test` says of this project is left out. */
function npm(args, cwd) {
  const env = Object.entries(process.env).filter(
    ([name]) => !/^npm_(?!config_(registry|cache|userconfig)$)/.test(name),
  );
  const quiet = ['--prefer-offline', '--no-audit', '--no-fund', '--no-update-notifier'];
  return execa('npm', [...args, ...quiet], { cwd, extendEnv: false, env: Object.fromEntries(env) });
}

describeLab(['aws', 'node-lts'], 'the package', (lab) => {
  let source, tarball, files, site;

  // Packing builds, so it is done in a copy: other tests are running the dist/ that is here.
  beforeAll(async () => {
    source = lab.path('source');
    const { stdout } = await execa('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
      cwd: ROOT,
    });
    for (const file of stdout.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
      cpSync(join(ROOT, file), join(source, file));
    }
    const commit = 'git init -q && git add -A && git -c user.name=test -c user.email=test@example.test commit -qm copy';
    await lab.run('sh', ['-c', commit], { cwd: source, reject: true });
    symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
    const [packed] = JSON.parse((await npm(['pack', '--json', '--foreground-scripts=false'], source)).stdout);
    tarball = join(source, packed.filename);
    files = packed.files.map(({ path }) => path);
  });

  beforeEach(async () => {
    await lab.reset();
    site = await cloud.createNetwork(cloud.awsAccount(lab), 'ci-1');
  });

  async function install(name, what) {
    const folder = dirname(lab.write(`${name}/package.json`, { private: true, type: 'module' }));
    await npm(['install', what], folder);
    return folder;
  }

  /** Expects `work` to remove a leak of the cluster, and not its neighbour's. */
  async function expectSweep(work) {
    const leak = await cloud.leakInterface(site);
    await cloud.leakInterface(cloud.neighbourOf(site));
    const { result, lost } = await cloud.watchLosses(site.aws, work);
    expect({ exitCode: result.exitCode, lost }, result.all).toEqual({ exitCode: 0, lost: [leak] });
  }
  const SWEEP = ['sweep', '--cluster', 'ci-1', '--yes'];

  test('has the API that is checked in (vitest --update rewrites it)', async () => {
    const reports = readdirSync(join(source, 'dist/api'));
    expect(reports).toContain('index.api.md');
    for (const name of reports) {
      const report = readFileSync(join(source, 'dist/api', name), 'utf8');
      await expect(report).toMatchFileSnapshot(join(ROOT, 'packages/library/api', name));
    }
  });

  test('holds the commands, the types, the schemas, the Terraform module and the manual, and no sources', () => {
    const wanted = ['dist/index.d.ts', 'schema/report.schema.json', 'packages/terraform/module/main.tf', 'LICENSE'];
    wanted.push('docs/symptoms.md', 'examples/iam/sweep.json');
    expect(files).toEqual(expect.arrayContaining(wanted));
    expect(files.filter((path) => /\/src\/|^packages.*\.test\.|^test\/|^dist\/api|^release/.test(path))).toEqual([]);
  });

  test('has every file that its manual links to', () => {
    const broken = files
      .filter((path) => /^(docs\/.*|README|CONTRIBUTING)\.md$/.test(path))
      .flatMap((page) =>
        [...readFileSync(join(source, page), 'utf8').matchAll(/\]\((?!\w+:)([^)#]+)/g)]
          .map(([, link]) => posix.join(dirname(page), link).replace(/\/$/, ''))
          .filter((target) => !files.some((path) => path === target || path.startsWith(`${target}/`)))
          .map((target) => `${page}: ${target}`),
      );
    expect(broken).toEqual([]);
  });

  test('passes publint and are-the-types-wrong', async () => {
    const results = await Promise.all([
      lab.run(tool('publint'), ['run', '--strict', tarball]),
      lab.run(tool('attw'), [tarball, '--no-definitely-typed']),
    ]);
    expect(results.filter(({ failed }) => failed).map(({ all }) => all)).toEqual([]);
  });

  // npm installs every development tool in a clone, builds there, and only then installs the result.
  longTest(
    'sweeps when it is installed from a Git URL',
    async () => {
      const cwd = await install('from-git', `git+${pathToFileURL(source)}`);
      await expectSweep(() => lab.run(join(cwd, 'node_modules/.bin/unmoor'), SWEEP));
      expect(existsSync(join(cwd, 'node_modules/unmoor/dist/index.d.ts'))).toBe(true);
    },
    900_000,
  );

  describe('installed from its tarball', () => {
    let cwd;
    beforeAll(async () => {
      cwd = await install('from-tarball', tarball);
      for (const name of ['custom-kind', 'vitest-teardown', 'correlate', 'commonjs']) {
        cpSync(join(ROOT, 'examples', name), join(cwd, name), { recursive: true });
      }
      mkdirSync(join(cwd, 'vitest-teardown/node_modules'));
      symlinkSync(join(ROOT, 'node_modules/vitest'), join(cwd, 'vitest-teardown/node_modules/vitest'));
    });

    test('sweeps', () => expectSweep(() => lab.run('node_modules/.bin/unmoor', SWEEP, { cwd })));

    test('sweeps through the hook on the long-term release of Node', async () => {
      const env = { UNMOOR_CONFIRM: 'ci-1' };
      await expectSweep(() => lab.run(NODE_LTS, ['node_modules/.bin/unmoor-hook', ...SWEEP], { cwd, env }));
    });

    test('writes the module, and reads the stack', async () => {
      lab.write('stack/main.tf', 'resource "aws_eks_cluster" "this" { name = "prod" }');
      const { stdout } = await lab.run('node_modules/.bin/unmoor', ['init', lab.path('stack')], { cwd });
      expect(stdout).toContain('cluster_name = "prod"');
      expect(readdirSync(lab.path('stack/modules/unmoor'))).toContain('main.tf');
    });

    describe('in a CommonJS project', () => {
      // Without skipLibCheck, which only hides errors. `cdk init` sets it; `pulumi new` does not.
      const PULUMI = { target: 'es2020', module: 'commonjs', moduleResolution: 'node' };
      const CDK = { target: 'es2022', module: 'nodenext', lib: ['es2022'], declaration: true };
      const ENTRIES = ['unmoor', 'unmoor/aws', 'unmoor/gcp', 'unmoor/kubernetes', 'unmoor/openstack'];
      let project;

      beforeAll(async () => {
        project = join(cwd, 'commonjs');
        // The TypeScript of those projects. This project's own no longer has `moduleResolution: node`.
        await npm(['install', 'typescript@5'], cwd);
        lab.write('from-tarball/commonjs/package.json', {});
        const imports = ENTRIES.map((entry, index) => `export * as entry${index} from '${entry}';`);
        lab.write('from-tarball/commonjs/entries.ts', imports.join('\n'));
      });

      async function compile(name, options) {
        const compilerOptions = { ...options, strict: true, outDir: name, types: ['node'] };
        const config = lab.write(`from-tarball/commonjs/${name}.json`, { compilerOptions, include: ['*.ts'] });
        const result = await lab.run(join(cwd, 'node_modules/.bin/tsc'), ['--project', config]);
        expect(result).toMatchObject({ exitCode: 0, all: '' });
      }

      test("compiles as Pulumi's do, and sweeps; also where `require` cannot load an ES module, as in Jest", async () => {
        await compile('pulumi', PULUMI);
        for (const flags of [[], ['--no-experimental-require-module']]) {
          const node = (...args) => lab.run(process.execPath, [...flags, ...args], { cwd: project });
          const job = `require('./pulumi/entries.js'); require('./pulumi/job.js').sweepCluster('ci-1', '${cloud.ACCOUNT_ID}')`;
          await expectSweep(() => node('-e', job));
          expect(await node('pulumi/job.spec.js')).toMatchObject({
            exitCode: 0,
            stdout: expect.stringMatching(/pass 1/),
          });
        }
      });

      longTest("compiles as the CDK's do", () => compile('cdk', CDK));

      test('gets the same library by `require` and by `import`, and its errors name options', async () => {
        const program = `import('unmoor').then(({ UsageError }) => require('unmoor').sweep({ aliases: ['old'] })
          .catch((error) => console.log(error instanceof UsageError, error.message)))`;
        const { stdout } = await lab.run(process.execPath, ['-e', program], { cwd: project });
        expect(stdout).toBe('true `aliases` needs `cluster`');
      });
    });

    test('has types that the examples pass, and that catch a mistake', async () => {
      lab.write(
        'from-tarball/mistakes.ts',
        `import { sweep, why } from 'unmoor';
         // @ts-expect-error
         await sweep({ data: 'all' });
         // @ts-expect-error
         await sweep({ kubeconfig: {} });
         const holder = (await why(['id'])).holders?.[0]?.heldBy[0]?.heldBy[0];
         export const id: string | undefined = holder?.id;
         // @ts-expect-error
         holder?.nothing;`,
      );
      const sources = [
        'mistakes.ts',
        'custom-kind/sweep.ts',
        'vitest-teardown/global-setup.ts',
        'correlate/correlate.ts',
      ];
      const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--types', 'node'];
      expect(await lab.run(tool('tsc'), [...flags, ...sources], { cwd })).toMatchObject({ exitCode: 0, all: '' });
    });

    test("sweeps a CI cluster in vitest's global teardown", async () => {
      const options = { cwd: join(cwd, 'vitest-teardown'), env: { CI_CLUSTER: 'ci-1', CI_ACCOUNT: cloud.ACCOUNT_ID } };
      await expectSweep(() => lab.run(tool('vitest'), ['run'], options));
    });

    test('takes a kind and a controller from outside', async () => {
      const { ec2 } = site.aws;
      const [cluster, runner] = ['runners.example.com/cluster', 'runners.example.com/runner'];
      const keys = {
        ours: { [cluster]: 'ci-1', [runner]: 'build/a' },
        neighbour: { [cluster]: 'ci-10', [runner]: 'build/a' },
        'by-hand': { [cluster]: 'ci-1' },
      };
      for (const [KeyName, tags] of Object.entries(keys)) {
        await ec2.createKeyPair({ KeyName, KeyType: 'ed25519', ...cloud.tagged('key-pair', tags) });
      }
      await expectSweep(() => lab.run(tool('tsx'), ['custom-kind/sweep.ts', 'ci-1', '--yes'], { cwd }));
      expect((await ec2.describeKeyPairs({})).KeyPairs.map(({ KeyName }) => KeyName).sort()).toEqual([
        'by-hand',
        'neighbour',
      ]);
    });

    test('correlates objects and resources with no login', async () => {
      const { calls, result } = await lab.record(() => lab.run(tool('tsx'), ['correlate/correlate.ts'], { cwd }));
      expect(result.all).toMatch(/^vol-0a1b2c3d belongs to .*PersistentVolumeClaim shop\/db/);
      expect(calls).toEqual([]);
    });
  });
});
