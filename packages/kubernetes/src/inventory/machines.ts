import type { ObjectName } from '@unmoor/core';
import { NODE, NODE_CLAIM, NODE_POOL, type NodeSpec } from '../api/kinds.js';
import { idOf, isMarked, ownerUid, type ApiKind, type Manifest } from '../api/manifest.js';
import { machineId, NODE_CLASSES, SERVICE_MARKS } from '../cloud-objects.js';
import { handles, source, type Facts, type Listings, type Source } from './source.js';

export const nodes = source({
  kinds: [NODE],
  describe: ({ spec }) => ({ handles: handles(machineId(spec?.providerID)) }),
});

/** Deleting a pool deletes its claims, and one of those, or its node, may have to stay. */
export const nodePools = source({
  kinds: [NODE_POOL],
  needs: [NODE_CLAIM, NODE],
  describe: (pool) => ({ ...lastUnlessBuiltIn(pool), uses: classOf(pool.spec?.template?.spec) }),
});

export const nodeClaims = source({
  kinds: [NODE_CLAIM],
  needs: [NODE_POOL, NODE],
  describe(claim, listings) {
    const pool = listings.withUid(ownerUid(claim, NODE_POOL));
    const node = listings.named(NODE, undefined, claim.status?.nodeName);
    const facts = {
      handles: handles(machineId(claim.status?.providerID)),
      uses: classOf(claim.spec),
      keptBy: node && isMarked(node) ? idOf(node) : undefined,
    };
    if (pool && isBuiltIn(pool)) return facts;
    return pool ? { ...facts, drain: 'follow', parent: pool.metadata.uid } : { ...facts, drain: 'last' };
  },
});

export const nodeClasses = NODE_CLASSES.map(nodeClassSource);

function nodeClassSource(kind: ApiKind): Source {
  return {
    kinds: [kind],
    needs: [NODE_POOL, NODE_CLAIM],
    describe: (nodeClass, listings) => ({ ...lastUnlessBuiltIn(nodeClass), keptBy: markedPool(nodeClass, listings) }),
  };
}

/** A pool that is kept cannot work without its class. */
function markedPool({ kind, metadata }: Manifest, listings: Listings): string | undefined {
  const pool = listings.of(NODE_POOL).find((other) => {
    const reference = other.spec?.template?.spec?.nodeClassRef;
    return isMarked(other) && reference?.name === metadata.name && (reference.kind ?? kind) === kind;
  });
  return pool && idOf(pool);
}

/** Before Karpenter 1.0, a reference may leave out the kind. */
function classOf({ nodeClassRef }: NodeSpec = {}): ObjectName[] {
  const { kind, name } = nodeClassRef ?? {};
  if (name === undefined) return [];
  return (kind === undefined ? NODE_CLASSES : [{ kind }]).map((each) => ({ kind: each.kind, namespace: '', name }));
}

function lastUnlessBuiltIn(manifest: Manifest): Facts {
  return isBuiltIn(manifest) ? {} : { drain: 'last' };
}

/** A managed service's own pools and classes are settings of the cluster, and go with it. */
function isBuiltIn({ metadata }: Manifest): boolean {
  return SERVICE_MARKS.managers.includes(metadata.labels?.['app.kubernetes.io/managed-by'] ?? '');
}
