import { flagWith, type Inventory } from '@unmoor/core';
import { qualifiedName } from '../api/discovery.js';
import { NAMESPACE } from '../api/kinds.js';
import { isKind, isMarked, targetOf, type ApiKind, type Manifest } from '../api/manifest.js';
import { operatorOf } from './custom-kinds.js';
import type { Listing } from './other-objects.js';

/** The objects of operators that make databases, buckets and the like, apart from the `drained` kinds. */
export function bystandersIn(
  listings: readonly Listing[],
  drained: readonly ApiKind[],
  known: readonly Manifest[],
): Pick<Inventory, 'bystanders' | 'unlistedOperators'> {
  const ofOperators = listings.filter(
    ({ served }) =>
      operatorOf(served) && !drained.some(({ group, kind }) => group === served.group && kind === served.kind),
  );
  const marked = known.filter((it) => isKind(it, NAMESPACE) && isMarked(it)).map(({ metadata }) => metadata.name);
  const bystanders = ofOperators.flatMap(({ served, manifests }) => {
    const flag = flagWith('also-drain', `${served.kind}.${served.group}`);
    const reason = `${operatorOf(served) ?? ''} may have made a cloud resource for it, which outlives the cluster; ${flag} would delete it`;
    return manifests.map((manifest) => {
      const { kind, namespace, name } = targetOf(manifest);
      const isKept = isMarked(manifest) || marked.includes(namespace);
      return { kind, namespace, name, reason, ...(isKept && { keptBy: 'it or its namespace' }) };
    });
  });
  return {
    bystanders,
    unlistedOperators: ofOperators.flatMap(({ served, error }) => (error ? qualifiedName(served) : [])),
  };
}
