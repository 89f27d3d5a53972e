import type { Controller, Evidence, Resource } from '@unmoor/core';
import { KIND } from '../kinds/names.js';
import type { InterfaceDetails } from '../kinds/network-interface.js';
import { present } from '../kinds/shapes.js';
import { madeBy, tagDetail } from './evidence.js';
import { AUTO_MODE } from './load-balancer-controller.js';

const INSTANCE_TAG = 'node.k8s.amazonaws.com/instance_id';

/** How each network plugin signs its interfaces: by their description, or by a tag. */
const PLUGINS: readonly { name: string; description?: RegExp; tag?: string }[] = [
  { name: 'the VPC CNI', description: /^aws-K8S-(i-[0-9a-z]+)$/ },
  { name: 'the VPC resource controller', description: /^aws-k8s-(?:trunk|branch)-eni$/ },
  { name: 'Cilium', description: /^Cilium-CNI \((i-[0-9a-z]+)\)$/ },
  { name: AUTO_MODE, tag: 'eks:kubernetes-cni-node-name' },
];

/** The interfaces that carry pods' addresses. Without a cluster tag, one belongs with its node and its groups. */
export const cni: Controller = {
  name: 'network plugins',
  kinds: [KIND.networkInterface],
  recognise(eni: Resource<InterfaceDetails>) {
    const { description = '', tags, partOf } = eni;
    // The VPC CNI tags a node's primary interface too.
    if (partOf !== undefined) return [];
    for (const plugin of PLUGINS) {
      const match = plugin.description?.exec(description);
      const detail = match ? `description "${description}"` : plugin.tag && tagDetail(tags, plugin.tag);
      if (detail) return [...madeBy(plugin.name, detail), nodeAndGroupsOf(eni, match?.[1])];
    }
    return [];
  },
};

export function nodeAndGroupsOf({ tags, usedBy = [], details }: Resource<InterfaceDetails>, node?: string): Evidence {
  const from = present([
    node,
    node !== tags[INSTANCE_TAG] && tags[INSTANCE_TAG],
    ...usedBy,
    ...(details?.groups ?? []),
  ]);
  return { type: 'inherits', from, detail: 'its node and its security groups' };
}
