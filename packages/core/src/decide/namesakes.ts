import { reachable, unique } from '../collections.js';
import type { Correlation } from '../correlate/correlate.js';
import { carriesName, describe, hasExactLink, isKnownNode, isVouchedFor, type Finding } from '../correlate/finding.js';
import { knownUsers, type Graph } from '../correlate/graph.js';
import { sourcesOf } from '../correlate/inherit.js';
import { destinationsOf, hostsOf, isRunning } from '../correlate/traffic.js';
import type { Inventory } from '../model/object.js';
import type { Knowledge } from '../model/provider.js';
import { STAMP } from '../stamps.js';
import { networkLabel } from '../words.js';

/** The networks in which these resources lie. */
export function networksOf(findings: readonly Finding[]): string[] {
  return unique(findings.flatMap(({ kind, resource }) => (kind.background ? [] : (resource.network ?? [])))).sort();
}

/** Its network, or the one that a teardown stamped on it. */
export function placeOf({ resource }: Finding): string | undefined {
  return resource.network ?? resource.tags[STAMP.network];
}

/** "network NAME (ID)". */
export function describeNetwork(id: string, graph: Graph): string {
  return `network ${networkLabel(id, graph.get(id)?.resource.name)}`;
}

/** Why this name may be that of other clusters than the one in this network, if it may. */
export function contestOver(name: string, network: string | undefined, correlation: Correlation): string | undefined {
  if (correlation.knowledge.defaultClusterNames?.includes(name)) {
    return `"${name}" is a default name that many clusters have`;
  }
  if (network === undefined) return undefined;
  const other = networksOf(correlation.membersOf([name])).find((seen) => seen !== network);
  return other && `the name "${name}" is also used in ${describeNetwork(other, correlation.graph)}`;
}

/** What shows, on a resource with the name of a cluster that was read, that a second cluster has that name. */
export function signOfTwin(finding: Finding, graph: Graph): string | undefined {
  if (hasExactLink(finding)) return undefined;
  if (finding.resource.machine && !finding.leaving && finding.controller === undefined) {
    return `${describe(finding)} carries the name but is no node of this cluster`;
  }
  // Where machines carry no cluster's name, a twin shows by its use of what does.
  const stranger = [...hostsOf(finding, graph), ...destinationsOf(finding, graph).map(({ machine }) => machine)]
    .filter(isRunning)
    .find((machine) => machine.clusters.length === 0 && !isKnownNode(machine));
  return stranger && `${describe(finding)} serves ${describe(stranger)}, which is no node of this cluster`;
}

/** Says so if the name is found in a network that has no node of the cluster, and nothing else that is tied to it. */
export function twinElsewhere(
  members: readonly Finding[],
  names: readonly string[],
  correlation: Correlation & { readonly inventory?: Inventory | undefined },
): string | undefined {
  const nodes = correlation.graph.findings.filter(isKnownNode);
  const foreign = networksOf(members).find((network) => {
    const liesThere = ({ resource }: Finding): boolean => resource.network === network;
    return (
      !nodes.some(liesThere) && !members.some((it) => liesThere(it) && hasOwnProof(it, names, undefined, correlation))
    );
  });
  // A cluster without nodes may lie anywhere. One whose Nodes were not listed may have them elsewhere.
  return foreign && (nodes.length > 0 || !correlation.inventory?.listedKinds.includes('Node'))
    ? `the name is found in ${describeNetwork(foreign, correlation.graph)}, where this cluster has no node`
    : undefined;
}

/** It has no cluster's name, or one that many have, and nothing places it: by its tags alone, it may be any cluster's. */
export function mayBeAnyClusters(
  { clusters, controller, kind, owners, resource }: Finding,
  { defaultClusterNames = [] }: Knowledge,
): boolean {
  if (kind.data) return clusters.every((name) => defaultClusterNames.includes(name));
  return clusters.length === 0 && (owners.length > 0 || (controller !== undefined && resource.network !== undefined));
}

/** Something besides its name ties it, or what it serves, to this very cluster. Lying in `network` does. */
export function hasOwnProof(
  finding: Finding,
  names: readonly string[],
  network: string | undefined,
  { graph, remembered }: Correlation,
): boolean {
  const served = (servant: Finding): Finding[] => {
    // Data moves between clusters, and two clusters can share what no controller made.
    const saysNothing = servant.kind.data === true || (servant !== finding && servant.controller === undefined);
    if (saysNothing && !servant.whole) return [];
    const neighbours = [...sourcesOf(servant, graph), ...servant.anchors, ...knownUsers(servant, graph)];
    return neighbours.filter((neighbour) => carriesName(neighbour, names));
  };
  const isTied = (candidate: Finding): boolean =>
    hasExactLink(candidate) ||
    isVouchedFor(candidate) ||
    remembered.has(candidate) ||
    (network !== undefined && placeOf(candidate) === network) ||
    destinationsOf(candidate, graph).some(({ machine }) => machine && isKnownNode(machine));
  return isTied(finding) || [...reachable([finding], served)].some(isTied);
}
