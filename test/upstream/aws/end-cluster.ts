import { expect } from 'vitest';
import { beyondPolicy } from '../../e2e/aws/scene.js';
import { awsAccount } from '../../support/aws/index.js';
import type { Lab } from '../../support/index.js';
import { argumentsFor, type Ending, type Expected, expectEnding } from '../endings.js';

export async function resetAccount(lab: Lab) {
  await lab.reset();
  await lab.configure({ trace: true, eni_linger_s: 0.3, deleting_s: 0.2 });
}

/** Runs unmoor on cluster `prod`, and holds it to the oracle. `nodes` are the instances that go with the cluster. */
export async function endCluster(lab: Lab, ending: Ending, nodes: string[], expected: Expected = {}) {
  if (ending === 'gone') await awsAccount(lab).ec2.terminateInstances({ InstanceIds: nodes });
  const args = argumentsFor(ending, 'prod', expected);
  const env = { AWS_ACCESS_KEY_ID: 'unmoor', ...(ending === 'gone' && { KUBECONFIG: undefined }) };

  const before = await lab.control('inventory');
  const { result: run, calls } = await lab.record(() => lab.unmoorJson(args, { env }));
  const after = await lab.control('inventory');
  const changes = await lab.control('changes');

  const created = changes.filter(({ caller }) => caller.startsWith('prod.')).flatMap((change) => change.created);
  expectEnding(ending, expected, run, { created, before, after });
  const own = calls.filter(({ caller }) => caller === 'unmoor');
  expect(beyondPolicy('sweep', own)).toEqual([]);
  return run;
}
