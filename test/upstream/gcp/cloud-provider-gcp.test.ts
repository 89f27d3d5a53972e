import { test } from 'vitest';
import { loadBalancerService } from '../../support/aws/index.js';
import { type Ending, ENDINGS } from '../endings.js';
import { describePrograms } from '../programs.js';
import { useEndings } from './scenario.js';

const PROGRAM = 'cloud-provider-gcp';
const INTERNAL = { 'networking.gke.io/load-balancer-type': 'Internal' };
const LOCAL = { externalTrafficPolicy: 'Local' };

describePrograms([PROGRAM], ['gcp', 'kube'], PROGRAM, (lab) => {
  const end = useEndings(lab, async ({ start, waitFor, kube, site, config, list }) => {
    start(PROGRAM, [
      ...[`--kubeconfig=${lab.env.KUBECONFIG}`, `--cloud-config=${config}`, '--cloud-provider=gce'],
      ...[`--cluster-name=gke-${site.name}-${site.id}`, '--cluster-cidr=10.244.0.0/14', '--allocate-node-cidrs'],
      ...['--controllers=service-lb-controller,node-route-controller', '--leader-elect=false', '--secure-port=0'],
    ]);
    const services = [
      ...[loadBalancerService('web'), loadBalancerService('web-local', {}, LOCAL)],
      ...[loadBalancerService('api', INTERNAL), loadBalancerService('api-local', INTERNAL, LOCAL)],
    ];
    for (const service of services) {
      await kube.create(service);
      await waitFor('an address', async () => (await kube.get(service)).status.loadBalancer.ingress);
    }
    await waitFor('a route', async () =>
      (await list()).some((id) => id.includes(`/routes/gke-${site.name}-${site.id}`)),
    );
  });

  test.for(Object.keys(ENDINGS) as Ending[])('%s', (ending) => end(ending));
});
