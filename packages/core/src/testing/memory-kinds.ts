import type { Controller, Evidence, OwnerHint } from '../model/evidence.js';
import type { Kind } from '../model/provider.js';

/** A kind without its calls, which the in-memory provider supplies. */
export interface MemoryKind extends Omit<
  Kind,
  'list' | 'listSignsOfLife' | 'inspect' | 'refresh' | 'delete' | 'stamp'
> {
  /** unmoor may not delete it. Implied by `background`. */
  readonly permanent?: boolean;
  /** It is polled for signs of life while changes are sent. Implied by `controlPlane`. */
  readonly watched?: boolean;
}

/** What a real kind reads or changes in its cloud. Its other methods are pure. */
const CALLS: readonly (keyof Kind)[] = [
  'list',
  'listSignsOfLife',
  'inspect',
  'readNeeds',
  'refresh',
  'delete',
  'checkDelete',
  'stamp',
  'detach',
];

export function isRealKind(kind: MemoryKind | Kind): kind is Kind {
  return 'list' in kind;
}

/** All that a real kind states, and none of its calls. */
export function withoutCalls(kind: Kind): MemoryKind {
  const facts = Object.entries(kind).filter(([key]) => !CALLS.some((call) => call === key));
  return {
    ...Object.fromEntries(facts),
    name: kind.name,
    label: kind.label,
    permanent: kind.delete === undefined,
    watched: kind.listSignsOfLife !== undefined,
  };
}

const BALANCED = ['Service', 'Ingress', 'Gateway'];

export const MEMORY_KINDS: readonly MemoryKind[] = [
  { name: 'network', label: 'network', background: true },
  { name: 'subnet', label: 'subnet', background: true },
  { name: 'machine', label: 'machine', showsLife: true, watched: true, madeFor: ['NodeClaim', 'NodePool'] },
  { name: 'load-balancer', label: 'load balancer', showsLife: true, madeFor: BALANCED },
  { name: 'interface', label: 'interface', blockedBy: ['load-balancer', 'machine'] },
  { name: 'security-group', label: 'security group', blockedBy: ['load-balancer', 'interface'], madeFor: BALANCED },
  { name: 'address', label: 'address', blockedBy: ['load-balancer'], madeFor: BALANCED, outsideNetworks: true },
  { name: 'volume', label: 'volume', data: true, madeFor: ['PersistentVolumeClaim', 'PersistentVolume'] },
  { name: 'credential', label: 'credential', last: true },
];

/** Reads the tags `cluster`, `made-by` and `owner` (`Service/web/front`). A running machine is a sign of life. */
export const MEMORY_CONTROLLER: Controller = {
  name: 'tags',
  recognise({ tags: { cluster, 'made-by': controller, owner }, machine }) {
    const evidence: Evidence[] = [];
    if (cluster) evidence.push({ type: 'cluster', cluster, detail: `tag cluster=${cluster}` });
    if (controller) evidence.push({ type: 'fingerprint', controller, detail: `tag made-by=${controller}` });
    if (owner) evidence.push({ type: 'owner', owner: parseOwner(owner), detail: `tag owner=${owner}` });
    if (machine?.running && !controller) evidence.push({ type: 'life', detail: 'it is a running node' });
    return evidence;
  },
};

function parseOwner(id: string): OwnerHint {
  const [kind = '', ...rest] = id.split('/');
  return { kind, namespace: rest.length > 1 ? rest[0] : '', name: rest.at(-1) };
}
