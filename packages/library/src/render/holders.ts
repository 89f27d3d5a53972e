import { commandFor, count, groupBy, unique, type Holder, type Report } from '@unmoor/core';
import { extraName, flatten, objectLabel, originOf } from './outline.js';

/** What the reader can do about a holder. */
export type Fate = 'removable' | 'alive' | 'unknown' | 'stays';

/** One line of the tree of what holds a resource, with the lines below it. */
export interface Branch {
  readonly role: 'asked' | 'holder' | 'object' | 'remedy';
  /** Set on a holder that a sweep will not remove, so that it stands out. */
  readonly mark?: Exclude<Fate, 'removable'>;
  readonly text: string;
  readonly branches: readonly Branch[];
}

export const MARK_WORDS = { alive: 'alive', unknown: 'may be alive', stays: 'stays' } as const;

export function lifeOf({ clusterAlive }: Holder): 'alive' | 'dead' | 'unknown' {
  if (clusterAlive === undefined) return 'unknown';
  return clusterAlive ? 'alive' : 'dead';
}

export function fateOf(holder: Holder): Fate {
  const life = lifeOf(holder);
  if (life === 'alive') return life;
  if (!holder.removable) return 'stays';
  return life === 'dead' ? 'removable' : life;
}

/** Whatever holds the resources that were asked about, each once. */
export function distinctHoldersOf({ holders = [] }: Report): Holder[] {
  return [...new Map(flatten(holders.flatMap(({ heldBy }) => heldBy)).map((it) => [it.id, it])).values()];
}

/** A command to copy, after a sentence that says what it is for. */
export interface Suggestion {
  readonly purpose: string;
  readonly command: string;
}

export function holdersHeading({ command, items }: Report): string | undefined {
  if (command === 'why') return undefined;
  return `What ${items.some(({ status }) => status) ? 'still' : 'else'} holds the network`;
}

export function treesOf({ holders = [], command, outcome }: Report): Branch[] {
  const nothing =
    command === 'why'
      ? 'nothing holds it'
      : "nothing but the network's own parts, or what is in a given Terraform state";
  const free = leaf('holder', outcome === 'incomplete' ? `as far as could be read, ${nothing}` : nothing);
  // All that a plan leaves in the network stays, so there the mark would say nothing.
  const markOf = (holder: Holder): Branch['mark'] => {
    const fate = fateOf(holder);
    return fate === 'removable' || (fate === 'stays' && command !== 'why') ? undefined : fate;
  };
  return holders.map((holder) => {
    const { text, branches } = branchOf([holder], new Set(), markOf);
    return { role: 'asked', text, branches: holder.heldBy.length > 0 ? branches : [free] };
  });
}

const leaf = (role: Branch['role'], text: string): Branch => ({ role, text, branches: [] });

/** What stands at the ends of the network's tree, in words. Undefined if the report has no such tree. */
export function networkHoldersOf({ command, holders: [network] = [] }: Report): string[] | undefined {
  if (command === 'why' || !network) return undefined;
  const all = flatten(network.heldBy);
  // The tree shows what holds a resource only once, so a later mention of it is no end.
  const held = new Set(all.filter(({ heldBy }) => heldBy.length > 0).map(({ id }) => id));
  const ends = all.filter(({ id }) => !held.has(id));
  return unique((ends.length > 0 ? ends : all).map((holder) => labelOf(holder, [])));
}

