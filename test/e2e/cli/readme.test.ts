import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeLab, ROOT } from '../../support/index.js';
import { useLiveScene } from '../aws/scene.js';

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const blocksIn = (page, language) =>
  [...read(page).matchAll(/^```(\w+)\n([^]*?)^```/gm)].flatMap((it) => (it[1] === language ? it[2] : []));
const linesIn = (page) =>
  blocksIn(page, 'sh').flatMap((block) =>
    block
      .trim()
      .split('\n')
      .map((line) => line.replace(/ +#.*/, '')),
  );
const withoutIds = (text) => text.replaceAll(/[0-9a-f]{17,}/g, 'ID').trim();

test("the README's npm commands are the ones that the package, demo and CI tests run", () => {
  expect(linesIn('README.md').filter((line) => line.startsWith('npm'))).toEqual([
    'npm ci && npm run build:binary',
    'npm run demo',
    'npm test',
  ]);
});

test("the README's module block is the one of the Terraform page", () => {
  const squeezed = (text) => text.replaceAll(/\s+/g, ' ');
  expect(squeezed(read('docs/terraform.md'))).toContain(squeezed(blocksIn('README.md', 'hcl')[0]));
});

describeLab(['aws', 'kube'], 'the commands that a new user reads first', (lab) => {
  const scene = useLiveScene(lab);

  /** Runs a line as it is written, but for the lab's context and subnet. Terraform's part is one of its errors. */
  function type(line) {
    const failure = `echo 'Error: deleting EC2 Subnet (${scene.site.subnets[0]}): DependencyViolation'`;
    const local = line
      .replace('--context prod', '--context lab')
      .replace(/subnet-\w+/, scene.site.subnets[0])
      .replace('terraform destroy', failure);
    return cloud.watchLosses(scene.site.aws, () => lab.run('sh', ['-c', local]));
  }

  async function leak() {
    const { name, group } = await cloud.leakClassicBalancer(scene.site, 'shop/web');
    return [name, group, await cloud.leakInterface(scene.site)];
  }

  async function endCluster() {
    await cloud.terminate(scene.site, scene.node);
    await scene.site.aws.ec2.deleteSecurityGroup({ GroupId: scene.nodeGroup });
  }

  test("the README's first output is what the command prints", async () => {
    await endCluster();
    scene.site = await cloud.createNetwork(scene.site.aws, 'ml');
    await cloud.leakClassicBalancer(scene.site, 'shop/web');
    await cloud.leakVolume(scene.site, 'shop/db');
    const [, line, shown] = /^\$ (.*)\n([^]*)/.exec(blocksIn('README.md', 'console')[0]);
    expect(withoutIds((await type(line)).result.stdout)).toBe(withoutIds(shown));
  });

  test.each(linesIn('README.md').filter((line) => line.endsWith('--yes')))('%s', async (line) => {
    if (!line.includes('--context')) await endCluster();
    const leaks = await leak();
    const { result, lost } = await type(line);
    expect(result.exitCode, result.all).toBe(0);
    expect(lost).toEqual(expect.arrayContaining(leaks));
    expect(lost.filter((id) => scene.bystanders.includes(id))).toEqual([]);
  });

  test('the others, and those of the symptoms, answer and change nothing', async () => {
    await leak();
    const lines = ['README.md', 'docs/symptoms.md']
      .flatMap(linesIn)
      .filter((line) => !/^npm|--yes|--os-cloud/.test(line));
    expect(lines.length).toBeGreaterThan(5);
    for (const line of new Set(lines)) {
      const { result, lost } = await type(line);
      expect({ line, exitCode: result.exitCode, lost }, result.all).toEqual({ line, exitCode: 0, lost: [] });
    }
  });
});
