// Which of the clusters in a listing is the one that a run is about.
import { unique, type Resource, type Surroundings } from '@unmoor/core';
import type { Place } from '../api/project.js';
import { ID_SELECTOR } from '../options.js';
import { KIND } from '../kinds/names.js';
import { keysOf, liesOutsideRegion, type Chains, type Root } from './chains.js';
import { keysFor, serviceKey, type Key } from './keys.js';

export interface Naming {
  /** The cluster's name in this run. One that is not the run's namesake goes by its node tag. */
  readonly name: string;
  /** Only the user or the context says so. */
  readonly vouching?: boolean;
  /** It is one of several of its name, and was not picked. */
  readonly namesake?: boolean;
}

export interface Choice {
  nameOf(root: Root): Naming;
  /** The keys that the user gave, by their `key`. */
  readonly given: ReadonlyMap<string, Key>;
  /** The keys that the live cluster has. */
  readonly live: ReadonlyMap<string, Key>;
}

/** All that is known of the clusters in one listing. */
export interface Findings {
  readonly chains: Chains;
  readonly choice: Choice;
  readonly around: Surroundings;
}

/** GKE may cut a name that is at least this long. */
const SHORTEST_CUT = 22;

const isCutFrom = (name: string, whole: string): boolean =>
  name.length >= SHORTEST_CUT && whole !== name && whole.startsWith(name);

export const mayBeCutFrom = ({ name, exact }: Root, whole: string): boolean => !exact && isCutFrom(name, whole);

/** The forms in which a node tag is made from a cluster's name. They prove nothing, since any cluster may be called so. */
export const nodeTagsFor = (name: string): string[] => [
  `${name}-node`,
  `${name.replaceAll('.', '-')}-k8s-io-role-node`,
];

export const mayStandFor = (shown: string, name: string): boolean =>
  isCutFrom(shown, name) || nodeTagsFor(name).includes(shown);

export function chooseClusters(chains: Chains, around: Surroundings, { region }: Place): Choice {
  const { clusterNames: names, network, live: cluster } = around;
  const byKey = (keys: readonly Key[]): Map<string, Key> => new Map(keys.map((key) => [key.key, key]));
  const given = around.named(ID_SELECTOR).flatMap(keysFor);
  const live = cluster?.clusterIds?.flatMap(keysFor) ?? [];
  const soleRoots = (keys: readonly Key[]): Root[] =>
    keys.map(chains.rootsOf).flatMap((roots) => (roots.length === 1 ? roots : []));

  const rootsAt = (handle: string): Root[] =>
    around.find(handle).flatMap((it) => chains.endsOf(it).map(({ root }) => root));
  const objects = cluster?.objects ?? [];
  const byEndpoint = rootsAt(cluster?.endpoint ?? '').filter(({ resources }) => resources.some(isGkeCluster));
  const byContent = unique([
    ...objects.flatMap(({ kind, handles = [] }) => (kind === 'Node' ? handles.flatMap(rootsAt) : [])),
    ...soleRoots(objects.flatMap(({ kind, uid }) => (kind === 'Service' ? serviceKey(uid) : []))),
    ...soleRoots(live.filter(({ type }) => type === 'system')),
  ]);
  // Private endpoints repeat, and an ingress-uid can be copied, so each counts only where nothing better does.
  const served = byEndpoint.length === 1 ? byEndpoint : [];
  const certain = [...served, ...byContent];
  const ofContext = certain.length > 0 ? certain : soleRoots(live);
  const ofUser = [...soleRoots(given), ...chains.roots.filter(({ key }) => names.includes(key.text))];
  const isContextProven = served.some(({ name }) => names.includes(name));

  const isPicked = (root: Root): boolean => ofContext.includes(root) || ofUser.includes(root);
  const pick = (name: string): Root[] => {
    const namesakes = chains.roots.filter((root) => root.gke && root.name === name);
    const picked = namesakes.filter(isPicked);
    if (picked.length > 0 || given.some(({ type }) => type === 'gke')) return picked;
    return namesakes.filter((root) => {
      const isElsewhere = network !== undefined && root.resources.some((it) => (it.network ?? network) !== network);
      return !isElsewhere && !liesOutsideRegion(root, region) && !hasOtherIds(root, [...given, ...live]);
    });
  };
  const candidates = new Map(names.map((name) => [name, pick(name)]));

  function nameOf(root: Root): Naming {
    const { name, key, gke } = root;
    const [own] = names;
    if (names.includes(key.text)) return { name: key.text };
    const fitting = gke ? candidates.get(name) : undefined;
    if (fitting?.includes(root)) return { name, namesake: fitting.length > 1 && !isPicked(root) };
    if (fitting) return { name: key.text, namesake: true };
    const isVouchedFor = ofUser.includes(root) || (isContextProven && ofContext.includes(root));
    if (own !== undefined && isVouchedFor && (!gke || mayBeCutFrom(root, own))) return { name: own, vouching: true };
    const hasNamesake = gke && chains.roots.some((other) => other !== root && other.gke && other.name === name);
    // A run that names no cluster is told the shared name, since the user's patterns are written for that.
    return hasNamesake ? { name: key.text, namesake: own === undefined } : { name };
  }
  const namings = new Map(chains.roots.map((root) => [root, nameOf(root)]));
  return { nameOf: (root) => namings.get(root) ?? root, given: byKey(given), live: byKey(live) };
}

export const isGkeCluster = ({ kind }: Resource): boolean => kind === KIND.cluster;

/** It has an ID of a type that is known of the run's cluster, and it is none of those. */
function hasOtherIds({ resources }: Root, known: readonly Key[]): boolean {
  const own = resources.flatMap(keysOf);
  return (
    known.some(({ type }) => own.some((key) => key.type === type)) &&
    !own.some(({ key }) => known.some((it) => it.key === key))
  );
}
