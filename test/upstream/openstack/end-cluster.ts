import type { Lab } from '../../support/index.js';
import { listEverything, type Project } from '../../support/openstack/index.js';
import { argumentsFor, type Ending, type Expected, expectEnding } from '../endings.js';

export interface Target {
  /** The name that its controllers were given. */
  name: string;
  network: string;
  /** The port that stands for its node. */
  node: string;
  /** The IDs of what its controllers' calls created. */
  created: string[];
  expected: Expected;
}

const inventoryOf = async (project: Project) =>
  Object.fromEntries((await listEverything(project)).map((id) => [id, { tags: {} }]));

/** Runs unmoor on one of the project's clusters, and holds it to the oracle. */
export async function endCluster(lab: Lab, project: Project, ending: Ending, target: Target) {
  const { name, network, node, created, expected } = target;
  if (ending === 'gone') await project.neutron.delete(`/ports/${node}`);
  const args = [...argumentsFor(ending, name, expected), '--network', network];
  const env = { ...project.env, ...(ending === 'gone' && { KUBECONFIG: undefined }) };
  const before = await inventoryOf(project);
  const run = await lab.unmoorJson(args, { env });
  expectEnding(ending, expected, run, { created, before, after: await inventoryOf(project) });
}
