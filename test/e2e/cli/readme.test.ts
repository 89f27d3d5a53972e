import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, ROOT } from '../../support/index.js';
import { blocksIn, commandsIn, linesIn, readPage } from '../../support/manual.js';
import { useLiveScene } from '../aws/scene.js';

const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const RUN_HERE = [
  'README.md',
  ...['aws', 'install', 'reports', 'symptoms', 'teardown', 'unstick'].map((it) => `docs/${it}.md`),
];
/** The tests that run or generate the commands of the other pages. */
const RUN_ELSEWHERE = {
  'docs/cluster-api.md': 'test/e2e/terraform/cluster-api.test.ts',
  'docs/commands.md': 'packages/cli/src/manual.test.ts',
  'docs/fleets.md': 'test/e2e/cli/fleet.test.ts',
  'docs/gcp.md': 'test/e2e/gcp/sweep.test.ts',
  'docs/leftovers.md': 'test/e2e/kubernetes/reinstall.test.ts',
  'docs/openstack.md': 'test/e2e/openstack/named.ts',
  'docs/terraform.md': 'test/e2e/terraform/aws-examples.test.ts',
};

const withoutIds = (text) => text.replaceAll(/[0-9a-f]{17,}/g, 'ID').trim();

test('every page that shows a command has a test that reads it', () => {
  const showing = PAGES.filter((page) => commandsIn(page).length > 0);
  const isRead = (page) => RUN_HERE.includes(page) || readPage(RUN_ELSEWHERE[page]).includes(page);
  expect(showing.filter((page) => !isRead(page))).toEqual([]);
});

test("the manual's npm commands are scripts of the package, or install its tarball", () => {
  const { name, version, scripts } = JSON.parse(readPage('package.json'));
  const commands = PAGES.flatMap(linesIn).flatMap((line) => line.split(' && ').filter((it) => it.startsWith('npm ')));
  const known = ['npm ci', 'npm pack', 'npm test', `npm install --global ./${name}-${version}.tgz`];
  expect(commands.filter((it) => !known.includes(it) && !scripts[/^npm run (\S+)/.exec(it)?.[1]])).toEqual([]);
  expect(commands).toEqual(expect.arrayContaining(known));
});

test("the README's module block is the one of the Terraform page", () => {
  const squeezed = (text) => text.replaceAll(/\s+/g, ' ');
  expect(squeezed(readPage('docs/terraform.md'))).toContain(squeezed(blocksIn('README.md', 'hcl')[0]));
});

describeLab(['aws', 'kube'], "the manual's commands", (lab) => {
  const scene = useLiveScene(lab);

  /** Runs a line as it is written, but for the lab's context and subnet. Terraform's part is one of its errors. */
  function type(line) {
    const local = line
      .replace('--context prod', '--context lab')
      .replace(/subnet-\w+/, scene.site.subnets[0])
      .replace('terraform destroy', failure());
    return cloud.watchLosses(scene.site.aws, () => lab.run('bash', ['-c', local]));
  }

  const failure = () => `echo 'Error: deleting EC2 Subnet (${scene.site.subnets[0]}): DependencyViolation'`;

  async function endCluster() {
    await cloud.terminate(scene.site, scene.node);
    await scene.site.aws.ec2.deleteSecurityGroup({ GroupId: scene.nodeGroup });
  }

  test("the README's output is what the command prints", async () => {
    await endCluster();
    scene.site = await cloud.createNetwork(scene.site.aws, 'ml');
    await cloud.leakClassicBalancer(scene.site, 'shop/web');
    await cloud.leakVolume(scene.site, 'shop/db');
    const [, line, shown] = /^\$ (.*)\n([^]*)/.exec(blocksIn('README.md', 'console')[0]);
    expect(withoutIds((await type(line)).result.stdout)).toBe(withoutIds(shown));
  });

  test.for(RUN_HERE)('%s: each succeeds, and only one with --yes removes the leak', async (page) => {
    const { name, group } = await cloud.leakClassicBalancer(scene.site, 'shop/web');
    await type(`${failure()} > destroy.log`);
    const lines = linesIn(page).filter((line) => /^(unmoor|terraform|eval) /.test(line) && !line.includes('zsh'));
    const isLive = (line) => line.includes('--context');
    const removed = [];
    async function check(line) {
      const { result, lost } = await type(line);
      expect(result.exitCode, `${line}\n${result.all}`).toBe(0);
      if (!line.includes('--yes')) expect(lost).toEqual([]);
      removed.push(...lost.filter((id) => !id.startsWith('eni-') || scene.bystanders.includes(id)));
    }
    for (const line of lines.filter(isLive)) await check(line);
    await endCluster();
    for (const line of lines.filter((it) => !isLive(it))) await check(line);
    expect(removed).toEqual(lines.some((line) => /(apply|teardown) .*--yes/.test(line)) ? [name, group].sort() : []);
  });
});
