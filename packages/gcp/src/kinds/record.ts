// From a record of Compute Engine to a resource. All collections have one shape, apart from a few fields.
import { unique, type Resource, type Tags, type Target } from '@unmoor/core';
import { z } from 'zod';
import type { Place } from '../api/project.js';
import { readSignature, type Signature } from '../controllers/signature.js';
import { tagsFrom } from '../labels.js';
import { collectionOf, inProject, nameOf, pathIn, projectOf } from '../paths.js';
import { KIND, type KindName } from './names.js';

const texts = z.array(z.string()).optional();
export const linkSchema = z.string().transform(pathIn).pipe(z.string());

export const recordSchema = z.looseObject({
  selfLink: linkSchema,
  description: z.string().optional(),
  creationTimestamp: z.string().optional(),
  labels: z.record(z.string(), z.string()).optional(),
  labelFingerprint: z.string().optional(),
  status: z.string().optional(),
  users: texts,
  instances: texts,
  targetTags: texts,
  tags: z.union([z.object({ items: texts }).transform(({ items }) => items), texts]).optional(),
  size: z.number().optional(),
  sizeGb: z.coerce.number().optional(),
  diskSizeGb: z.coerce.number().optional(),
  type: z.string().optional(),
  address: z.string().optional(),
  IPAddress: z.string().optional(),
  nextHopInstance: z.string().optional(),
});

export type ComputeRecord = z.output<typeof recordSchema>;

export interface Details {
  /** Which controller's work its name and description show it to be. */
  readonly signature?: Signature | undefined;
  /** An instance's own, or those that a firewall rule is for. */
  readonly networkTags?: readonly string[] | undefined;
  readonly labels?: Tags | undefined;
  readonly labelFingerprint?: string | undefined;
  readonly address?: string | undefined;
  readonly nextHop?: string | undefined;
  readonly diskType?: string | undefined;
  /** Of a GKE cluster: its ID, and its state. */
  readonly clusterId?: string | undefined;
  readonly status?: string | undefined;
}

export const detailsOf = (resource: Resource): Details => resource.details ?? {};

/** A link in one of these is text, or names what uses the resource or may have gone since. */
const HOLDS_NOTHING = new Set([
  ...['selfLink', 'selfLinkWithId', 'description', 'labels', 'metadata', 'users', 'usedBy', 'instances'],
  ...['nextHopInstance', 'subnetworks', 'peerings', 'sourceDisk', 'sourceSnapshot', 'connectedEndpoints'],
]);
const BETWEEN_RULE_AND_GROUP: readonly KindName[] = [KIND.rule, KIND.proxy, KIND.map, KIND.backend];
const FRONT_END: readonly KindName[] = [KIND.rule, KIND.proxy, KIND.map, KIND.address, KIND.certificate];
const STOPPED = ['TERMINATED', 'STOPPED', 'SUSPENDED'];

function linksIn(value: unknown): string[] {
  if (typeof value === 'string') return value.includes('projects/') ? [pathIn(value) ?? []].flat() : [];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => (HOLDS_NOTHING.has(key) ? [] : linksIn(inner)));
}

const pathsOf = (links: readonly string[] = []): string[] => links.map((link) => pathIn(link) ?? link);

export function toResource(kind: KindName, record: ComputeRecord, place: Place): Resource<Details> {
  const { selfLink: id, description, labels, creationTimestamp: created, targetTags, tags } = record;
  const name = nameOf(id);
  const signature = readSignature(kind, name, description);
  const uses = unique(linksIn(record));
  const network = uses.find((link) => collectionOf(link) === 'networks');
  const users = pathsOf(record.users);
  const address = record.address ?? record.IPAddress;
  const isFirewall = kind === KIND.firewall;
  // A URL map with backends has both IDs of its cluster. The other parts of an Ingress have only one.
  const isLink = kind === KIND.map && uses.length > 0;
  const frontEnd = FRONT_END.includes(kind) ? (signature?.keys.map(({ key }) => `${key}/front`) ?? []) : [];
  return {
    ...{ id, kind, name, description, network, uses },
    tags: tagsFrom(labels ?? {}),
    createdAt: Date.parse(created ?? '') || undefined,
    sizeGiB: record.sizeGb ?? record.diskSizeGb,
    handles: [
      ...otherNames(kind, id, place),
      address ?? [],
      isFirewall ? [] : (signature?.families ?? []),
      isLink ? [] : frontEnd,
    ].flat(),
    outlasts: isLink ? frontEnd : undefined,
    // Nothing at Google protects a firewall rule that others need. It is also what ties them to their cluster.
    usedBy: isFirewall ? (signature?.families.slice(0, 1) ?? []) : users,
    hosts: users.filter((user) => collectionOf(user) !== 'forwardingRules'),
    targets: targetsOf(kind, record),
    machine: kind === KIND.instance ? { running: !STOPPED.includes(record.status ?? '') } : undefined,
    leaving: record.status === 'DELETING',
    unreadable: network && unreadHost(network, place),
    details: {
      ...{ signature, labels, address, labelFingerprint: record.labelFingerprint, networkTags: targetTags ?? tags },
      nextHop: record.nextHopInstance && pathIn(record.nextHopInstance),
      diskType: kind === KIND.disk ? nameOf(record.type ?? '') : undefined,
    },
  };
}

function otherNames(kind: KindName, id: string, { project, host }: Place): string[] {
  const { number } = projectOf(id) === host?.id ? host : project;
  const byNumber = inProject(id, number);
  if (kind === KIND.network || kind === KIND.subnetwork) return [byNumber, nameOf(id)];
  if (kind !== KIND.disk) return [byNumber];
  // How the CSI driver names the volumes of the provisioner that was built into Kubernetes.
  return [byNumber, inProject(id, 'UNSPECIFIED'), `projects/UNSPECIFIED/zones/UNSPECIFIED/disks/${nameOf(id)}`];
}

function targetsOf(kind: KindName, { selfLink, instances, size = 0 }: ComputeRecord): Target[] | undefined {
  if (kind === KIND.pool) return pathsOf(instances).map((reference) => ({ reference, health: 'unknown' }));
  // Until its members are read, all that is known is that it has some.
  if (kind === KIND.neg || kind === KIND.group) return size > 0 ? [{ reference: selfLink, health: 'healthy' }] : [];
  return BETWEEN_RULE_AND_GROUP.includes(kind) ? [] : undefined;
}

function unreadHost(network: string, { project, host }: Place): string | undefined {
  const owner = projectOf(network);
  if (owner === project.id || owner === host?.id) return undefined;
  return `its network's firewall rules are in project ${owner}; add --host-project ${owner}`;
}
