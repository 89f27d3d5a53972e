import type { Controller, Evidence, Resource } from '@unmoor/core';
import { KIND } from '../kinds/names.js';
import { detailsOf } from '../kinds/record.js';
import { nameOf } from '../paths.js';
import { CLOUD_CONTROLLER } from './signature.js';

const NAME = /^(.+)-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;

/** The start of the controller's `--cluster-name`, and the UID of the Node that the route leads to. */
export function readRoute({ kind, name = '', description }: Resource): { prefix: string; uid: string } | undefined {
  if (kind !== KIND.route || description !== 'k8s-node-route') return undefined;
  const [, prefix, uid] = NAME.exec(name) ?? [];
  return prefix && uid ? { prefix, uid } : undefined;
}

export const routes: Controller = {
  name: 'pod routes',
  kinds: [KIND.route],
  recognise(resource, around) {
    const route = readRoute(resource);
    if (!route) return [];
    const detail = 'its name and the description k8s-node-route';
    const nodes = around.find(detailsOf(resource).nextHop ?? '');
    return [
      { type: 'fingerprint', controller: CLOUD_CONTROLLER, detail },
      { type: 'owner', owner: { kind: 'Node', uid: route.uid }, detail },
      ...nodes.map(({ id, machine }): Evidence => {
        return { type: 'life', doubtful: !machine?.running, detail: `it leads to the instance ${nameOf(id)}` };
      }),
    ];
  },
};
