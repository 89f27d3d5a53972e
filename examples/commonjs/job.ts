// A step for a Pulumi or CDK project, which is CommonJS. Call it when the cluster is gone, before the network's destroy.
import { sweep, type SweepOptions } from 'unmoor';

export async function sweepCluster(
  cluster: string,
  account: string,
  provider: SweepOptions['provider'] = 'aws',
): Promise<void> {
  const report = await sweep({ provider, cluster, account, maxDeletions: 100, consent: true });
  if (report.outcome !== 'clean') throw new Error(report.problems.map(({ message }) => message).join('\n'));
}
