import { firstOf, unique, type ObjectName } from '@unmoor/core';
import { GATEWAY, INGRESS, INGRESS_CLASS, SERVICE, type Of } from '../api/kinds.js';
import { isDeleting, ownerUid, type Manifest } from '../api/manifest.js';
import {
  GROUP_ANNOTATION,
  GROUP_FINALIZER,
  GROUP_STATUS,
  INGRESS_CLASS_PARAMS,
  MULTI_CLUSTER_CLASS,
  NAMING_ANNOTATIONS,
  SERVICE_ATTACHMENTS,
  STACKS,
  TARGET_GROUP_BINDINGS,
  targetGroupOf,
} from '../cloud-objects.js';
import { isCloudFinalizer } from '../finalizers.js';
import { asksForBalancer } from './balancer-request.js';
import { handles, source, type Listings } from './source.js';

/**
 * Ingress controllers that are proxies inside the cluster, and make nothing in a cloud. Once an Ingress has moved to one,
 * its earlier load balancer is an orphan, unless its status still names that.
 */
const PROXIES = [
  ...['k8s.io/ingress-nginx', 'nginx.org/ingress-controller', 'traefik.io/ingress-controller'],
  ...['istio.io/ingress-controller', 'ingress-controllers.konghq.com/kong', 'haproxy.org/ingress-controller/haproxy'],
];

export const services = source({
  kinds: [SERVICE],
  needs: [GATEWAY],
  describe(service, listings) {
    const { spec, status, metadata } = service;
    const awaitsCleanup =
      isDeleting(service) && metadata.finalizers?.some((it) => isCloudFinalizer(it, listings.clouds));
    if (!asksForBalancer(service) && !awaitsCleanup) return metadata.annotations?.[GROUP_STATUS] ? {} : { idle: true };
    return {
      drain: 'delete',
      parent: gatewayOf(service, listings)?.metadata.uid,
      requestedAddress: spec?.loadBalancerIP,
      handles: handles(
        ...addresses(status),
        ...NAMING_ANNOTATIONS.flatMap(
          (key) => metadata.annotations?.[key]?.split(',').map((value) => value.trim()) ?? [],
        ),
      ),
    };
  },
});

export const ingresses = source({
  kinds: [INGRESS],
  needs: [INGRESS_CLASS, ...INGRESS_CLASS_PARAMS],
  describe: (ingress, listings) => ({
    drain: 'delete',
    handles: handles(...addresses(ingress.status)),
    group: groupOf(ingress, listings),
    uses: servicesBeside(ingress, backendsOf(ingress)),
    ...(isServedInCluster(ingress, listings) && { idle: true }),
  }),
});

export const gateways = source({
  kinds: [GATEWAY],
  // Deleting one deletes its Service, which may have to stay.
  needs: [SERVICE],
  describe: ({ spec, status }) => ({
    ...(!MULTI_CLUSTER_CLASS.test(spec?.gatewayClassName ?? '') && { drain: 'delete' }),
    handles: handles(...(status?.addresses ?? []).map(({ value }) => value)),
  }),
});

export const serviceAttachments = source({ kinds: SERVICE_ATTACHMENTS, describe: () => ({ drain: 'delete' }) });

export const targetGroupBindings = source({
  kinds: TARGET_GROUP_BINDINGS,
  needs: [SERVICE, INGRESS, GATEWAY],
  describe: (binding, listings) => ({
    drain: 'delete',
    handles: handles(targetGroupOf(binding)),
    uses: servicesBeside(binding, [binding.spec?.serviceRef?.name]),
    parent: stackOf(binding, listings)?.metadata.uid,
  }),
});

function backendsOf({ spec }: Of<typeof INGRESS>): (string | undefined)[] {
  const paths = (spec?.rules ?? []).flatMap(({ http }) => http?.paths ?? []);
  return [spec?.defaultBackend, ...paths.map(({ backend }) => backend)].map((backend) => backend?.service?.name);
}

function servicesBeside(
  { metadata: { namespace = '' } }: Manifest,
  names: readonly (string | undefined)[],
): ObjectName[] {
  return unique(names).flatMap((name) => (name ? { kind: SERVICE.kind, namespace, name } : []));
}

function addresses(
  status: { loadBalancer?: { ingress?: { hostname?: string; ip?: string }[] } } = {},
): (string | undefined)[] {
  // With the PROXY protocol, a controller may publish the address as a host name, such as 192.0.2.1.nip.io.
  const inName = (hostname = ''): string | undefined => /^(\d+(?:\.\d+){3})\./.exec(hostname)?.[1];
  return status.loadBalancer?.ingress?.flatMap(({ hostname, ip }) => [hostname, ip ?? inName(hostname)]) ?? [];
}

/** The older annotation overrules the class, and does not say which controller it means. */
function isServedInCluster({ spec, metadata }: Of<typeof INGRESS>, listings: Listings): boolean {
  const controller = listings.named(INGRESS_CLASS, undefined, spec?.ingressClassName)?.spec?.controller ?? '';
  return PROXIES.includes(controller) && metadata.annotations?.['kubernetes.io/ingress.class'] === undefined;
}

/** Envoy Gateway keeps its Services in its own namespace, where an owner reference cannot reach. */
function gatewayOf(service: Manifest, listings: Listings): Manifest | undefined {
  const { namespace, labels = {} } = service.metadata;
  const envoy = 'gateway.envoyproxy.io/owning-gateway';
  return (
    listings.withUid(ownerUid(service, GATEWAY)) ??
    listings.named(GATEWAY, labels[`${envoy}-namespace`], labels[`${envoy}-name`]) ??
    listings.named(GATEWAY, namespace, labels['gateway.networking.k8s.io/gateway-name'])
  );
}

/** In the controller's order: the class's parameters overrule the annotation. The finalizer outlasts both. */
function groupOf({ spec, metadata }: Of<typeof INGRESS>, listings: Listings): string | undefined {
  const parameters = listings.named(INGRESS_CLASS, undefined, spec?.ingressClassName)?.spec?.parameters;
  const kind = INGRESS_CLASS_PARAMS.find(
    ({ group, kind }) => group === parameters?.apiGroup && kind === parameters.kind,
  );
  return (
    (kind && listings.named(kind, undefined, parameters?.name)?.spec?.group?.name) ??
    metadata.annotations?.[GROUP_ANNOTATION] ??
    firstOf(metadata.finalizers ?? [], (finalizer) => GROUP_FINALIZER.exec(finalizer)?.[1])
  );
}

/** The object for which the controller made a binding. Without the binding, a kept one would lose its targets. */
function stackOf({ metadata: { labels = {} } }: Manifest, listings: Listings): Manifest | undefined {
  return firstOf(STACKS, ({ kind, prefix }) => {
    const group = labels[`${prefix}/stack`];
    if (group !== undefined && kind === INGRESS)
      return listings.of(INGRESS).find((ingress) => groupOf(ingress, listings) === group);
    return listings.named<unknown>(kind, labels[`${prefix}/stack-namespace`], labels[`${prefix}/stack-name`]);
  });
}
