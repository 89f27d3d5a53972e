// Follows the IDs in a listing from resource to resource, to the clusters at which they end.
import { addTo, firstOf, reachable, sortBy, unique, type Resource, type Surroundings } from '@unmoor/core';
import { ID_SELECTOR } from '../options.js';
import { KIND } from '../kinds/names.js';
import { detailsOf } from '../kinds/record.js';
import { covers, locationOf, regionOf } from '../paths.js';
import type { Key } from './keys.js';
import { originsOf, type Origin } from './origins.js';

/** A cluster that something in the listing names. */
export interface Root {
  readonly key: Key;
  name: string;
  exact: boolean;
  location: string | undefined;
  /** It is GKE's, so its name is the cluster's own. Any other name may be only a node tag. */
  readonly gke: boolean;
  /** What leads to it and to no other. */
  readonly resources: Resource[];
}

export interface Chains {
  readonly roots: readonly Root[];
  /** The clusters that a resource leads to, with how: in words. More than one share it. */
  endsOf(resource: Resource): { readonly root: Root; readonly detail: string }[];
  readonly rootsOf: (key: Key) => readonly Root[];
  /** The keys that are tied to these, themselves included. */
  groupOf(keys: readonly Key[]): readonly Key[];
}

export const keysOf = (resource: Resource): readonly Key[] => detailsOf(resource).signature?.keys ?? [];

export function followChains(around: Surroundings): Chains {
  const resources = sortBy(around.resources ?? [], ({ id }) => id);
  const { roots, named } = findRoots(resources, around);
  const [neighbours, direct, known] = [new Map<string, string[]>(), new Map<string, Root[]>(), new Map<string, Key>()];
  for (const resource of resources) {
    const own = keysOf(resource);
    for (const key of own) if (key.text.length > (known.get(key.key)?.text.length ?? 0)) known.set(key.key, key);
    // A name without its description may be a copy, so it ties nothing together.
    if (!detailsOf(resource).signature?.controller) continue;
    for (const { key } of own) {
      for (const { root } of named.get(resource) ?? []) addTo(direct, key, root);
      for (const other of [...own, ...keysBehind(resource, around)].filter((it) => it.key !== key)) {
        addTo(neighbours, key, other.key);
        addTo(neighbours, other.key, key);
      }
    }
  }
  const owners = spread(roots, direct, neighbours);
  const rootsOf = ({ key }: Key): Root[] => owners.get(key) ?? [];
  const endsOf: Chains['endsOf'] = (resource) =>
    named.get(resource) ??
    unique(keysOf(resource).slice(0, 1).flatMap(rootsOf)).map((root) => ({
      root,
      detail: `its ID ${keysOf(resource)[0]?.text ?? ''} leads to ${root.key.text}`,
    }));
  for (const resource of resources) {
    const [only, ...others] = endsOf(resource);
    if (others.length === 0) only?.root.resources.push(resource);
  }
  const groups = new Map<string, Key[]>();
  const groupOf = (keys: readonly Key[]): Key[] => {
    const start = keys[0]?.key ?? '';
    if (!groups.has(start)) {
      const members = [...reachable([start], (key) => neighbours.get(key) ?? [])];
      const group = members.flatMap((key) => known.get(key) ?? []);
      for (const key of members) groups.set(key, group);
    }
    return groups.get(start) ?? [];
  };
  return { roots, endsOf, rootsOf, groupOf };
}

/** Only the references that a controller itself makes between two kinds of ID. People add others. */
function keysBehind(resource: Resource, around: Surroundings): Key[] {
  const isOfService = keysOf(resource)[0]?.type === 'service';
  if (!isOfService && resource.kind !== KIND.map) return [];
  const used = (resource.uses ?? []).flatMap((link) => around.find(link));
  const made = used.filter((it) => detailsOf(it).signature?.controller);
  return made.flatMap((it) => keysOf(it).slice(0, 1)).filter(({ type }) => type !== 'service');
}

