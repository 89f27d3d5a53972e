import { expect, test } from 'vitest';
import type { Lab } from '../../support/index.js';
import { commandsIn } from '../../support/manual.js';
import * as cloud from '../../support/openstack/index.js';
import { unmoor } from './command.js';

export function namedTests(lab: Lab) {
  test("the manual's commands", async () => {
    const project = await cloud.createProject(lab);
    const volume = await cloud.leakVolume({ project, cluster: 'prod' }, 'default/db');
    for (const args of commandsIn('docs/openstack.md', { CLOUD_NAME: project.env.OS_CLOUD })) {
      const { exitCode, lost, item } = await unmoor(lab, project, args);
      expect({ exitCode, lost, item: item(volume) }).toMatchObject({
        exitCode: 0,
        lost: [],
        item: { cluster: 'prod' },
      });
    }
  });

  test('credentials and containers are pointed out, and go only when named', async () => {
    const project = await cloud.createProject(lab);
    const registry = 'capi-prod-harbor-registry';
    const [credential, ec2, kept] = await Promise.all([
      cloud.createAppCredential(project, 'capi-prod-appcred'),
      cloud.createEc2Credential(project),
      cloud.createEc2Credential(project),
      cloud.createAppCredential(project, 'capi-prod-2-appcred'),
    ]);
    await cloud.createContainer(project, registry, ['a/b c', 'ü+%?#', '../other/x']);
    await cloud.createContainer(project, `${registry}+segments`, ['part/1']);
    await cloud.createContainer(project, 'other', ['x']);
    await cloud.createContainer(project, 'versioned', ['same', 'same'], { 'x-versions-enabled': 'true' });
    await cloud.createContainer(project, 'marked', ['x'], { 'x-container-meta-unmoor-keep': 'yes' });

    const sweep = ['sweep', '--cluster', 'prod', '--yes', '--data', 'force', '--verbose'];
    const unnamed = await unmoor(lab, project, sweep);
    expect(unnamed).toMatchObject({ exitCode: 0, lost: [] });
    expect(unnamed.item(credential.id).reason).toContain('--app-credential capi-prod-appcred');
    expect(unnamed.item(registry).reason).toContain(`--container ${registry} --data force`);

    const containers = [registry, 'versioned', 'marked'].flatMap((name) => ['--container', name]);
    const credentials = ['--app-credential', credential.name, '--ec2-credential', ec2.access];
    const { exitCode, lost, all } = await unmoor(lab, project, [...sweep, ...containers, ...credentials]);
    expect(lost, all).toEqual([credential.id, ec2.access, registry, `${registry}+segments`, 'versioned'].sort());
    expect(exitCode).toBe(0);
    expect(await project.swift.get('/other?format=json')).toHaveLength(1);
    for (const secret of [ec2.secret, kept.secret, cloud.PASSWORD]) expect(all).not.toContain(secret);
  });

  test('the credential in use stays, and what it may not list matters only once it is named', async () => {
    const project = await cloud.createProject(lab);
    const [own, ec2] = await Promise.all([
      cloud.createAppCredential(project, 'own', { unrestricted: true }),
      cloud.createEc2Credential(project),
    ]);
    const env = {
      OS_CLOUD: undefined,
      OS_AUTH_URL: cloud.authUrl(lab),
      OS_AUTH_TYPE: 'v3applicationcredential',
      OS_APPLICATION_CREDENTIAL_ID: own.id,
      OS_APPLICATION_CREDENTIAL_SECRET: own.secret,
      OS_PROJECT_NAME: 'ignored',
    };
    const sweep = (...args) => unmoor(lab, { ...project, env }, ['sweep', '--cluster', 'prod', '--yes', ...args]);
    const first = await sweep('--app-credential', 'own');
    expect(first).toMatchObject({ exitCode: 0, lost: [] });
    expect(first.item(own.id).reason).toContain('logged in with it');
    expect(await sweep('--ec2-credential', ec2.access)).toMatchObject({ exitCode: 1, lost: [] });
  });
}
