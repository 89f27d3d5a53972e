import * as cloud from '../../support/aws/index.js';
import type { Cluster } from './scenario.js';

/** With a region, a VPC and a subnet given, it asks no instance metadata. */
export function startCloudController({ lab, name, site, start }: Cluster, more = {}) {
  const settings = { Region: 'us-east-1', Zone: 'us-east-1a', VPC: site.vpc, SubnetID: site.subnets[0] };
  const lines = Object.entries({ ...settings, KubernetesClusterID: name, ...more }).map((pair) => pair.join('='));
  start('cloud-provider-aws', [
    `--kubeconfig=${lab.env.KUBECONFIG}`,
    `--cloud-config=${lab.write('cloud.conf', ['[Global]', ...lines].join('\n'))}`,
    `--cluster-name=${name}`,
    '--cloud-provider=aws',
    '--controllers=service-lb-controller',
    '--leader-elect=false',
    '--secure-port=0',
  ]);
}

/** Creates a Service, and waits for its address. */
export async function serve(
  { kube, waitFor }: Pick<Cluster, 'kube' | 'waitFor'>,
  name: string,
  annotations = {},
  spec = {},
) {
  const service = await kube.create(cloud.loadBalancerService(name, annotations, spec));
  await waitFor(`an address for Service ${name}`, async () => (await kube.get(service)).status.loadBalancer.ingress);
}