/** By key, the clusters from which it is reached. */
function spread(
  roots: readonly Root[],
  direct: ReadonlyMap<string, readonly Root[]>,
  neighbours: ReadonlyMap<string, readonly string[]>,
): Map<string, Root[]> {
  const starts = new Map<Root, string[]>();
  for (const [key, tied] of direct) for (const root of tied) addTo(starts, root, key);
  const owners = new Map<string, Root[]>();
  for (const root of roots) {
    // An ingress-uid can be copied to a second cluster. What else has a cluster of its own is that one's alone.
    const mayEnter = (key: string): boolean => key.startsWith('ingress:') || !direct.has(key);
    const keys = reachable(starts.get(root) ?? [], (key) => neighbours.get(key)?.filter(mayEnter) ?? []);
    for (const key of [root.key.key, ...keys]) addTo(owners, key, root);
  }
  return owners;
}

type Named = Map<Resource, { root: Root; detail: string }[]>;

function findRoots(resources: readonly Resource[], around: Surroundings): { roots: Root[]; named: Named } {
  const nodeTags = new Set([
    ...around.clusterNames,
    ...around.named(ID_SELECTOR),
    ...resources.flatMap((it) =>
      it.kind === KIND.firewall && keysOf(it).length > 0 ? (detailsOf(it).networkTags ?? []) : [],
    ),
  ]);
  const mentions = resources.flatMap((resource) =>
    originsOf(resource, (tag) => nodeTags.has(tag)).map((origin) => ({ resource, origin })),
  );
  const roots = new Map<string, Root>();
  const named: Named = new Map();
  const add = (resource: Resource, { name, exact, location, detail }: Origin, key: Key, gke: boolean): void => {
    const root = roots.get(key.key) ?? { key, name, exact, location, gke, resources: [] };
    if (exact && !root.exact) Object.assign(root, { name, exact });
    root.location ??= location;
    roots.set(key.key, root);
    addTo(named, resource, { root, detail });
  };
  for (const { resource, origin } of mentions)
    if (origin.key) add(resource, origin, origin.key, origin.key.type === 'gke');

  const identified = [...roots.values()].filter(({ gke }) => gke);
  const regions = regionsOfRoots(resources, named);
  const mayBeIn = (root: Root, location: string): boolean =>
    root.location === undefined
      ? location === '' || (regions.get(root) ?? regionOf(location)) === regionOf(location)
      : root.location === location;
  for (const { resource, origin } of mentions.filter((it) => !it.origin.key)) {
    const { name, location = '' } = origin;
    const namesakes = identified.filter((root) => root.name === name && mayBeIn(root, location));
    // With two lives of one cluster in the listing, a name without an ID is neither's.
    if (namesakes.length > 1) continue;
    const text = `${location}/${name}`;
    add(resource, origin, namesakes[0]?.key ?? { type: 'name', key: `name:${text}`, text }, true);
  }
  return { roots: [...roots.values()], named };
}

/** A node tag has no location, but what shares an ID with its firewall rules may. */
function regionsOfRoots(resources: readonly Resource[], named: Named): Map<Root, string> {
  const places = new Map<string, string>();
  for (const resource of resources) {
    const location = locationOf(resource.id);
    if (location !== undefined) for (const { key } of keysOf(resource)) places.set(key, location);
  }
  const regions = new Map<Root, string>();
  for (const [resource, ends] of named) {
    const location = locationOf(resource.id) ?? firstOf(keysOf(resource), ({ key }) => places.get(key));
    if (location !== undefined) for (const { root } of ends) regions.set(root, regionOf(location));
  }
  return regions;
}

/** Whether it is known to lie outside this region or zone. */
export function liesOutsideRegion({ location, resources }: Root, region: string): boolean {
  if (location !== undefined) return !covers(region, location);
  const places = resources.flatMap(({ id }) => locationOf(id) ?? []);
  return places.length > 0 && !places.some((place) => covers(regionOf(region), place));
}
