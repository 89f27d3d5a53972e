import pMap from 'p-map';
import { loadBalancerService } from '../support/aws/index.js';
import { kubeApi } from '../support/kube.js';
import { Lab } from '../support/lab.js';
import * as make from './aws/resources.js';
import { withAws } from './aws/server.js';
import { atMost, checkRemoved, countOf, linear, type Result, round, timeNode, UNMOOR } from './measure.js';

const prod = make.newCluster('prod');

/** A Service and a claim whose controllers are dead, and the resources behind them. */
async function createApp(kube, name: string) {
  const balancer = make.networkBalancer(prod, name);
  const service = loadBalancerService(name, {}, { allocateLoadBalancerNodePorts: false });
  await kube.create({
    ...service,
    metadata: { ...service.metadata, finalizers: ['service.k8s.aws/resources'] },
    status: { loadBalancer: { ingress: [{ hostname: balancer[0].fields().DNSName }] } },
  });
  const storage = { accessModes: ['ReadWriteOnce'], storageClassName: '' };
  const { metadata } = await kube.create({
    ...{ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name, namespace: 'default' } },
    spec: { ...storage, volumeName: name, resources: { requests: { storage: '1Gi' } } },
  });
  const [volume] = make.claimedVolume(prod, name, metadata.uid);
  await kube.create({
    ...{ apiVersion: 'v1', kind: 'PersistentVolume' },
    metadata: { name, annotations: { 'pv.kubernetes.io/provisioned-by': 'ebs.csi.aws.com' } },
    spec: {
      ...{ ...storage, capacity: { storage: '1Gi' }, persistentVolumeReclaimPolicy: 'Delete' },
      claimRef: { name, namespace: 'default', uid: metadata.uid },
      csi: { driver: 'ebs.csi.aws.com', volumeHandle: volume.id },
    },
  });
  return [...balancer, volume];
}

async function measure(size: number) {
  const lab = new Lab();
  try {
    await lab.up(['kube']);
    const kube = kubeApi(lab);
    const names = Array.from({ length: size }, (_, index) => `app-${index}`);
    const ours = (await pMap(names, (name) => createApp(kube, name), { concurrency: 8 })).flat();
    const others = make.networkBalancer(make.newCluster('prod-2'), 'app-0');
    return await withAws([...ours, ...others], {}, async (served) => {
      const flags = ['--cluster=prod', '--context=lab', '--data=delete', '--grace=1s', '--yes', '--verbose'];
      const env = { ...served.env, KUBECONFIG: lab.env.KUBECONFIG };
      const { seconds, cpuSeconds, stderr } = await timeNode([UNMOOR, 'teardown', ...flags], { env });
      checkRemoved(served, ours, others);
      return {
        'cloud calls': served.calls.length,
        'of them CreateTags': countOf(served.calls, /^CreateTags$/),
        'Kubernetes calls': stderr.match(/kubernetes: [A-Z]+ /g).length,
        'CPU seconds': round(cpuSeconds, 1),
        seconds: round(seconds, 1),
      };
    });
  } finally {
    await lab.down();
  }
}

export async function teardown(): Promise<Result> {
  const [small, large] = [await measure(100), await measure(1000)];
  return {
    title: 'Tearing down Services and as many claims, whose controllers are dead',
    table: { '100 of each': small, '1,000 of each': large },
    targets: [
      ...['cloud calls', 'Kubernetes calls', 'CPU seconds'].map((cost) => linear(cost, small[cost], large[cost])),
      atMost('calls that stamp 1,000 volumes', large['of them CreateTags'], 10),
    ],
  };
}
