// Where a chain of resources ends: the places at which a cluster's name is written down.
import type { Resource } from '@unmoor/core';
import { fieldsOf } from '../controllers/description.js';
import { readRoute } from '../controllers/routes.js';
import { readStorage } from '../controllers/storage.js';
import { KIND } from '../kinds/names.js';
import { detailsOf } from '../kinds/record.js';
import { locationOf } from '../paths.js';
import { gkeKey, nameKey, readNodeTag, type Key } from './keys.js';

/** One mention of a cluster by its name. */
export interface Origin {
  readonly name: string;
  /** Absent where a GKE cluster is named without its ID. */
  readonly key?: Key;
  /** It is the whole name. GKE cuts a long one short in its node tag. */
  readonly exact: boolean;
  readonly location?: string | undefined;
  readonly detail: string;
}

/** The cloud controller cuts the cluster's name to this length in the name of a route. */
const ROUTE_PREFIX = 26;
/** The labels that kOps and Gardener have the CSI driver write. */
const INSTALLER_LABELS = ['k8s-io-cluster-name', 'k8s-cluster-name'];

export function ofNodeTag(tag: string): Origin {
  const detail = `node tag ${tag}`;
  const gke = readNodeTag(tag);
  return gke ? { ...gke, exact: false, detail } : { name: tag, key: nameKey(tag), exact: true, detail };
}

/** `isNodeTag` says which of an instance's network tags name a cluster, besides those of GKE. */
export function originsOf(resource: Resource, isNodeTag: (tag: string) => boolean): Origin[] {
  const { kind, id, name = '', description } = resource;
  const { signature, networkTags = [], clusterId } = detailsOf(resource);
  switch (kind) {
    case KIND.cluster: {
      const key = clusterId === undefined ? undefined : gkeKey(name, clusterId);
      return [{ name, key, exact: true, location: locationOf(id), detail: 'GKE knows it' }];
    }
    case KIND.instance: {
      const tagged = networkTags.filter((tag) => readNodeTag(tag) ?? isNodeTag(tag)).map(ofNodeTag);
      const [labelled] = ofLabels(resource);
      const gke = tagged.find(({ exact }) => !exact);
      return labelled ? [{ ...labelled, key: gke?.key ?? labelled.key }, ...tagged.filter((it) => it !== gke)] : tagged;
    }
    case KIND.firewall: {
      // GKE's own rules begin as its tag does. A user's rule for the same nodes says nothing.
      const isOfGke = (tag: string): boolean => !!readNodeTag(tag) && name.startsWith(tag.replace(/node$/, ''));
      return networkTags.filter((tag) => signature?.keys.length ?? isOfGke(tag)).map(ofNodeTag);
    }
    case KIND.route:
      return ofRoute(readRoute(resource)?.prefix);
    case KIND.attachment: {
      const [, location, cluster] = /\/([^/]+)\/clusters\/([^/]+)$/.exec(fieldsOf(description).k8sCluster ?? '') ?? [];
      return signature && cluster ? [{ name: cluster, location, exact: true, detail: 'its description' }] : [];
    }
    case KIND.disk:
    case KIND.snapshot:
      // A node's boot disk has the same labels, and so has a restored backup.
      return readStorage(resource).some(({ type }) => type === 'fingerprint' || type === 'suspect')
        ? ofLabels(resource)
        : [];
    case KIND.filestore: {
      const { storage_gke_io_cluster_name: cluster, storage_gke_io_cluster_location: location } = resource.tags;
      return cluster ? [{ name: cluster, location, exact: true, detail: 'its labels' }] : ofLabels(resource);
    }
    default:
      return [];
  }
}

function ofRoute(prefix: string | undefined): Origin[] {
  if (prefix === undefined) return [];
  const isWhole = prefix.length < ROUTE_PREFIX;
  const gke = readNodeTag(`${prefix}-node`);
  if (!isWhole) return [];
  return [{ name: prefix, key: nameKey(prefix), ...gke, exact: !gke, detail: `its name begins with ${prefix}` }];
}

function ofLabels({ tags }: Resource): Origin[] {
  const { 'goog-k8s-cluster-name': name, 'goog-k8s-cluster-location': location } = tags;
  if (name) {
    const id = hexOf(tags['goog-gke-cluster-id-base32'] ?? '');
    const key = id === undefined ? undefined : gkeKey(name, id);
    return [{ name, key, location, exact: true, detail: `label goog-k8s-cluster-name=${name}` }];
  }
  return INSTALLER_LABELS.flatMap((label) => {
    const value = tags[label];
    return value ? { name: value, key: nameKey(value), exact: true, detail: `label ${label}=${value}` } : [];
  });
}

/** The first 32 bits of a text in base32. */
function hexOf(base32: string): string | undefined {
  if (!/^[a-z2-7]{7}/.test(base32)) return undefined;
  const digitOf = (letter: string): string => 'abcdefghijklmnopqrstuvwxyz234567'.indexOf(letter).toString(32);
  const bits = Number.parseInt(base32.slice(0, 7).replace(/./g, digitOf), 32);
  return Math.floor(bits / 8)
    .toString(16)
    .padStart(8, '0');
}
