import { describe, expect, it } from 'vitest';
import { guard } from './guard.js';
import { findTerraformRun } from './terraform-run.js';

/** Lines are the processes above the hook, nearest first. */
function verdict(lines, variables = {}, { exact = true, stage = 'drain' } = {}) {
  const ancestors = [lines].flat().map((line) => {
    const [program, ...args] = line.split(' ');
    return { program, args, exact, executable: program };
  });
  return guard(stage, 'prod', findTerraformRun(ancestors, variables), variables);
}

describe('the guard', () => {
  it.each([
    ['terraform destroy'],
    ['/usr/bin/tofu -chdir=stack destroy -auto-approve -var a=b -parallelism 1'],
    ['terraform apply --destroy=true -var-file x.tfvars'],
    ['terraform_1.9.8 destroy -var=note=-target'],
    [['/bin/sh -c unmoor-hook', 'terraform-bin destroy', 'node wrapper apply']],
    ['terraform apply', { TF_CLI_ARGS_apply: "-destroy -var 'a=b c'" }],
    ['terraform destroy', { TF_CLI_ARGS_plan: '-target=x' }],
    ['terraform apply saved', { UNMOOR_CONFIRM: 'dev, prod' }],
    [[], { UNMOOR_CONFIRM: 'prod' }],
  ])('acts under %j %j', (lines, variables = {}) => {
    expect(verdict(lines, variables)).toEqual({ action: 'act' });
  });

  it.each(['terraform apply destroy', 'terraform apply -destroy saved'])('leaves %j to the saved plan', (line) => {
    expect(verdict(line, {})).toEqual({ action: 'read-plan' });
  });

  it.each([
    ['terraform apply', 'ordinary apply'],
    ['terraform apply -destroy=false', 'ordinary apply'],
    ['terraform apply -destroy -destroy=0', 'ordinary apply'],
    ['terraform apply -var -destroy', 'ordinary apply'],
    ['terraform -chdir=destroy apply', 'ordinary apply'],
    ['terraform test', 'not a destroy'],
    ['terraform destroy --target x', '-target'],
    ['tofu destroy -exclude=x', '-exclude'],
    ['tofu destroy -target-file=x', '-target-file'],
    ['terraform destroy', '-target', { TF_CLI_ARGS: '"-target=a[\\"b c\\"]"' }],
    ['terraform apply -destroy=false', 'ordinary apply', { TF_CLI_ARGS: '-destroy' }],
    [['terraform apply', 'sh -c x', 'terraform destroy'], 'ordinary apply'],
    [['renamed apply', 'terraform destroy'], 'ordinary apply'],
    ['make destroy', 'no terraform or tofu'],
    [[], 'no terraform or tofu', { UNMOOR_CONFIRM: 'prod-2', UNMOOR_SKIP: '0' }],
    [[], 'no terraform or tofu', { UNMOOR_CONFIRM: '1' }],
  ])('refuses under %j: %s', (lines, reason, variables = {}) => {
    expect(verdict(lines, variables)).toEqual({ action: 'refuse', reason: expect.stringContaining(reason) });
  });

  it('does not trust a -destroy that may be part of a variable, where arguments run together', () => {
    expect(verdict('terraform apply -var note=a -destroy', {}, { exact: false }).action).toBe('refuse');
    expect(verdict('terraform apply -destroy -var note=a', {}, { exact: false }).action).toBe('act');
  });

  it.each([
    ...['1', 'true', 'TRUE', 'yes', ' on ', 'prod', 'dev, prod', 'drain,sweep'].map((value) => [value, 'skip', 'skip']),
    ['drain', 'skip', 'act'],
    ['Sweep', 'act', 'skip'],
    ...['', '0', 'false', 'No'].map((value) => [value, 'act', 'act']),
    ...['ture', 'prod-2'].map((value) => [value, 'refuse', 'refuse']),
  ])(
    'under UNMOOR_SKIP=%j the drain will %s and the sweep %s, even where it is confirmed',
    (UNMOOR_SKIP, ...actions) => {
      const variables = { UNMOOR_SKIP, UNMOOR_CONFIRM: 'prod' };
      expect(['drain', 'sweep'].map((stage) => verdict([], variables, { stage }).action)).toEqual(actions);
    },
  );
});
