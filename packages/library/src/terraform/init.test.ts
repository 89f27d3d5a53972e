import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { init } from './init.js';

/** Runs `init` on these files, and adds the block's arguments, each on one line. */
async function initOn(files) {
  const root = mkdtempSync(join(tmpdir(), 'unmoor-init-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), content);
  }
  const result = await init(root);
  const lines = (result.block ?? '').replace(/\n {4}|,\n {2}(?=\])/g, '').matchAll(/^ {2}(\w+) += (.*)/gm);
  return { ...result, notes: result.notes.join('\n'), ...Object.fromEntries([...lines].map(([, ...pair]) => pair)) };
}

const block = (header, ...lines) => `${header} {\n${lines.join('\n')}\n}\n`;
const eks = (name, label = 'this', ...more) =>
  block(`resource "aws_eks_cluster" "${label}"`, `name = ${name}`, ...more);
const call = (name, source, ...lines) => block(`module "${name}"`, `source = "${source}"`, ...lines);
const VPC = block('resource "aws_vpc" "this"');
const REGISTRY =
  call('vpc', 'terraform-aws-modules/vpc/aws', 'name = "net"') +
  call('eks', 'terraform-aws-modules/eks/aws', 'name = local.name', 'subnet_ids = module.vpc.private_subnets');

describe('the block', () => {
  const FILLED = { cluster_name: 'local.name', cluster: 'module.eks', network: 'module.vpc', missing: [], notes: '' };

  test.each([
    ['clean', REGISTRY],
    ['with CRLF and a byte-order mark', `\ufeff${REGISTRY.replaceAll('\n', '\r\n')}`],
    ['in UTF-16', Buffer.from(`\ufeff${REGISTRY}`, 'utf16le')],
    ['with a cluster in a comment', `/*\n${eks('"old"')}*/\n${REGISTRY}`],
  ])('is filled in from well-known modules, in a file %s', async (_, text) => {
    expect(await initOn({ 'main.tf': text, '.#main.tf': '{', 'empty.tf': '' })).toMatchObject(FILLED);
  });

  test('is filled in from the JSON syntax', async () => {
    const module = {
      '//': 'a comment',
      vpc: { source: 'terraform-aws-modules/vpc/aws' },
      eks: [{ source: 'terraform-aws-modules/eks/aws', cluster_name: '${local.name}', vpc_id: '${module.vpc.vpc_id}' }],
    };
    expect(await initOn({ 'cdk.tf.json': JSON.stringify({ module }) })).toMatchObject(FILLED);
  });

  test('keeps nodes, add-ons and routes for the drain, and the parts of the network for the sweep', async () => {
    const resources = [
      VPC,
      block('resource "aws_vpc" "other"'),
      block('resource "aws_subnet" "a"', 'vpc_id = aws_vpc.this.id'),
      block('resource "aws_nat_gateway" "a"', 'subnet_id = aws_subnet.a.id'),
      block('locals', 'subnets = [\n  aws_subnet.a.id,\n]'),
      eks('"prod"', 'this', block('vpc_config', 'subnet_ids = local.subnets')),
      block('resource "aws_eks_node_group" "a"', 'cluster_name = aws_eks_cluster.this.name'),
      block('resource "aws_security_group" "late"', 'vpc_id = aws_eks_cluster.this.vpc_config[0].vpc_id'),
      block('resource "helm_release" "controller"'),
      block('resource "aws_s3_bucket" "unrelated"'),
    ];
    expect(await initOn({ 'main.tf': resources.join('') })).toMatchObject({
      cluster_name: '"prod"',
      cluster:
        '[aws_eks_cluster.this,aws_eks_node_group.a,aws_nat_gateway.a,aws_security_group.late,helm_release.controller]',
      network: '[aws_vpc.this,aws_subnet.a]',
    });
  });

  test('does not take a network that the cluster does not use', async () => {
    expect(await initOn({ 'main.tf': VPC + eks('"prod"') })).toMatchObject({ missing: ['network'] });
  });

  test.each(['allowed_cidrs = [module.vpn.vpc_cidr_block]', 'depends_on = [module.vpn]'])(
    'does not take a network that the cluster only mentions: %s',
    async (mention) => {
      const cluster = call('eks', 'terraform-aws-modules/eks/aws', 'name = "a"', 'vpc_id = var.vpc_id', mention);
      expect(await initOn({ 'main.tf': call('vpn', 'terraform-aws-modules/vpc/aws') + cluster })).toMatchObject({
        missing: ['network'],
      });
    },
  );

  test.each([
    ['count = var.own ? 1 : 0', 'var.own ? 1 : 0'],
    ['create = var.own', 'var.own ? 1 : 0'],
    ['create = !var.existing', '(!var.existing) ? 1 : 0'],
    ['create = true', undefined],
  ])('is switched off with a cluster that has %s', async (line, expected) => {
    const { count } = await initOn({ 'main.tf': REGISTRY.replace('name = local.name', `name = local.name\n${line}`) });
    expect(count).toBe(expected);
  });

  test("asks for the place where the network's module does not tell it", async () => {
    const files = {
      'main.tf': call('net', './net'),
      'net/main.tf': VPC + block('output "id"', 'value = aws_vpc.this.id'),
    };
    expect(await initOn(files)).toMatchObject({ network_id: 'module.net.id', account: 'FILL_IN', region: 'FILL_IN' });
  });

  test.each([
    ['./modules/unmoor/', 'module.unmoor in main.tf uses it'],
    ['../shared/unmoor', 'has another source'],
  ])('is not offered again to a stack that calls %s', async (source, note) => {
    const result = await initOn({ 'main.tf': call('unmoor', source) });
    expect(result).not.toHaveProperty('block');
    expect(result.notes).toContain(note);
  });
});

