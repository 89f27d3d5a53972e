import {
  isDenied,
  messageOf,
  unique,
  UnreachableError,
  UsageError,
  type Cloud,
  type Context,
  type Inventory,
} from '@unmoor/core';
import type { Api } from '../api/api.js';
import { NAMESPACE } from '../api/kinds.js';
import type { ApiKind, Manifest } from '../api/manifest.js';
import { nodeClaims, nodeClasses, nodePools, nodes } from './machines.js';
import { toObject, type Listings, type Source } from './source.js';
import { claims, snapshotContents, snapshots, volumes } from './storage.js';
import { gateways, ingresses, serviceAttachments, services, targetGroupBindings } from './traffic.js';

export const SOURCES: readonly Source[] = [
  services,
  ingresses,
  gateways,
  targetGroupBindings,
  serviceAttachments,
  claims,
  volumes,
  snapshots,
  snapshotContents,
  nodes,
  nodePools,
  nodeClaims,
  ...nodeClasses,
];

const kindsOf = (sources: readonly Source[]): ApiKind[] =>
  unique([NAMESPACE, ...sources.flatMap(({ kinds, needs = [] }) => [...kinds, ...needs])]);

export const INVENTORY_KINDS = kindsOf(SOURCES);

/** The inventory, and the manifests that it was taken from. */
export async function readInventory(
  api: Api,
  context: Context,
  sources = SOURCES,
): Promise<{ inventory: Inventory; manifests: Manifest[] }> {
  const listed = new Map<ApiKind, Manifest[]>();
  const errors: unknown[] = [];
  await Promise.all(
    kindsOf(sources).map(async (kind) => {
      try {
        listed.set(kind, await api.list(kind, context, { metadataOnly: kind === NAMESPACE }));
      } catch (error) {
        errors.push(error);
      }
    }),
  );
  context.signal.throwIfAborted();
  if (![...listed.values()].some((manifests) => manifests.length > 0)) {
    const fundamental = errors.find((error) => error instanceof UnreachableError || error instanceof UsageError);
    if (fundamental) throw fundamental;
  }
  const failures = unique(errors.map(messageOf)).sort();
  const denials = unique(errors.filter(isDenied).map(messageOf)).sort();
  return {
    inventory: { endpoint: api.endpoint, ...takeInventory(listed, api.clouds, sources), failures, denials },
    manifests: [...listed.values()].flat(),
  };
}

/** A kind that is missing from `listed` could not be listed. */
export function takeInventory(
  listed: ReadonlyMap<ApiKind, readonly Manifest[]>,
  clouds: readonly Cloud[],
  sources = SOURCES,
): Inventory {
  const listings = { ...index(listed), clouds };
  const objects = sources.flatMap((source) =>
    listings.of(...source.kinds).map((manifest) => toObject(manifest, source.describe(manifest, listings), listings)),
  );
  const known = sources.filter(({ kinds, needs = [] }) => {
    const manifests = listings.of(...kinds);
    // A namespace can carry the mark that spares its objects.
    const marks = manifests.some(({ metadata }) => metadata.namespace) ? [NAMESPACE] : [];
    return [...kinds, ...(manifests.length > 0 ? needs : []), ...marks].every((kind) => listed.has(kind));
  });
  return {
    objects,
    listedKinds: unique(known.flatMap(({ kinds }) => kinds.map(({ kind }) => kind))),
    namespaces: listed.get(NAMESPACE)?.map(({ metadata }) => metadata.name),
  };
}

function index(listed: ReadonlyMap<ApiKind, readonly Manifest[]>): Omit<Listings, 'clouds'> {
  const key = ({ group, kind }: ApiKind, namespace = '', name = ''): string => `${group}/${kind}/${namespace}/${name}`;
  const byName = new Map<string, Manifest>();
  const byUid = new Map<string | undefined, Manifest>();
  for (const [kind, manifests] of listed) {
    for (const manifest of manifests) {
      byName.set(key(kind, manifest.metadata.namespace, manifest.metadata.name), manifest);
      byUid.set(manifest.metadata.uid, manifest);
    }
  }
  return {
    of: <Body>(...kinds: readonly ApiKind<Body>[]) =>
      kinds.flatMap((kind) => listed.get(kind) ?? []) as Manifest<Body>[],
    withUid: (uid) => byUid.get(uid),
    named: <Body>(kind: ApiKind<Body>, namespace?: string, name?: string) =>
      byName.get(key(kind, namespace, name)) as Manifest<Body> | undefined,
  };
}
