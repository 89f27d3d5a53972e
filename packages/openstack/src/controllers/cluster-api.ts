import { flagWith, unique, type Controller, type Evidence, type Resource, type Surroundings } from '@unmoor/core';
import { readBalancerName, readClusterApiName } from '../names.js';
import { apiBalancerIn, CLUSTER_API_NETWORKS, serverIn } from '../references.js';

const INFRASTRUCTURE = /^(k8s-clusterapi-cluster-|k8s-cluster-.*-secgroup-)/;
const DESCRIPTION = /^(Created by cluster-api-provider-openstack|Cluster API managed group)/;
const JANITOR_KEEP = 'janitor.capi.azimuth-cloud.com/keep';
/** What a dead cluster leaves besides its network, subnet and router, which unmoor never deletes. */
const ADOPTABLE = ['load-balancer', 'floating-ip', 'security-group'];

/** What Cluster API makes is infrastructure, whatever tags it has. Its janitor's mark counts as one of ours. */
export const clusterApi: Controller = {
  name: 'cluster-api-provider-openstack',
  recognise(resource, around) {
    const { name = '', description = '', tags } = resource;
    const isMade = INFRASTRUCTURE.test(name) || DESCRIPTION.test(description);
    const isMarked = tags[JANITOR_KEEP]?.toLowerCase() === 'true';
    const mark: Evidence[] = isMarked ? [{ type: 'marked', detail: `marked ${JANITOR_KEEP}` }] : [];
    return [...(isMade ? infrastructure(resource, around) : besideServers(resource, around)), ...mark];
  },
};

/** Cluster API makes a network for one cluster, so a server in it may be a node, whatever a pool's members say. */
function besideServers({ kind, name, network = '' }: Resource, around: Surroundings): Evidence[] {
  if (kind !== 'load-balancer' || !readBalancerName(name) || !hasServers(network, around)) return [];
  const [made] = around.find(network).filter((it) => readClusterApiName(it) !== undefined);
  return made
    ? [{ type: 'life', doubtful: true, detail: `Cluster API's network ${made.name ?? network} has servers` }]
    : [];
}

export const hasServers = (network: string, around: Surroundings): boolean => around.find(serverIn(network)).length > 0;

function infrastructure(resource: Resource, around: Surroundings): Evidence[] {
  const detail = 'it is infrastructure of Cluster API, which removes it with its Cluster';
  if (!ADOPTABLE.includes(resource.kind)) return [{ type: 'exempt', detail }];
  const exempt: Evidence = { type: 'exempt', adoptable: true, detail };
  const cluster = readClusterApiName(resource);
  if (cluster === undefined || !mayBeOurs(cluster, around)) return [exempt];
  const advice = `once the cluster is dead, ${flagWith('adopt', resource.id)} would remove it`;
  return [exempt, { type: 'notice', detail: `Cluster API made it for ${cluster}; ${advice}` }];
}

/** Cluster API joins a Cluster's namespace and name with a dash, so a match by name is a guess, and proves nothing. */
function mayBeOurs(cluster: string, around: Surroundings): boolean {
  const inNetwork = clustersInNetwork(around);
  if (inNetwork.length > 0) return inNetwork.includes(cluster);
  return around.clusterNames.some((name) => `-${cluster}`.endsWith(`-${name}`));
}

/** The Clusters, as `namespace-name`, that made the run's network or have their API load balancer in it. */
function clustersInNetwork(around: Surroundings): string[] {
  const references = around.network === undefined ? [] : [around.network, apiBalancerIn(around.network)];
  return references.flatMap((reference) => around.find(reference)).flatMap((made) => readClusterApiName(made) ?? []);
}

/** What scripts may have called the cluster, whose controllers often go by the default name. Only for hints. */
export function likelyClusterNames(around: Surroundings): string[] {
  const endings = clustersInNetwork(around).flatMap(endingsOf);
  const network = around.network === undefined ? [] : around.find(around.network).flatMap(({ name }) => name ?? []);
  return unique([...around.clusterNames, ...endings, ...network]);
}

/**
 * A network that Cluster API may still have to delete with this credential: that of the cluster which the credential
 * names, or else the run's. Cluster API deletes its network last, so no machine outlasts it.
 */
export function networkAwaiting({ name = '', description = '' }: Resource, around: Surroundings): Resource | undefined {
  const stated = statedCluster(description);
  const named = bestFit(
    (cluster) => (stated === undefined ? name.endsWith(`-${cluster}-appcred`) : cluster === stated),
    around,
  );
  const isOfOneCluster = stated !== undefined || /-.*-appcred$/.test(name);
  return (
    named?.network ??
    (isOfOneCluster ? undefined : around.find(CLUSTER_API_NETWORKS).find(({ id }) => id === around.network))
  );
}

/** The network of the Cluster with the longest name that fits. `wl2` also ends the name of `prod-wl2`. */
export function bestFit(
  fits: (cluster: string) => boolean,
  around: Surroundings,
): { readonly network: Resource; readonly cluster: string } | undefined {
  const found = around.find(CLUSTER_API_NETWORKS).flatMap((network) => {
    const whole = readClusterApiName(network) ?? '';
    const cluster = endingsOf(whole).find(fits);
    return cluster === undefined ? [] : { network, cluster, whole };
  });
  return found.sort((a, b) => b.cluster.length - a.cluster.length || a.whole.length - b.whole.length)[0];
}

/** The cluster for which, by its description, a script made a credential. */
export function statedCluster(description: string): string | undefined {
  return /^App Cred .* for cluster (.*)$/.exec(description)?.[1];
}

/** The names that a Cluster may have, given its `namespace-name`. */
function endingsOf(cluster: string): string[] {
  return cluster.split('-').map((_, start, words) => words.slice(start).join('-'));
}
