import { inPieces, objectId, reachable } from '@unmoor/core';
import { extraName, shortId } from '../outline.js';
import type { Entry } from './cards.js';

/** A box in a figure. One without an entry is an owner, or something blocked that is drawn elsewhere or not at all. */
export interface Box {
  readonly id: string;
  readonly role: 'entry' | 'object' | 'blocked';
  readonly caption: string;
  readonly label: string;
  readonly name?: string;
  readonly entry?: Entry;
}

export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly meaning: 'made' | 'blocks';
}

export interface Figure {
  readonly boxes: readonly Box[];
  readonly arrows: readonly Arrow[];
}

/** Many small figures stay readable, and can be filtered away, where one large one could be neither. */
const ENTRIES_PER_FIGURE = 10;
/** The time for a layout grows much faster than its lines do. An entry's evidence lists them all. */
const LINES_PER_ENTRY = 6;

/** Object, resource, what it blocks: the entries of one card, with those that block each other side by side. */
export function figuresOf(entries: readonly Entry[], everything: ReadonlyMap<string, Entry>): Figure[] {
  const batches: Entry[][] = [];
  for (const chain of chainsOf(entries).flatMap((whole) => inPieces(whole, ENTRIES_PER_FIGURE))) {
    const last = batches.at(-1);
    if (last && last.length + chain.length <= ENTRIES_PER_FIGURE) last.push(...chain);
    else batches.push(chain);
  }
  return batches.map((batch) => figureOf(batch, everything));
}

function chainsOf(entries: readonly Entry[]): Entry[][] {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const neighbours = new Map(entries.map((entry) => [entry, new Set<Entry>()]));
  for (const entry of entries) {
    for (const other of (entry.blocks ?? []).flatMap((id) => byId.get(id) ?? [])) {
      neighbours.get(entry)?.add(other);
      neighbours.get(other)?.add(entry);
    }
  }
  const placed = new Set<Entry>();
  return entries.flatMap((entry) => {
    if (placed.has(entry)) return [];
    const chain = [...reachable([entry], (member) => neighbours.get(member) ?? [])];
    for (const member of chain) placed.add(member);
    return [chain];
  });
}

function figureOf(entries: readonly Entry[], everything: ReadonlyMap<string, Entry>): Figure {
  const boxes = new Map(entries.map((entry) => [entry.id, entryBox(entry)]));
  const blocked = new Set(entries.flatMap(({ blocks = [] }) => blocks));
  // In a cycle everything is blocked, and the owner must still point somewhere.
  const roots = entries.some(({ id }) => !blocked.has(id)) ? entries.filter(({ id }) => !blocked.has(id)) : entries;
  const arrows: Arrow[] = [];
  for (const { id, owners } of roots) {
    for (const owner of owners.filter((object) => objectId(object) !== id).slice(0, LINES_PER_ENTRY)) {
      const from = objectId(owner);
      const label = shortId({ id: from, kind: owner.kind });
      if (!boxes.has(from)) boxes.set(from, { id: from, role: 'object', caption: owner.kind, label });
      arrows.push({ from, to: id, meaning: 'made' });
    }
  }
  for (const { id: from, blocks = [] } of entries) {
    for (const to of blocks.filter((id) => id !== from).slice(0, LINES_PER_ENTRY)) {
      if (!boxes.has(to)) boxes.set(to, blockedBox(to, everything.get(to)));
      arrows.push({ from, to, meaning: 'blocks' });
    }
  }
  return { boxes: [...boxes.values()], arrows };
}

function entryBox(entry: Entry): Box {
  return { id: entry.id, role: 'entry', caption: entry.kind, label: shortId(entry), name: extraName(entry), entry };
}

/** What has no entry is infrastructure, such as a subnet, or another cluster's. */
function blockedBox(id: string, entry?: Entry): Box {
  return { ...(entry ? entryBox(entry) : { id, caption: 'unmoor leaves this', label: id }), role: 'blocked' };
}
