import type { ServedKind } from '../api/discovery.js';
import { CLOUD_NETWORK_GROUPS, CLOUD_OPERATORS } from '../cloud-objects.js';

const BUILT_IN_GROUPS = new Set([
  ...['', 'apps', 'autoscaling', 'batch', 'policy'],
  ...[
    ...['admissionregistration', 'apiextensions', 'apiregistration', 'authentication', 'authorization', 'certificates'],
    ...['coordination', 'discovery', 'events', 'flowcontrol.apiserver', 'internal.apiserver', 'networking', 'node'],
    ...['rbac.authorization', 'resource', 'scheduling', 'storage', 'storagemigration'],
  ].map((name) => `${name}.k8s.io`),
]);

/** Their controllers derive objects from Services, Ingresses, Gateways and nodes, and keep no data behind them. */
const DERIVED_GROUPS = new Set([
  // Certificates, routes and DNS names.
  ...['cert-manager.io', 'acme.cert-manager.io', 'externaldns.k8s.io', 'route.openshift.io'],
  // Networking.
  ...['gateway.networking.k8s.io', 'networking.istio.io', 'cilium.io', 'crd.projectcalico.org', 'projectcontour.io'],
  ...[...CLOUD_NETWORK_GROUPS, 'k8s.nginx.org', 'gateway.envoyproxy.io'],
  // Monitoring and reports.
  ...['monitoring.coreos.com', 'operator.victoriametrics.com', 'autoscaling.k8s.io', 'nfd.k8s-sigs.io'],
  ...['aquasecurity.github.io', 'wgpolicyk8s.io', 'reports.kyverno.io', 'openreports.io'],
]);

export function isBuiltInGroup(group: string): boolean {
  return BUILT_IN_GROUPS.has(group);
}

/** Whether an object of this group may stand for something outside the cluster, such as a database. */
export function mayStandForMore(group: string): boolean {
  return !BUILT_IN_GROUPS.has(group) && !DERIVED_GROUPS.has(group);
}

/** The operator that is known to make a cloud resource for each object of this kind. */
export function operatorOf({ group, categories }: Pick<ServedKind, 'group' | 'categories'>): string | undefined {
  // A `core` group has the operator's own settings.
  const operator = /(^|\.)core\./.test(group)
    ? undefined
    : CLOUD_OPERATORS.find(({ groupSuffix }) => group.endsWith(groupSuffix));
  return operator?.name ?? (categories.includes('managed') ? 'Crossplane' : undefined);
}

/** Whether such an operator may serve its kinds in this group. */
export function isOperatorGroup(group: string): boolean {
  const suffixes = [...CLOUD_OPERATORS.map(({ groupSuffix }) => groupSuffix), '.crossplane.io', '.upbound.io'];
  return suffixes.some((suffix) => group.endsWith(suffix));
}
