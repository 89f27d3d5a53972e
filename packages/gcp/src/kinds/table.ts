// The kinds of Compute Engine.
import type { Kind } from '@unmoor/core';
import { addressCost, diskCost, forwardingRuleCost, snapshotCost } from '../prices.js';
import { KIND, type KindName } from './names.js';
import type { Details } from './record.js';

export interface ComputeKind extends Omit<Kind<Details>, 'name' | 'list'> {
  readonly name: KindName;
  /** Those of the API that are listed across all zones and regions. */
  readonly aggregated?: readonly string[];
  /** Those that are listed in the scope `global`. */
  readonly global?: readonly string[];
  /** In a Shared VPC, the host project has some. */
  readonly inHost?: boolean;
  readonly deletable?: boolean;
  readonly labelled?: boolean;
}

const { attachment, rule, proxy, map, backend, pool, check, certificate, neg, group, instance } = KIND;

/** A cluster's name is found through these, so that none counts as dead while one of them is unread. */
const BALANCING = { deletable: true, showsLife: true, madeFor: ['Service', 'Ingress', 'Gateway'] };
const PROXIES = ['targetHttpProxies', 'targetHttpsProxies'];
const LEGACY_CHECKS = ['httpHealthChecks'];

export const COMPUTE_KINDS: readonly ComputeKind[] = [
  {
    ...BALANCING,
    name: attachment,
    label: 'service attachment',
    aggregated: ['serviceAttachments'],
    madeFor: ['ServiceAttachment'],
  },
  {
    ...{ ...BALANCING, name: rule, label: 'forwarding rule', blockedBy: [attachment] },
    ...{ aggregated: ['forwardingRules'], global: ['forwardingRules'], labelled: true },
    monthlyCost: forwardingRuleCost,
  },
  { ...BALANCING, name: proxy, label: 'target proxy', aggregated: PROXIES, blockedBy: [rule] },
  { ...BALANCING, name: map, label: 'URL map', aggregated: ['urlMaps'], blockedBy: [proxy] },
  { ...BALANCING, name: backend, label: 'backend service', aggregated: ['backendServices'], blockedBy: [rule, map] },
  { ...BALANCING, name: pool, label: 'target pool', aggregated: ['targetPools'], blockedBy: [rule] },
  {
    ...BALANCING,
    name: check,
    label: 'health check',
    aggregated: ['healthChecks'],
    global: LEGACY_CHECKS,
    blockedBy: [backend, pool],
  },
  {
    ...BALANCING,
    name: certificate,
    label: 'SSL certificate',
    aggregated: ['sslCertificates'],
    blockedBy: [proxy],
    showsLife: false,
    outsideNetworks: true,
  },
  {
    ...BALANCING,
    name: neg,
    label: 'network endpoint group',
    aggregated: ['networkEndpointGroups'],
    blockedBy: [backend],
  },
  { ...BALANCING, name: group, label: 'instance group', aggregated: ['instanceGroups'], blockedBy: [backend] },
  {
    ...{ ...BALANCING, name: KIND.address, label: 'address', blockedBy: [rule], showsLife: false },
    ...{ aggregated: ['addresses'], global: ['addresses'], labelled: true },
    monthlyCost: addressCost,
  },
  {
    ...BALANCING,
    name: KIND.firewall,
    label: 'firewall rule',
    global: ['firewalls'],
    inHost: true,
    // A rule ties these to the cluster's name, so it goes last, and an interrupted run can be run again.
    blockedBy: [rule, backend, pool, check, neg, group],
  },
  { name: KIND.route, label: 'route', global: ['routes'], inHost: true, deletable: true, showsLife: true },
  {
    ...{ name: KIND.disk, label: 'disk', aggregated: ['disks'], deletable: true, labelled: true, data: true },
    ...{ showsLife: true, madeFor: ['PersistentVolumeClaim', 'PersistentVolume'], blockedBy: [instance] },
    drivers: ['pd.csi.storage.gke.io', 'kubernetes.io/gce-pd'],
    monthlyCost: diskCost,
  },
  {
    ...{ name: KIND.snapshot, label: 'snapshot', global: ['snapshots'], deletable: true, labelled: true, data: true },
    madeFor: ['VolumeSnapshot', 'VolumeSnapshotContent'],
    monthlyCost: snapshotCost,
  },
  { name: instance, label: 'instance', aggregated: ['instances'], showsLife: true },
  { name: KIND.network, label: 'network', global: ['networks'], inHost: true, background: true },
  { name: KIND.subnetwork, label: 'subnetwork', aggregated: ['subnetworks'], inHost: true, background: true },
  { name: KIND.router, label: 'router', aggregated: ['routers'], inHost: true, background: true },
];

export const collectionsOf = ({ aggregated = [], global = [] }: ComputeKind): string[] => [...aggregated, ...global];
