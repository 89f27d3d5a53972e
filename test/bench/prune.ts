import * as make from './aws/resources.js';
import { withAws } from './aws/server.js';
import { atLeast, checkRemoved, countOf, linear, type Result, round, timeNode, UNMOOR } from './measure.js';

const CLUSTERS = 100;

/** What a CI cluster leaves: two Services, two interfaces and a claim. Every second cluster still has a node. */
function clusterAt(index: number) {
  const cluster = make.newCluster(`ci-${index}`);
  const balancers = make.times(2, (number) => make.networkBalancer(cluster, `web-${number}`));
  const interfaces = make.times(2, () => make.podInterface(cluster, balancers[2].id));
  const items = [...balancers, ...interfaces, ...make.claimedVolume(cluster, 'data')];
  const isDead = index % 2 === 0;
  return { name: cluster.name, isDead, items: isDead ? items : [...items, make.clusterNode(cluster)] };
}

/** Runs the commands one after another, and checks that exactly the dead clusters went. */
function measure(size: number, commandsFor: (dead: string[]) => string[][]) {
  const clusters = Array.from({ length: size }, (_, index) => clusterAt(index));
  const [dead, alive] = [true, false].map((isDead) => clusters.filter((it) => it.isDead === isDead));
  const [ours, others] = [dead, alive].map((some) => some.flatMap(({ items }) => items));
  return withAws([...ours, ...others], { latencyMs: 50 }, async (served) => {
    const total = { seconds: 0, cpuSeconds: 0 };
    for (const command of commandsFor(dead.map(({ name }) => name))) {
      const run = await timeNode([UNMOOR, ...command, '--data', 'force', '--yes'], { env: served.env });
      for (const key of Object.keys(total)) total[key] = round(total[key] + run[key], 1);
    }
    checkRemoved(served, ours, others);
    return { ...total, reads: countOf(served.calls, /^(Describe|List|Get)/), calls: served.calls.length };
  });
}

export async function prune(): Promise<Result> {
  const pruning = () => [['prune', '--match', 'ci-*']];
  const [once, large] = [await measure(CLUSTERS, pruning), await measure(10 * CLUSTERS, pruning)];
  const loop = await measure(CLUSTERS, (dead) => dead.map((name) => ['sweep', '--cluster', name]));
  return {
    title: `${CLUSTERS / 2} dead clusters among ${CLUSTERS}, 50 ms a call`,
    table: { prune: once, 'a sweep for each': loop, 'prune, ten times as many': large },
    targets: [
      atLeast('fewer reads', loop.reads / once.reads, 10, ' ×'),
      atLeast('faster', loop.seconds / once.seconds, 5, ' ×'),
      linear('calls', once.calls, large.calls),
      linear('CPU time', once.cpuSeconds, large.cpuSeconds),
    ],
  };
}
