import { join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import * as cloud from '../../support/aws/index.js';
import type { Lab } from '../../support/index.js';
import { HELM } from '../../support/parts.js';
import { POD_ADDRESS } from '../addresses.mjs';
import { moduleDirectory } from '../pins.mjs';
import type { Cluster } from './scenario.js';

export const PROGRAM = 'aws-load-balancer-controller';
const source = (path: string) => join(moduleDirectory(PROGRAM, `sigs.k8s.io/${PROGRAM}/v3`), path);
export const inDefault = (apiVersion: string, kind: string, name: string, spec, annotations = {}) => ({
  apiVersion,
  kind,
  metadata: { name, namespace: 'default', annotations },
  spec,
});
const prefixed = (prefix: string, settings) =>
  Object.fromEntries(Object.entries(settings).map(([name, value]) => [prefix + name, value]));

/** Takes the webhooks, their certificate and the IngressClass from the controller's own chart. */
export async function startLoadBalancerController({ lab, kube, name, site, start, waitFor }: Cluster) {
  const template = ['template', PROGRAM, source(`helm/${PROGRAM}`), '-n', 'kube-system', `--set=clusterName=${name}`];
  const chart = parseAllDocuments((await lab.run(HELM, template, { reject: true })).stdout)
    .map((document) => document.toJS())
    .flatMap((object) => object?.items ?? object);
  const ofKind = (pattern: RegExp) => chart.filter((object) => pattern.test(object?.kind));
  for (const [file, data] of Object.entries(ofKind(/^Secret$/)[0].data)) {
    lab.write(`webhook/${file}`, Buffer.from(data, 'base64').toString());
  }
  const controller = start(PROGRAM, [
    `--kubeconfig=${lab.env.KUBECONFIG}`,
    `--cluster-name=${name}`,
    `--aws-region=${site.aws.region}`,
    `--aws-vpc-id=${site.vpc}`,
    `--webhook-cert-dir=${lab.path('webhook')}`,
    '--default-load-balancer-scheme=internet-facing',
    '--feature-gates=LBCapacityReservation=false',
    ...['shield', 'waf', 'wafv2', 'leader-election'].map((feature) => `--enable-${feature}=false`),
    ...['--metrics-bind-addr=0', '--health-probe-bind-addr=127.0.0.1:0'],
  ]);
  const [service] = ofKind(/^Service$/);
  await kube.create({ ...service, spec: { ports: service.spec.ports } });
  await lab.apply({
    apiVersion: 'discovery.k8s.io/v1',
    kind: 'EndpointSlice',
    metadata: {
      name: PROGRAM,
      namespace: 'kube-system',
      labels: { 'kubernetes.io/service-name': service.metadata.name },
    },
    addressType: 'IPv4',
    endpoints: [{ addresses: [POD_ADDRESS], conditions: { ready: true } }],
    ports: [{ name: service.spec.ports[0].name, port: 9443 }],
  });
  await waitFor('the webhook server', () => controller.log().includes('Serving webhook server'));
  await lab.apply(...ofKind(/^IngressClass/), ...ofKind(/WebhookConfiguration$/));
}

/** A ready Pod at the node's own address, and a Service of each type in front of it. */
export async function createBackend({ kube, site, node }: Cluster) {
  const { Reservations } = await site.aws.ec2.describeInstances({ InstanceIds: [node] });
  const podIP = Reservations[0].Instances[0].PrivateIpAddress;
  const conditions = ['Ready', 'ContainersReady'].map((type) => ({ type, status: 'True' }));
  await kube.create({
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: 'app', namespace: 'default', labels: { app: 'app' } },
    spec: { nodeName: node, containers: [{ name: 'app', image: 'app' }] },
    status: { phase: 'Running', podIP, conditions },
  });
  await kube.create(inDefault('v1', 'Service', 'app', { type: 'NodePort', ...BACKEND }));
}

const BACKEND = { selector: { app: 'app' }, ports: [{ port: 80 }] };

export const service = (name: string, settings, spec = {}) =>
  cloud.loadBalancerService(name, prefixed('service.beta.kubernetes.io/aws-load-balancer-', settings), {
    ...BACKEND,
    ...spec,
  });

export function ingress(name: string, settings = {}) {
  const paths = [{ path: `/${name}`, pathType: 'Prefix', backend: { service: { name: 'app', port: { number: 80 } } } }];
  const spec = { ingressClassName: 'alb', rules: [{ http: { paths } }] };
  return inDefault('networking.k8s.io/v1', 'Ingress', name, spec, prefixed('alb.ingress.kubernetes.io/', settings));
}

export async function waitUntilServed({ kube, site, waitFor }: Cluster, objects) {
  for (const object of objects) {
    await waitFor(`an address for ${object.kind} ${object.metadata.name}`, async () => {
      const { status } = await kube.get(object);
      return status.loadBalancer?.ingress ?? status.addresses;
    });
  }
  for (const { spec } of await kube.list('elbv2.k8s.aws/v1beta1', 'TargetGroupBinding')) {
    await waitFor(`a target in ${spec.targetGroupARN}`, async () => {
      const health = await site.aws.elbv2.describeTargetHealth({ TargetGroupArn: spec.targetGroupARN });
      return health.TargetHealthDescriptions.length > 0;
    });
  }
}

export async function installKinds(lab: Lab) {
  const gatewayApi = join(moduleDirectory(PROGRAM, 'sigs.k8s.io/gateway-api'), 'config/crd/standard');
  const own = ['crds', 'gateway-crds'].map((name) => source(`helm/${PROGRAM}/crds/${name}.yaml`));
  await lab.kubectl(['create', ...[gatewayApi, ...own].flatMap((path) => ['-f', path])]);
}
