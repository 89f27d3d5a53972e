// Finds the blocks of a root module that make a cluster or a network, themselves or in a module that they call.
import type { Cloud } from '@unmoor/core';
import type { Block } from './configuration.js';
import { seenByCaller } from './expressions.js';
import { sourceOf, type ModuleTree } from './module-tree.js';

export interface Part {
  readonly block: Block;
  readonly cloud: Cloud;
  /** A cluster's name, in the terms of the module that has `block`. Undefined if that cannot be told. */
  readonly name: unknown;
}

export function findParts(what: 'cluster' | 'network', tree: ModuleTree, clouds: readonly Cloud[]): Part[] {
  return [...tree.blocks.values()].flatMap((block): Part[] => {
    const { attributes, type = '' } = block;
    const owner = clouds.find(({ terraform }) => terraform?.[`${what}Types`].includes(type));
    if (owner) return [{ block, cloud: owner, name: attributes.name }];

    const known = clouds.find(({ terraform }) => terraform?.modules?.[what].test(sourceOf(block) ?? ''));
    // Such a module calls the argument one or the other, by its version.
    if (known) return [{ block, cloud: known, name: attributes.cluster_name ?? attributes.name }];

    const child = tree.children.get(block.address);
    if (!child) return [];
    return findParts(what, child, clouds).map(({ cloud, name }) => ({
      block,
      cloud,
      name: seenByCaller(name, child.blocks, block),
    }));
  });
}

/** Whether a descriptor knows the module that this block calls, so that there is no need to read it. */
export function isWellKnown(call: Block, clouds: readonly Cloud[]): boolean {
  const patterns = clouds.flatMap(({ terraform }) => Object.values<RegExp>(terraform?.modules ?? {}));
  return patterns.some((pattern) => pattern.test(sourceOf(call) ?? ''));
}
