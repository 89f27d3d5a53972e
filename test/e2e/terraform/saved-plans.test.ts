import { describe, expect, test } from 'vitest';
import { describeLab, longTest } from '../../support/index.js';
import { RUNS_LONG_TESTS } from '../../support/long.mjs';
import { DRAIN, useHookScene } from './hook-scene.js';
import { MODULE, prose } from './stack.js';

const ENCRYPTED = `
variable "passphrase" {}
terraform {
  encryption {
    key_provider "pbkdf2" "key" { passphrase = var.passphrase }
    method "aes_gcm" "aes" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.aes }
    plan { method = method.aes_gcm.aes }
  }
}`;

describeLab(['aws', 'kube', 'terraform'], 'the hook under a saved plan', (lab) => {
  const scene = useHookScene(lab);
  const { served, applied, expectRun, surviving } = scene;

  const save = (stack, ...flags: string[]) => stack.run(['plan', '-out=saved', ...flags], { reject: true });

  describe.for(RUNS_LONG_TESTS ? ['terraform', 'tofu'] : ['terraform'])('of %s', (program) => {
    test('acts only if the plan destroys the cluster', async () => {
      const web = await served('web');
      const stack = await applied({}, program);
      const others = {
        'creates or changes': [`-replace=${DRAIN}`],
        'takes the hook out': ['-var', 'hooks=0'],
        'leaves terraform_data': ['-destroy', '-target=module.unmoor'],
      };
      for (const [reason, flags] of Object.entries(others)) {
        await save(stack, ...flags);
        const result = await expectRun(() => stack.tryApply(['saved']), 1, []);
        expect(prose(result)).toContain(`the saved plan ${reason}`);
      }
      expect([await surviving(web.service), await scene.isFrozen()]).toEqual([['Service/web'], false]);

      await save(stack, '-destroy');
      await expectRun(() => stack.tryApply(['saved']), 0, web.ids);
      expect([await surviving(web.service), await stack.resources()]).toEqual([[], []]);
    });
  });

  longTest('refuses one that was made with -target, even if that covers the whole state', async () => {
    await served('web');
    const stack = await applied();
    await save(stack, '-destroy', '-target=terraform_data.network');
    expect(prose(await expectRun(() => stack.tryApply(['saved']), 1, []))).toContain('was made with -target');
  });

  longTest('of Terragrunt acts', async () => {
    const web = await served('web');
    const stack = await scene.copied();
    const root = stack.dir.replace(/\/test\/e2e\/.*/, '');
    const unit = lab.path('unit');
    lab.write('unit/terragrunt.hcl', `terraform { source = "${root}/${stack.dir.slice(root.length)}" }`);
    const terragrunt = (...args) => lab.run('terragrunt', args, { cwd: unit });
    await expectRun(() => terragrunt('apply', '-auto-approve'), 0, []);
    await expectRun(() => terragrunt('plan', '-destroy', '-out=saved'), 0, []);
    await expectRun(() => terragrunt('apply', 'saved'), 0, web.ids);
  });

  longTest('names the cause, and changes nothing, if the plan cannot be read', async () => {
    await served('web');
    const stack = await scene.copied();
    const spoil = 'provisioner "local-exec" {\nwhen = destroy\ncommand = "echo spoilt > saved"\n}';
    stack.write('spoil.tf', `resource "terraform_data" "spoil" {\ndepends_on = [module.unmoor]\n${spoil}\n}`);
    await stack.tryApply([], { reject: true });
    await save(stack, '-destroy');
    expect(prose(await expectRun(() => stack.tryApply(['saved']), 1, []))).toContain('cannot read the saved plan');
  });

  longTest("reads a state whose module's source is a variable", async () => {
    const web = await served('web');
    const stack = await scene.copied();
    stack.write('source.tf', 'variable "source_path" {\ntype = string\nconst = true\n}');
    stack.write('other.tfvars', `source_path = "${MODULE}"`);
    stack.pass('source = var.source_path');
    await stack.tryApply(['-var-file=other.tfvars'], { reject: true });
    await expectRun(() => stack.destroy(['-var-file=other.tfvars']), 0, web.ids);
  });

  longTest("reads OpenTofu's plan and state with the passphrase in a variable", async () => {
    const web = await served('web');
    const stack = await scene.copied({}, 'tofu');
    const passphrase = ['-var', 'passphrase=sixteen letters or more'];
    stack.write('encrypted.tf', ENCRYPTED);
    await stack.tryApply(passphrase, { reject: true });
    await save(stack, '-destroy', ...passphrase);
    await expectRun(() => stack.tryApply([...passphrase, 'saved']), 0, web.ids);

    await stack.tryApply(passphrase, { reject: true });
    await expectRun(() => stack.destroy(passphrase), 0, []);
  });
});