describe("the cluster's name", () => {
  const inModule = (inside, ...lines) => ({ 'main.tf': call('k8s', './k8s', ...lines), 'k8s/main.tf': inside });
  const NAME = block('variable "name"', 'default = "demo"');

  test.each([
    ['a template', { 'main.tf': eks('"${var.env}-eks"') }, '"${var.env}-eks"'],
    ['a function', { 'main.tf': eks('format("%s-eks", var.env)') }, 'format("%s-eks", var.env)'],
    ['an override', { 'main.tf': eks('"a"'), 'a_override.tf': eks('"b"') }, '"b"'],
    ["OpenTofu's own file", { 'main.tf': eks('"a"'), 'main.tofu': eks('"b"') }, '"b"'],
    ["a module's default", inModule(NAME + eks('var.name')), '"demo"'],
    [
      'what a module makes of its argument',
      inModule(NAME + block('locals', 'full = "${var.name}-blue"') + eks('local.full'), 'name = var.env'),
      '"${var.env}-blue"',
    ],
    [
      'a module that Terraform has fetched',
      {
        'main.tf': call('k8s', 'acme/cluster/aws', 'name = "prod"'),
        '.terraform/modules/modules.json': JSON.stringify({ Modules: [{ Key: 'k8s', Dir: '.terraform/modules/k8s' }] }),
        '.terraform/modules/k8s/main.tf': NAME + eks('var.name'),
      },
      '"prod"',
    ],
  ])('is read from %s', async (_, files, name) => {
    expect((await initOn(files)).cluster_name).toBe(name);
  });

  test.each([
    ['there are two clusters', { 'main.tf': eks('"a"', 'a') + eks('"b"', 'b') }, /2 clusters/],
    ['each instance has its own', { 'main.tf': eks('each.key', 'this', 'for_each = var.all') }, /has for_each/],
    ['a module computes it', inModule(NAME + eks('lower(var.name)'), 'name = "A"'), /exact name/],
    ['a module draws it', inModule(eks('"a-${random_id.suffix.hex}"')), /exact name/],
    ['locals go in a circle', inModule(block('locals', 'a = local.b', 'b = local.a') + eks('local.a')), /exact name/],
    ['a module calls itself', { 'main.tf': call('again', './') }, /No managed cluster/],
    ['a module was not fetched', { 'main.tf': call('k8s', 'acme/cluster/aws', 'name = "a"') }, /Not read: module.k8s/],
    ['only a variable suggests it', { 'main.tf': block('variable "cluster_name"') }, /No managed cluster/],
    ['a file is broken', { 'main.tf': eks('"a"'), 'x.tf': '\nsecret = = 1' }, /x\.tf is not valid HCL \(line 2\)\.$/],
    ['there is no configuration', {}, /no Terraform configuration/],
  ])('is left open, with the reason, if %s', async (_, files, note) => {
    const result = await initOn(files);
    expect(result).toMatchObject({ outcome: 'written', cluster_name: 'FILL_IN', notes: expect.stringMatching(note) });
    expect(result.missing).toContain('cluster_name');
  });
});

test('an empty directory name is an error, not the current directory', async () => {
  await expect(init('')).rejects.toThrow(/directory is empty/);
});
