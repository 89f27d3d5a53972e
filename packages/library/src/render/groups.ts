// A report's items, under the objects that made them.
import { groupBy, objectId, sortBy, type Item } from '@unmoor/core';
import { gibibytes } from './amounts.js';
import { objectLabel, originOf, VERB_ORDER, verbOf } from './outline.js';

type Owner = Item['owners'][number];

export interface Group {
  readonly heading: string;
  readonly owners: Owner[];
  readonly items: readonly Item[];
}

/** For an item whose object or cluster no heading names, so that its reason does. */
export function withOrigin(item: Item, withCluster = false): Item {
  const origin = originOf(item, withCluster);
  return origin === '' ? item : { ...item, reason: `${origin}: ${item.reason}` };
}

/** Data that goes must not look like any other row. */
function withDataWarning(item: Item): Item {
  if (!item.data || item.action !== 'delete') return item;
  return { ...item, reason: `data${item.sizeGiB ? ` (${gibibytes(item.sizeGiB)})` : ''}; ${item.reason}` };
}

/** Its object may have the name of one in this cluster, and is another. */
function isAnotherClusters({ cause, because, uid }: Item): boolean {
  return (cause === 'out-of-scope' || cause === 'twin') && because === undefined && uid === undefined;
}

/** The objects that stand in for others in a heading: a claim for its volume, and a snapshot for its content. */
function leadersIn(items: readonly Item[]): Map<string, Owner> {
  const pairs = items.flatMap(({ owners: [leader, ...others] }) =>
    others.flatMap((it) =>
      leader && leader.namespace !== '' && it.namespace === '' ? [[objectId(it), leader] as const] : [],
    ),
  );
  return new Map(pairs);
}

/** The decided items, under the objects that made them. Groups with a change come first, those of no object last. */
export function groupItems(all: readonly Item[]): Group[] {
  const items = all
    .filter(({ undecided }) => !undecided)
    .map(withDataWarning)
    .map((item) => (isAnotherClusters(item) ? { ...withOrigin(item), owners: [] } : item));
  const named = new Map(items.flatMap(({ owners }) => owners.map((owner) => [objectId(owner), owner] as const)));
  const leaders = leadersIn(items);
  const ownersOf = (item: Item): Owner[] => {
    const itself = leaders.get(item.id) ?? named.get(item.id);
    return item.owners.length === 0 && itself ? [itself] : item.owners.filter((it) => !isLed(it, item));
  };
  const isLed = (owner: Owner, { owners }: Item): boolean => owners.length > 1 && leaders.has(objectId(owner));
  const headingOf = (item: Item): string => {
    if (isAnotherClusters(item)) return 'Of other clusters';
    const fallback = item.uid === undefined ? 'Not tied to one object' : 'Kubernetes objects';
    return ownersOf(item).map(objectLabel).sort().join(', ') || fallback;
  };
  const groups = [...groupBy(items, headingOf)].map(([heading, members]) => ({
    heading,
    owners: members[0] ? ownersOf(members[0]) : [],
    items: sortBy(members, (item) =>
      [Number(item.uid === undefined), VERB_ORDER.indexOf(verbOf(item)), item.reason, item.kind, item.id].join('\0'),
    ),
  }));
  return sortBy(groups, ({ heading, owners, items: members }) =>
    [Number(members.every(({ action }) => action === 'keep')), Number(owners.length === 0), heading].join(),
  );
}
