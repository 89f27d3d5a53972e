import { copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { buildBinary } from '../../support/build.mjs';
import { describeLab, ROOT, TOOLS } from '../../support/index.js';
import { BINARY } from '../../support/parts.js';
import { offerProviders, prose } from '../terraform/stack.js';

const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));

/** The provider gives up on the subnet after two seconds, so the destroy passes only if the load balancer is gone by then. */
const STACK = `
variable "name" {
  default = "prod"
}

resource "aws_vpc" "this" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "this" {
  count             = 2
  vpc_id            = aws_vpc.this.id
  availability_zone = ["us-east-1a", "us-east-1b"][count.index]
  cidr_block        = cidrsubnet(aws_vpc.this.cidr_block, 4, count.index)

  timeouts {
    delete = "2s"
  }
}

resource "aws_eks_cluster" "this" {
  name     = "\${var.name}-eu"
  role_arn = "arn:aws:iam::${cloud.ACCOUNT_ID}:role/cluster"

  vpc_config {
    subnet_ids = aws_subnet.this[*].id
  }
}

output "site" {
  value = { vpc = aws_vpc.this.id, subnets = aws_subnet.this[*].id }
}
`;

describeLab(['aws', 'kube', 'terraform', 'static-node'], 'the binary, alone with Terraform on the PATH', (lab) => {
  const run = (program, args, folder, options = {}) =>
    lab.run(lab.path('alone', program), args, { cwd: lab.path(folder), env: { PATH: lab.path('alone') }, ...options });
  const terraform = (folder, command, ...args) => run('terraform', [command, '-no-color', ...args], folder);
  const succeeds = (result) => (expect(result.exitCode, result.all).toBe(0), result);

  beforeAll(() => {
    buildBinary();
    offerProviders(lab);
    mkdirSync(lab.path('alone'));
    copyFileSync(BINARY, lab.path('alone/unmoor'));
    symlinkSync(join(TOOLS, 'bin/terraform'), lab.path('alone/terraform'));
  });

  test('init, apply and destroy take down a stack whose controller leaked a load balancer', async () => {
    const aws = cloud.awsAccount(lab);
    await lab.configure({ eni_linger_s: 0 });
    lab.write('stack/main.tf', STACK);
    lab.write('stack/unmoor.tf', `${succeeds(await run('unmoor', ['init'], 'stack')).stdout}\n`);
    succeeds(await terraform('stack', 'fmt', '-check', 'unmoor.tf'));
    succeeds(await terraform('stack', 'init'));
    succeeds(await terraform('stack', 'apply', '-auto-approve'));
    const place = JSON.parse((await terraform('stack', 'output', '-json', 'site')).stdout);
    const leak = await cloud.leakClassicBalancer({ aws, cluster: 'prod-eu', ...place }, 'default/web');
    const lookAlike = await cloud.leakClassicBalancer(await cloud.createNetwork(aws, 'prod-eu-2'), 'default/web');

    const { result, lost } = await cloud.watchLosses(aws, () =>
      terraform('stack', 'destroy', '-auto-approve', '-refresh=false'),
    );

    succeeds(result);
    expect(lost).toEqual(expect.arrayContaining([leak.name, leak.group, place.vpc]));
    expect(await cloud.listEverything(aws)).toEqual(expect.arrayContaining([lookAlike.name, lookAlike.group]));
  });

  test('upgrades a module of 0.1.0 in place; and without the binary, a plan says what to install', async () => {
    const { vpc } = await cloud.createNetwork(cloud.awsAccount(lab), 'old');
    const place = `cloud = "aws"\naccount = "${cloud.ACCOUNT_ID}"\nregion = "us-east-1"\nnetwork_id = "${vpc}"`;
    const rest = 'source = "./modules/unmoor"\ncluster_name = "old"\ncluster = []\nnetwork = []';
    lab.write('old/main.tf', `module "unmoor" {\n${place}\n${rest}\n}\n`);
    cpSync(join(ROOT, 'test/stored/v1/module'), lab.path('old/modules/unmoor'), { recursive: true });
    // That module calls the hook by its own name.
    symlinkSync('unmoor', lab.path('alone/unmoor-hook'));
    succeeds(await terraform('old', 'init'));
    succeeds(await terraform('old', 'apply', '-auto-approve'));
    rmSync(lab.path('alone/unmoor-hook'));

    expect(await run('unmoor', ['init'], 'old')).toMatchObject({
      exitCode: 0,
      stdout: '',
      stderr: expect.stringContaining(`Upgraded the module in modules/unmoor to unmoor ${version}`),
    });
    const upgrade = succeeds(await terraform('old', 'apply', '-auto-approve'));
    expect(upgrade.all).toContain('0 added, 2 changed, 0 destroyed');
    expect(upgrade.all).not.toContain('local-exec');

    renameSync(lab.path('alone/unmoor'), lab.path('away'));
    const plan = await terraform('old', 'plan').finally(() => renameSync(lab.path('away'), lab.path('alone/unmoor')));
    expect(plan.exitCode).toBe(1);
    expect(prose(plan)).toMatch(/Install unmoor .* on the PATH/);
  });

  test('init exits 3 over an edited module', async () => {
    lab.write('edited/modules/unmoor/main.tf', '# mine\n');
    const result = await run('unmoor', ['init', 'edited'], '.');
    expect(result).toMatchObject({ exitCode: 3, stdout: '', stderr: expect.stringContaining('main.tf is not as') });
  });

  test('comes with the licences of unmoor, Node and the packages in it', () => {
    const read = (name) => readFileSync(join(dirname(BINARY), name), 'utf8');
    expect(read('LICENSE')).toContain('MIT');
    expect(read('LICENSE.node')).toMatch(/Node\.js[^]*OpenSSL/);
    for (const name of ['@aws-sdk/client-ec2', '@cdktn/hcl2json', 'google-auth-library', 'got', 'yaml']) {
      expect(read('NOTICES')).toContain(`\n${name} `);
    }
  });
});
