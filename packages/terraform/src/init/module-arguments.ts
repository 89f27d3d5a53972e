// Works out the arguments of unmoor's module from a stack. What it cannot tell for sure, it leaves open and says why.
import { listAll, unique, type Cloud } from '@unmoor/core';
import type { Block } from './configuration.js';
import { dependenciesOf, placingArguments, toHcl } from './expressions.js';
import { findParts, type Part } from './find-parts.js';
import { sourceOf, type ModuleTree } from './module-tree.js';

export interface ModuleArguments {
  /** HCL by the name of the argument: one expression, or the items of a list. Undefined where the user has to say. */
  readonly values: Readonly<Record<string, string | readonly string[] | undefined>>;
  readonly notes: readonly string[];
}

/** Controllers are installed with these, and have to run until the drain ends. */
const ADD_ON_TYPES = ['helm_release'];

/** The arguments by which well-known modules are switched off. */
const SWITCHES = ['create', 'create_cluster', 'enabled'];

export function argumentsFor(tree: ModuleTree, clouds: readonly Cloud[]): ModuleArguments {
  const clusters = findParts('cluster', tree, clouds);
  const cluster = theOnly(clusters);
  const placing = (value: unknown): unknown =>
    placingArguments(value, cluster?.cloud.terraform?.networkArguments ?? []);
  const used = cluster && new Set([cluster.block.address, ...dependenciesOf(cluster.block, tree.blocks, placing)]);
  const networks = findParts('network', tree, clouds).filter(({ block }) => used?.has(block.address) ?? true);
  const network = theOnly(networks);
  const name = toHcl(cluster?.name);
  const cloud = cluster?.cloud ?? network?.cloud;
  const { withCluster, withNetwork } = companionsOf(cluster, network, tree);
  const place = network && placeOf(network, tree);

  const condition = cluster && conditionOf(cluster.block);

  const values = {
    ...condition,
    cluster_name: name,
    cluster: cluster && [cluster.block.address, ...withCluster],
    network: network && [network.block.address, ...withNetwork],
    ...place,
    ...(cloud && !cloud.managedClusters && { context: undefined }),
  };
  const notes = [
    !cluster && noClusterNote(clusters),
    cluster &&
      !name &&
      `The name of ${cluster.block.address} is not plain to see. Give its exact name as cluster_name.`,
    cluster &&
      'for_each' in cluster.block.attributes &&
      `${cluster.block.address} has for_each. Give this block the same.`,
    cluster &&
      condition &&
      `${cluster.block.address} can be switched off. Without the same count, a destroy would empty any cluster of that name.`,
    !network && noNetworkNote(networks),
    network &&
      place &&
      `${network.block.address} does not tell the module where it is, so the block has ${listAll(Object.keys(place), 'and')}.`,
    network &&
      network.block === cluster?.block &&
      `${network.block.address} has both the cluster and the network, so the sweep cannot run beside the cluster's deletion. Split it if you can.`,
    'context' in values && "context is the cluster's context in the kubeconfig. Without it, nothing is drained.",
  ];
  return { values, notes: notes.filter((note) => typeof note === 'string') };
}

/** The `count` under which the stack makes the cluster, if it does not always. */
function conditionOf({ attributes }: Block): { count: string | undefined } | undefined {
  const expressionOf = (value: unknown): string | undefined =>
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : toHcl(value);
  if ('count' in attributes) return { count: expressionOf(attributes.count) };
  const name = SWITCHES.find((key) => key in attributes && attributes[key] !== true);
  if (name === undefined) return undefined;
  const isOn = expressionOf(attributes[name]);
  return { count: isOn && `${/^[\w.]+$/.test(isOn) ? isOn : `(${isOn})`} ? 1 : 0` };
}

function theOnly(parts: readonly Part[]): Part | undefined {
  return parts.length === 1 ? parts[0] : undefined;
}

function addressesOf(parts: readonly Part[]): string {
  return listAll(unique(parts.map(({ block }) => block.address)), 'and');
}

function noClusterNote(found: readonly Part[]): string {
  return found.length > 1
    ? `There are ${found.length} clusters, in ${addressesOf(found)}. Each needs a block of its own.`
    : 'No managed cluster was found. Give its exact name as cluster_name. Give its whole module as cluster, or [] if Terraform does not manage it.';
}

function noNetworkNote(found: readonly Part[]): string {
  return found.length > 1
    ? `There are ${found.length} networks, in ${addressesOf(found)}. Give the cluster's as network.`
    : "The cluster's network was not found. Give its whole module as network. If it is in another state, give [], and add network_id, account and region.";
}

/**
 * The other blocks that have to stay. The parts of the network stay until the sweep ends. Node groups, add-ons, routes and
 * the like stay until the drain ends, and no longer: the sweep must not wait for anything that waits for the cluster.
 */
function companionsOf(
  cluster: Part | undefined,
  network: Part | undefined,
  { blocks }: ModuleTree,
): { withCluster: string[]; withNetwork: string[] } {
  const withCluster: string[] = [];
  const withNetwork: string[] = [];
  for (const block of blocks.values()) {
    const { address, type } = block;
    if (block === cluster?.block || block === network?.block || (type ?? sourceOf(block)) === undefined) continue;
    const dependencies = dependenciesOf(block, blocks);
    const needs = (part: Part | undefined): boolean => part !== undefined && dependencies.has(part.block.address);
    if (needs(cluster) || ADD_ON_TYPES.includes(type ?? '')) withCluster.push(address);
    else if (type !== undefined && needs(network)) {
      (network?.cloud.terraform?.networkPartTypes?.includes(type) ? withNetwork : withCluster).push(address);
    }
  }
  return { withCluster, withNetwork };
}

/** The arguments that say where the network is, unless the module can read that from the network itself. */
function placeOf({ block, cloud }: Part, tree: ModuleTree): ModuleArguments['values'] | undefined {
  const { networkOutput, networkTypes = [], scopeVariables = [] } = cloud.terraform ?? {};
  const inside = tree.children.get(block.address)?.blocks;
  const isReadable = networkOutput !== undefined && (inside?.has(`output.${networkOutput}`) ?? true);
  if (isReadable && !('for_each' in block.attributes)) return undefined;

  const isId = ({ address, attributes }: Block): boolean =>
    address.startsWith('output.') &&
    networkTypes.includes(/^([\w-]+)\.[\w-]+\.id$/.exec(toHcl(attributes.value) ?? '')?.[1] ?? '');
  const output = [...(inside?.values() ?? [])].find(isId)?.address.slice('output.'.length);
  const attribute = block.type === undefined ? output : 'id';
  const isRepeated = 'count' in block.attributes || 'for_each' in block.attributes;
  return {
    network_id: attribute === undefined || isRepeated ? undefined : `${block.address}.${attribute}`,
    ...Object.fromEntries(scopeVariables.map((name) => [name, undefined])),
  };
}
