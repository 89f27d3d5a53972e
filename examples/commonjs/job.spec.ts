// A unit test of job.ts, with AWS's own shapes and tags, and no login.
import { deepEqual } from 'node:assert/strict';
import { test } from 'node:test';
import { MemoryProvider } from 'unmoor';
import { offlineAws, toLoadBalancer } from 'unmoor/aws';
import { sweepCluster } from './job';

const account = '123456789012';

function balancerOf(cluster: string) {
  const LoadBalancerArn = `arn:aws:elasticloadbalancing:eu-west-1:${account}:loadbalancer/net/${cluster}/1`;
  const tags = { 'elbv2.k8s.aws/cluster': cluster, 'service.k8s.aws/stack': 'shop/web' };
  return toLoadBalancer({ LoadBalancerArn, LoadBalancerName: cluster, VpcId: 'vpc-1' }, tags);
}

test("removes the cluster's load balancer, and not its neighbour's", async () => {
  const [ours, theirs] = [balancerOf('ci-1'), balancerOf('ci-10')];
  const provider = new MemoryProvider({ like: offlineAws(), scope: { account }, resources: [ours, theirs] });

  await sweepCluster('ci-1', account, provider);

  deepEqual(provider.resources, [theirs]);
});
