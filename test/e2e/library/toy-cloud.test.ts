import { chmodSync } from 'node:fs';
import { Readable } from 'node:stream';
import * as unmoor from 'unmoor';
import { expect, test } from 'vitest';
import { useSandbox } from '../../support/index.js';
import { toyCloud } from './toy-cloud.js';

const sandbox = useSandbox();
const LOOK_ALIKES = ['fw-by-hand', 'lan-1', 'lb-prod-2'];

function account() {
  const made = (cluster) => ({ network: 'lan-1', tags: { cluster, service: 'web' } });
  const resources = [
    { id: 'lan-1', kind: 'lan', tags: {} },
    { id: 'lb-prod', kind: 'balancer', uses: ['fw-prod'], ...made('prod') },
    { id: 'fw-prod', kind: 'firewall', ...made('prod') },
    { id: 'lb-prod-2', kind: 'balancer', ...made('prod-2') },
    { id: 'fw-by-hand', kind: 'firewall', network: 'lan-1', tags: { cluster: 'prod' } },
  ];
  const store = new Map(resources.map((resource) => [resource.id, resource]));
  return { cloud: toyCloud(store), left: () => [...store.keys()].sort() };
}

test('a cloud from outside the packages is swept', async () => {
  const { cloud, left } = account();
  const report = await unmoor.sweep({ cloud, cluster: 'prod', consent: true });
  expect([report.outcome, report.scope.provider, left()]).toEqual(['clean', 'toy', LOOK_ALIKES]);
});

test('its plan records the login and no secret, and is applied with that login', async () => {
  const { cloud, left } = account();
  const saved = JSON.stringify(await unmoor.plan({ cloud, cluster: 'prod', tenant: 'acme', toyKey: 'hunter2' }));
  expect(saved).not.toContain('hunter2');
  const report = await unmoor.apply(JSON.parse(saved), { cloud, consent: true });
  expect([report.login, report.scope.account, left()]).toEqual([{ tenant: 'acme' }, 'acme', LOOK_ALIKES]);
});

test("its options are checked like a built-in cloud's", async () => {
  const { cloud } = account();
  await expect(unmoor.scan({ tenant: 'acme' })).rejects.toThrow('no option called tenant');
  await expect(unmoor.scan({ cloud, osCloud: 'lab' })).rejects.toThrow('`osCloud` does not apply to toy');
  const { scopes } = await unmoor.scan({ cloud, regions: 'all' });
  expect(scopes.map(({ region }) => region)).toEqual(['north', 'south']);
});

test.each(['state', 'keep'])('%s spares an ID in another spelling', async (option) => {
  const { cloud, left } = account();
  const instances = [{ attributes: { id: 'made-up', self_link: 'toy://FW-PROD' } }];
  const state = { version: 4, resources: [{ mode: 'managed', type: 'toy_firewall', instances }] };
  sandbox.write('state.json', JSON.stringify(state));
  const spared = { state: [sandbox.path('state.json')], keep: ['toy://FW-PROD'] };
  await unmoor.sweep({ cloud, cluster: 'prod', consent: true, [option]: spared[option] });
  expect(left()).toEqual([...LOOK_ALIKES, 'fw-prod'].sort());
});

test("a destroy knows its Terraform types, and why its IDs in Terraform's errors", async () => {
  const { cloud, left } = account();
  const removal = { mode: 'managed', type: 'toy_lan', change: { actions: ['delete'], before: { id: 'lan-1' } } };
  const plan = JSON.stringify({ format_version: '1.2', planned_values: {}, resource_changes: [removal] });
  sandbox.write('terraform', `#!/bin/sh\necho '${plan}'`);
  chmodSync(sandbox.path('terraform'), 0o700);
  const options = { cloud, cluster: 'prod', network: 'lan-1', consent: true, run: async () => 0 };
  const { report } = await unmoor.destroy([sandbox.path('terraform'), 'destroy'], options);
  expect([report.outcome, left()]).toEqual(['clean', LOOK_ALIKES]);

  const output = Readable.from([Buffer.from('Error: lan-1 is in use\n')]);
  expect(await unmoor.readFailedIds(output, { cloud })).toEqual(['lan-1']);
});
