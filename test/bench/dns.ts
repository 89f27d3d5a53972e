import { networkBalancer, newCluster, times } from './aws/resources.js';
import { withAws } from './aws/server.js';
import { hostRecords, Zone } from './aws/zone.js';
import { atMost, checkRemoved, countOf, linear, type Result, round, timeNode, UNMOOR } from './measure.js';

/** Deletes so many names, which alternate in their zone with as many of another cluster. */
function measure(names: number) {
  const [ours, others] = ['prod', 'prod-2'].map((name) => networkBalancer(newCluster(name), 'web'));
  const recordsFor = ([balancer], owner: string) =>
    times(names, (index) => hostRecords(`app-${index}-${owner}`, balancer.fields().DNSName, owner));
  const staying = recordsFor(others, 'other');
  const zone = new Zone([...recordsFor(ours, 'prod'), ...staying]);
  return withAws([...ours, ...others], { zone, latencyMs: 50 }, async (served) => {
    const { calls, env } = served;
    const run = await timeNode([UNMOOR, 'sweep', '--cluster', 'prod', '--dns-owner', 'prod', '--yes'], { env });
    checkRemoved(served, ours, others);
    const left = new Set(zone.sets);
    if (left.size !== staying.length || !staying.every((set) => left.has(set))) throw new Error('Wrong records went.');
    const [pages, changes] = [/^ListResourceRecordSets/, /^ChangeResource/].map((action) => countOf(calls, action));
    return { pages, changes, seconds: round(run.seconds, 1), cpuSeconds: round(run.cpuSeconds, 1) };
  });
}

export async function dns(): Promise<Result> {
  const [small, large] = [await measure(200), await measure(2000)];
  return {
    title: 'Deleting DNS names, each with two TXT records, beside as many that stay',
    table: { '200 names': small, '2,000 names': large },
    targets: [linear('pages read', small.pages, large.pages), atMost('changes for 2,000 names', large.changes, 40)],
  };
}