/** `shown` gathers the IDs on the way: a balancer holds many things, and its chain is spelled out only once. */
function branchOf(
  [holder, ...alike]: readonly [Holder, ...Holder[]],
  shown: Set<string>,
  markOf: (holder: Holder) => Branch['mark'],
): Branch {
  const { owners, cluster, remedy, heldBy } = holder;
  const line = { role: 'holder', mark: markOf(holder) } as const;
  const label = labelOf(holder, alike);
  const ofCluster = cluster === undefined ? '' : `of ${clusterLabel(cluster, holder.clusterAlive)}`;
  const objects = owners.map((owner) => `${objectLabel(owner)} ${ofCluster}`.trimEnd());
  const ids = [holder, ...alike].map(({ id }) => id);
  if (ids.every((id) => shown.has(id))) {
    return { ...line, text: `${[label, originOf(holder)].filter(Boolean).join(', ')} (see above)`, branches: [] };
  }
  for (const id of ids) shown.add(id);
  // A chain names its object once, at its end.
  const ownObjects = ownersKey(holder);
  const saidBelow = heldBy.some((next) => next.cluster === cluster && ownersKey(next) === ownObjects);
  const below = [...groupBy(heldBy, likeness).values()] as [Holder, ...Holder[]][];
  return {
    ...line,
    text: owners.length === 0 && !saidBelow && ofCluster ? `${label}, ${ofCluster}` : label,
    branches: [
      ...below.map((group) => branchOf(group, shown, markOf)),
      ...(saidBelow ? [] : objects.map((object) => leaf('object', object))),
      ...(remedy ? [leaf('remedy', `→ ${remedy}`)] : []),
    ],
  };
}

function clusterLabel(cluster: string, alive: boolean | undefined): string {
  if (alive === undefined) return `cluster ${cluster}, which may be alive`;
  return `${alive ? 'live ' : ''}cluster ${cluster}`;
}

function labelOf(holder: Holder, alike: readonly Holder[]): string {
  const { what, id } = holder;
  if (alike.length > 0) return `${count(alike.length + 1, what)}: ${[holder, ...alike].map((it) => it.id).join(', ')}`;
  const name = extraName(holder);
  return [what, !what.includes(id) && id, name && !what.includes(name) && `(${name})`].filter(Boolean).join(' ');
}

const ownersKey = ({ owners }: Holder): string => owners.map(objectLabel).sort().join();

/** Holders share a line if they differ only in their IDs, as a balancer's interfaces do. */
function likeness(holder: Holder): string {
  const { id, removable, what, cluster, heldBy } = holder;
  return removable && heldBy.length > 0
    ? JSON.stringify([what, cluster, lifeOf(holder), ownersKey(holder), heldBy.map((it) => it.id)])
    : id;
}

/** The commands for the part that unmoor can remove: one for each cluster and network. */
export function suggestionsOf({ holders = [], scope, login, command, outcome }: Report): Suggestion[] {
  if (!scope || command !== 'why') return [];
  const all = flatten(holders);
  const namesWith = (life: string): Set<string | undefined> =>
    new Set(all.filter((holder) => lifeOf(holder) === life).map(({ cluster }) => cluster));
  const [alive, unknown] = [namesWith('alive'), namesWith('unknown')];
  const suggestions = all.flatMap(({ removable, cluster, network }): Suggestion[] => {
    if (!removable || cluster === undefined) return [];
    const line = (operation: 'sweep' | 'teardown'): string =>
      commandFor(operation, cluster, { ...scope, network }, login);
    if (alive.has(cluster)) {
      const purpose = `Cluster ${cluster} is alive. If it is to go, plan its teardown with its context in place of CONTEXT`;
      return [{ purpose, command: `${line('teardown')} --context CONTEXT` }];
    }
    if (!unknown.has(cluster)) {
      return [
        {
          purpose: `To plan the removal of what cluster ${cluster} left (--state FILE spares what Terraform manages)`,
          command: line('sweep'),
        },
      ];
    }
    // After a failed read, --assume-dead is refused.
    if (outcome === 'incomplete') return [];
    return [{ purpose: ifKnownDead(cluster), command: `${line('sweep')} --assume-dead` }];
  });
  return [...new Map(suggestions.map((suggestion) => [suggestion.command, suggestion])).values()];
}

/** The words before a sweep of a cluster whose life is unknown. */
export function ifKnownDead(cluster: string): string {
  return `Cluster ${cluster} may still be alive. Only if you know that it is gone, plan its sweep`;
}
