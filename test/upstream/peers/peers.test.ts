// Measures unmoor and its peers on the same scenes, for docs/comparison.md.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import type { Lab } from '../../support/index.js';
import { serve, startCloudController } from '../aws/cloud-controller.js';
import { createEbsData } from '../aws/ebs.js';
import * as balancing from '../aws/load-balancer-controller.js';
import { type Cluster, createCluster, createSite } from '../aws/scenario.js';
import { installSnapshotKinds, SIDECARS } from '../csi.js';
import { type Ending, ENDINGS } from '../endings.js';
import { judge } from '../oracle.js';
import { describePrograms } from '../programs.js';
import { KEY, PEERS, TOOLS } from './tools.js';

const CONTROLLERS = ['cloud-provider-aws', balancing.PROGRAM, 'aws-ebs-csi-driver', ...SIDECARS];
/** eksctl and kOps each give up after ten minutes. */
const TIMEOUT_MS = 15 * 60_000;

/** A Classic ELB, an NLB, an ALB, and volumes and snapshots under each policy. Returns the retained ones. */
async function populate(cluster: Cluster) {
  const data = createEbsData(cluster, [`--k8s-tag-cluster-id=${cluster.name}`]);
  startCloudController(cluster);
  await serve(cluster, 'web');
  await serve(cluster, 'api', cloud.NLB);
  await balancing.createBackend(cluster);
  await balancing.startLoadBalancerController(cluster);
  await balancing.waitUntilServed(cluster, [await cluster.kube.create(balancing.ingress('shop'))]);
  return (await data).retained;
}

async function setScene(lab: Lab, ending: Ending) {
  const site = await createSite(lab);
  const byHand = await cloud.createLookAlikes(site);
  const neighbour = await createCluster(lab, cloud.neighbourOf(site));
  await populate(neighbour);
  await neighbour.kill();
  const cluster = await createCluster(lab, site);
  const retained = await populate(cluster);
  if (ending !== 'alive') await cluster.kill();
  await (ending === 'gone' ? cloud.terminate(site, cluster.node) : cloud.createEksCluster(site));
  return { byHand, retained, neighbourhood: [neighbour.node, neighbour.nodeGroup, site.vpc, ...site.subnets] };
}

async function measure(lab: Lab, tool: string, ending: Ending) {
  const { byHand, retained, neighbourhood } = await setScene(lab, ending);
  const before = await lab.control('inventory');
  const startedAt = performance.now();
  const { result, calls } = await lab.record(() => TOOLS[tool](lab, ending));
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  const [after, changes] = [await lab.control('inventory'), await lab.control('changes')];
  if (process.env.UNMOOR_TEST_LOGS)
    writeFileSync(join(process.env.UNMOOR_TEST_LOGS, `${tool}-${ending}.txt`), result.all);

  const createdBy = (cluster: string) =>
    changes.filter(({ caller }) => caller.startsWith(`${cluster}.`)).flatMap(({ created }) => created);
  const toRemove = (inventory) =>
    judge({ created: createdBy('prod'), before, after: inventory, report: { items: [] } }).left.filter(
      (id) => !retained.includes(id),
    );
  const lost = (ids: string[]) => ids.filter((id) => id in before && !(id in after)).length;
  return {
    left: toRemove(after).length,
    of: toRemove(before).length,
    'retained lost': lost(retained),
    'hand-made lost': lost(byHand),
    "neighbour's lost": lost([...createdBy('prod-2'), ...neighbourhood]),
    exit: result.exitCode,
    calls: calls.filter(({ caller }) => caller === KEY).length,
    seconds,
  };
}

const table = {};
afterAll(() => console.table(table));

for (const tool of Object.keys(TOOLS)) {
  const programs = [...CONTROLLERS, ...PEERS.filter((peer) => peer === tool)];
  describePrograms(programs, ['aws', 'kube'], `tool ${tool}`, (lab) => {
    beforeAll(() => Promise.all([balancing.installKinds(lab), installSnapshotKinds(lab)]).then(() => undefined));

    test.for(Object.keys(ENDINGS) as Ending[])('%s', { timeout: TIMEOUT_MS }, async (ending) => {
      const row = (table[`${tool}, ${ending}`] = await measure(lab, tool, ending));
      expect(row.calls, 'calls that reached the lab').toBeGreaterThan(0);
      if (tool !== 'unmoor') return;
      expect(row).toMatchObject({ exit: 0, 'retained lost': 0, 'hand-made lost': 0, "neighbour's lost": 0 });
      // Once the cluster is gone, nothing says which of its volumes and snapshots were to be retained.
      expect(row.left).toBe(ending === 'gone' ? 3 : 0);
    });
  });
}
