import { resolve } from 'node:path';
import { UsageError } from '@unmoor/core';
import { expect, it } from 'vitest';
import { parseDestroyCommand } from './command.js';

const parse = (line, variables = {}) => parseDestroyCommand(line.split(' '), variables);
const lineOf = ({ argv }) => argv.join(' ');

it.each([
  [
    'terraform -chdir=x destroy -auto-approve -var a=b -target=m -backup f',
    'terraform -chdir=x plan -destroy -var a=b -target=m -out=P',
    'terraform -chdir=x show -json -var a=b P',
  ],
  ['tofu apply -destroy -exclude x', 'tofu plan -destroy -exclude x -out=P', 'tofu show -json P'],
  [
    'terragrunt destroy --working-dir eks --non-interactive -var a=b',
    'terragrunt plan --working-dir eks --non-interactive -destroy -var a=b -out=P',
    'terragrunt show --working-dir eks --non-interactive -json -var a=b P',
  ],
  ['terragrunt run -- destroy', 'terragrunt run -- plan -destroy -out=P', 'terragrunt run -- show -json P'],
])('plans what "%s" would destroy', (line, plan, show) => {
  expect([parse(line).plan('P'), parse(line).show('P')].map(lineOf)).toEqual([plan, show]);
});

it("gives the plan the destroy's flags from the environment, and no others", () => {
  const variables = {
    TF_CLI_ARGS: '-auto-approve',
    TF_CLI_ARGS_destroy: "-var 'a=b c'",
    TF_CLI_ARGS_plan: '-target=x',
  };
  const command = parse('terraform destroy', variables);
  expect(command.plan('P').env).toMatchObject({ TF_CLI_ARGS: undefined, TF_CLI_ARGS_plan: "-var 'a=b c'" });
  expect(lineOf(command.destroy('prod'))).toBe('terraform destroy');
});

it('keeps Terraform from asking again after the drain, and confirms the hook', () => {
  expect(parse('terraform destroy', { UNMOOR_CONFIRM: 'dev' }).destroy('prod')).toEqual({
    argv: ['terraform', 'destroy', '-auto-approve'],
    env: { UNMOOR_CONFIRM: 'dev,prod' },
  });
});

it('finds a saved plan from the directory that Terraform will be in', () => {
  const command = parse('terraform -chdir=x apply -lock-timeout=1m saved');
  expect(command.savedPlan).toEqual({ name: 'saved', path: resolve('x/saved') });
  expect(lineOf(command.tryLock)).toContain('state rm -dry-run -lock-timeout=1m');
  expect(lineOf(command.destroy('prod'))).toBe('terraform -chdir=x apply -lock-timeout=1m saved');
});

it.each([
  'terraform',
  'destroy',
  'terraform apply',
  'terraform apply -destroy=false',
  'terraform plan -destroy',
  'terraform destroy saved',
  'terragrunt run --all destroy',
  'terragrunt destroy --all',
])('rejects "%s"', (line) => {
  expect(() => parse(line)).toThrow(UsageError);
});
