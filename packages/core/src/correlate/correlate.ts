import { addTo, sortBy, unique } from '../collections.js';
import type { Controller, Surroundings } from '../model/evidence.js';
import type { Inventory, KubeObject } from '../model/object.js';
import type { Knowledge, Whereabouts } from '../model/provider.js';
import type { Resource } from '../model/resource.js';
import { addEvidence, carriesName, idOf, type Finding } from './finding.js';
import { buildGraph, type Graph } from './graph.js';
import { inherit } from './inherit.js';
import { learnFromObjects, linkByHandle, linkByOwner, type Linking } from './links.js';
import { recall, recallOwner, type Memory } from './memory.js';
import { indexObjects, type ObjectIndex } from './objects.js';
import { stampEvidence } from './stamp-evidence.js';

export interface Observations {
  readonly knowledge: Knowledge;
  readonly resources: readonly Resource[];
  /** The whole listing, where `resources` are only a part of it. Controllers look at the whole. */
  readonly account?: { readonly resources: readonly Resource[]; readonly graph: Graph } | undefined;
  /** The kinds that could not be listed, each with the reason. */
  readonly failedKinds?: ReadonlyMap<string, string>;
  /** The live cluster's objects. */
  readonly objects?: readonly KubeObject[] | undefined;
  readonly inventory?: Pick<Inventory, 'endpoint' | 'clusterIds'> | undefined;
  /** That cluster's name, then its aliases. Without any, an object's name links it to any cluster's resource. */
  readonly names?: readonly string[];
  readonly network?: string | undefined;
  readonly named?: Readonly<Record<string, readonly string[]>>;
  /** What the user vouches for as that cluster's. */
  readonly adopt?: readonly string[] | undefined;
  readonly memory?: Memory;
}

export interface Correlation {
  readonly knowledge: Knowledge;
  readonly failedKinds: ReadonlyMap<string, string>;
  readonly graph: Graph;
  readonly objects: ObjectIndex;
  /** Those that an earlier listing proved, and that have not changed since. */
  readonly remembered: ReadonlySet<Finding>;
  /** Those whose tags or details could not be read, by ID. */
  readonly unreadable: readonly Finding[];
  /** The objects that name a resource for which the listing cannot account. */
  readonly whereabouts: ReadonlyMap<KubeObject, Whereabouts>;
  /** Whether an earlier listing of this run proved the resource with this ID. */
  readonly wasProven: (id: string) => boolean;
  /** Everything that carries one of these cluster names, by ID. */
  readonly membersOf: (names: readonly string[]) => Finding[];
}

/** Builds the resource graph and gathers the evidence on each resource. Decides nothing. */
export function buildCorrelation(observations: Observations): Correlation {
  const { knowledge, resources, failedKinds = new Map<string, string>(), names = [], memory } = observations;
  const graph = buildGraph(resources, knowledge.kinds, failedKinds);
  const objects = indexObjects(observations.objects ?? []);
  const linking: Linking = { graph, objects, names, network: observations.network };

  const { account = { resources, graph } } = observations;
  const around: Surroundings = {
    clusterNames: names,
    network: observations.network,
    resources: account.resources,
    live: observations.objects && { ...observations.inventory, objects: observations.objects },
    find: (reference) => account.graph.find(reference).map(({ resource }) => resource),
    listed: (kind) => !failedKinds.has(kind),
    objectsAt: (handle) => objects.at(handle),
    objectsNamed: (owner) => objects.named(owner),
    named: (selector) => observations.named?.[selector] ?? [],
  };
  recognise(graph, knowledge, around);

  const live = observations.objects?.length ? graph.findings : [];
  for (const object of observations.objects ?? []) linkByHandle(object, linking);
  for (const finding of live) {
    if (memory) recallOwner(finding, memory);
    linkByOwner(finding, 'uid', linking);
    learnFromObjects(finding, names);
  }
  const remembered = new Set(memory?.size ? graph.findings.filter((finding) => recall(finding, memory)) : []);
  inherit(graph);
  const adopted = observations.adopt?.flatMap((reference) => findAdopted(reference, { graph, knowledge }) ?? []);
  if (adopted?.length && names[0] !== undefined) adopt(adopted, names[0], graph);
  // Object names repeat from one cluster to the next, so they link only what is known to be this cluster's.
  for (const finding of live) {
    const nameless = finding.clusters.length === 0 && !finding.kind.data;
    if (names.length === 0 || nameless || carriesName(finding, names)) linkByOwner(finding, 'name', linking);
  }
  const whereabouts = new Map<KubeObject, Whereabouts>();
  for (const object of observations.objects ?? []) {
    const place = knowledge.locate?.(object, around);
    if (place) whereabouts.set(object, place);
  }
  const members = new Map<string, Finding[]>();
  for (const finding of graph.findings) for (const name of finding.clusters) addTo(members, name, finding);
  const unreadable = graph.findings.filter(({ resource }) => resource.unreadable !== undefined);
  return {
    ...{ knowledge, failedKinds, graph, objects, remembered, whereabouts, unreadable: sortBy(unreadable, idOf) },
    wasProven: (id) => memory?.has(id) === true,
    membersOf: (clusters) => sortBy(unique(clusters.flatMap((name) => members.get(name) ?? [])), idOf),
  };
}

/** The one resource that a value of `--adopt` names. Nobody can vouch for infrastructure. */
export function findAdopted(
  reference: string,
  { graph, knowledge }: Pick<Correlation, 'graph' | 'knowledge'>,
): Finding | undefined {
  const exact = graph.get(reference) ?? graph.get(knowledge.normaliseId?.(reference) ?? reference);
  const [finding, ...others] = exact ? [exact] : graph.find(reference);
  if (!finding?.kind.delete || others.length > 0) return undefined;
  return finding.resource.machine && finding.controller === undefined ? undefined : finding;
}

/** Gives the cluster's name to these resources, and to what inherits from them. */
function adopt(adopted: readonly Finding[], cluster: string, graph: Graph): void {
  for (const finding of adopted) {
    finding.identity = 'adopted';
    addEvidence(finding, { type: 'cluster', cluster, detail: 'named by --adopt' });
  }
  inherit(graph);
}

function recognise(graph: Graph, { kinds, controllers }: Knowledge, around: Surroundings): void {
  const controllersOf = new Map<string, Controller[]>(
    kinds.map(({ name }) => [name, controllers.filter((controller) => controller.kinds?.includes(name) ?? true)]),
  );
  for (const finding of graph.findings) {
    for (const controller of controllersOf.get(finding.kind.name) ?? []) {
      for (const evidence of controller.recognise(finding.resource, around)) addEvidence(finding, evidence);
    }
    for (const evidence of stampEvidence(finding.resource.tags)) addEvidence(finding, evidence);
  }
}
