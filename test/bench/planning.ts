import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { ROOT } from '../support/parts.js';
import * as make from './aws/resources.js';
import { withAws } from './aws/server.js';
import { atMost, BASELINES, checkRemoved, countOf, type Result, round, timeNode, UNMOOR } from './measure.js';

const CLUSTERS = 100;
const BLOCK = 100;

/** A hundred resources of one cluster, and some rules, which are only a part of their groups. */
function block(cluster: make.Cluster, number: number) {
  const balancers = make.times(2, (index) => make.networkBalancer(cluster, `web-${number}-${index}`));
  const groups = make.times(4, (index) => make.managedGroup(cluster, `old-${number}-${index}`));
  return [
    ...balancers,
    ...groups,
    ...make.times(12, (index) => make.rule(groups[index % 4].id)),
    ...make.times(8, () => make.karpenterNode(cluster, groups[0].id)),
    ...make.times(34, () => make.podInterface(cluster, groups[0].id)),
    ...make.times(14, (index) => make.claimedVolume(cluster, `data-${number}-${index}`)),
  ];
}

/** Bundled as the product is: tsx would add a call to every closure that is made. */
function bundleThinkingTime() {
  const outfile = join(ROOT, 'node_modules/.cache/unmoor-bench/thinking-time.mjs');
  const entryPoints = [join(import.meta.dirname, 'thinking-time.ts')];
  const banner = {
    js: "import { createRequire as makeRequire } from 'node:module'; const require = makeRequire(import.meta.url);",
  };
  buildSync({
    entryPoints,
    outfile,
    banner,
    bundle: true,
    format: 'esm',
    platform: 'node',
    external: ['@aws-sdk/*', 'yaml'],
  });
  return outfile;
}

function planIn(size: number) {
  const [ours, ...others] = Array.from({ length: CLUSTERS }, (_, index) => {
    const cluster = make.newCluster(index === 0 ? 'prod' : `prod-${index}`);
    return make.times(size / CLUSTERS / BLOCK, (number) => block(cluster, number));
  });
  return withAws([...ours, ...others.flat()], {}, async (served) => {
    const { calls, env } = served;
    const measure = async (...args: string[]) => ({ ...(await timeNode(args, { env })), calls: calls.splice(0) });
    const command = await measure(UNMOOR, 'sweep', '--cluster', 'prod', '--data', 'force', '--json');
    const planned = JSON.parse(command.stdout).items.flatMap(({ action, id }) => (action === 'delete' ? id : []));
    // A rule goes with its group.
    const expected = ours.flatMap(({ type, id }) => (type === 'rule' ? [] : id));
    if (planned.sort().join() !== expected.sort().join()) throw new Error("The plan is not the cluster's resources.");
    const thinking = Number((await measure(bundleThinkingTime())).stdout);
    const listing = await measure(BASELINES, 'list');
    const sweep = await measure(UNMOOR, 'sweep', '--cluster', 'prod', '--data', 'force', '--yes');
    checkRemoved(served, ours, others.flat());
    return { size, command, thinking, listing, sweep };
  });
}

const DETAILS = /Attributes?$|Health$/;

const bytesOf = (calls) => calls.reduce((sum, { bytes }) => sum + bytes, 0);

function rowsOf({ size, command, thinking, listing, sweep }) {
  const common = ({ calls, seconds, cpuSeconds, megabytes }) => ({
    calls: calls.length,
    seconds: round(seconds, 1),
    'CPU seconds': round(cpuSeconds, 1),
    'peak MB': megabytes,
    'MB read': Math.round(bytesOf(calls) / 1e6),
  });
  const unmoor = {
    ...common(command),
    'tag batches': countOf(command.calls, /^DescribeTags$/),
    details: countOf(command.calls, DETAILS),
    'deciding, s': round(thinking),
  };
  return {
    [`plan, ${size}`]: unmoor,
    [`SDK listing only, ${size}`]: common(listing),
    [`sweep --yes, ${size}`]: common(sweep),
  };
}

export async function planning(): Promise<Result> {
  const [small, large] = [await planIn(10_000), await planIn(100_000)];
  const { calls, seconds } = large.command;
  const beyondPages = calls.length - large.listing.calls.length - countOf(calls, /^DescribeTags$/);
  return {
    title: 'Planning and sweeping in an account of 10,000 and of 100,000 resources, 1% ours',
    table: { ...rowsOf(small), ...rowsOf(large) },
    targets: [
      atMost('calls besides pages and tag batches (ours are 1000)', beyondPages, large.size / CLUSTERS),
      atMost("a plan at 100,000, against the SDK's bare listing", seconds / large.listing.seconds, 1.2, ' ×'),
      atMost('correlating and deciding at 100,000', large.thinking, 1, ' s'),
      atMost('that, against the time at 10,000', large.thinking / small.thinking, 12, ' ×'),
      atMost('peak memory of a sweep', large.sweep.megabytes, 512, ' MB'),
      atMost('what a sweep reads, against a plan', bytesOf(large.sweep.calls) / bytesOf(calls), 1.2, ' ×'),
    ],
  };
}
