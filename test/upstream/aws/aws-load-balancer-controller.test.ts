import * as cloud from '../../support/aws/index.js';
import {
  createBackend,
  inDefault,
  ingress,
  installKinds,
  PROGRAM,
  service,
  startLoadBalancerController,
  waitUntilServed,
} from './load-balancer-controller.js';
import { type Cluster, describeController } from './scenario.js';

async function createGateway({ kube }: Cluster, type: 'alb' | 'nlb') {
  const apiVersion = 'gateway.networking.k8s.io/v1';
  const [protocol, route] = type === 'alb' ? ['HTTP', 'HTTPRoute'] : ['TCP', 'TCPRoute'];
  const controllerName = `gateway.k8s.aws/${type}`;
  await kube.create({ apiVersion, kind: 'GatewayClass', metadata: { name: type }, spec: { controllerName } });
  const rules = [{ backendRefs: [{ name: 'app', port: 80 }] }];
  await kube.create(inDefault(apiVersion, route, type, { parentRefs: [{ name: type }], rules }));
  const listeners = [{ name: 'main', protocol, port: 80 }];
  return kube.create(inDefault(apiVersion, 'Gateway', type, { gatewayClassName: type, listeners }));
}

/** The user's own target group, into which the controller puts targets and for which it opens a port. */
async function bindTargetGroup({ kube, site, name }: Cluster) {
  const targetGroupARN = await cloud.createTargetGroup(site, `${name}-by-terraform`, {});
  const networking = { ingress: [{ from: [{ ipBlock: { cidr: '10.9.0.0/16' } }], ports: [{ protocol: 'TCP' }] }] };
  const spec = { targetGroupARN, serviceRef: { name: 'app', port: 80 }, networking };
  await kube.create(inDefault('elbv2.k8s.aws/v1beta1', 'TargetGroupBinding', 'own', spec));
  return targetGroupARN;
}

describeController({
  name: PROGRAM,
  programs: [PROGRAM],
  install: installKinds,
  async create(cluster) {
    await startLoadBalancerController(cluster);
    await createBackend(cluster);
    const objects = [
      service('nodes', {}),
      service('pods', { 'nlb-target-type': 'ip', 'disable-nlb-sg': 'true' }),
      ingress('shop'),
      ingress('blog', { 'group.name': 'shared', 'target-type': 'ip' }),
      ingress('docs', { 'group.name': 'shared' }),
    ];
    for (const object of objects) await cluster.kube.create(object);
    const gateways = [await createGateway(cluster, 'alb'), await createGateway(cluster, 'nlb')];
    const ownGroup = await bindTargetGroup(cluster);
    await waitUntilServed(cluster, [...objects, ...gateways]);
    // unmoor changes nothing in a target group of the user's, so only a live controller takes its target out.
    return { killed: { stays: [`${ownGroup} ${cluster.node}`] } };
  },
});
