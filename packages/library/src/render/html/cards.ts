import type { Item, Report } from '@unmoor/core';
import { clusterSectionsOf } from '../cluster-sections.js';
import { groupItems } from '../groups.js';
import type { Suggestion } from '../holders.js';
import { factsOf, shownLeaksOf, type LeakGroup } from '../leaks.js';
import { isScan, tallyOf, verbOf, type Verb } from '../outline.js';
import { undecidedOf } from '../undecided.js';

export type Tone = 'delete' | 'update' | 'keep' | 'remains' | 'undecided';

/** One resource or object on the page, whether from a plan or from a scan. */
export interface Entry extends Omit<Item, 'action'> {
  /** Unique on the page. */
  readonly anchor: string;
  readonly word: string;
  readonly tone: Tone;
}

/** An object with its resources, or a scanned cluster with its own. */
export interface Card {
  readonly heading: string;
  readonly facts: readonly string[];
  readonly suggestion?: Suggestion;
  readonly entries: readonly Entry[];
}

/** The cards of one cluster, or those that are undecided. */
export interface Chapter {
  /** Unique on the page. */
  readonly key: string;
  readonly heading?: string;
  readonly cards: readonly Card[];
}

const TONES: Record<Verb, Tone> = {
  delete: 'delete',
  deleted: 'delete',
  update: 'update',
  updated: 'update',
  keep: 'keep',
  remains: 'remains',
  undecided: 'undecided',
};

const LEAK_LOOKS = {
  dead: { word: 'leaked', tone: 'delete' },
  alive: { word: 'in use', tone: 'keep' },
  unknown: { word: 'undecided', tone: 'undecided' },
} as const;

/** What is undecided, and then the detail. */
export function chaptersOf(report: Report): Chapter[] {
  const { undecided, decided } = shownLeaksOf(report);
  const items = new Map(report.items.map((item) => [item.id, item]));
  const chapters = [
    undecidedChapter(report),
    ...[...undecided, ...decided].map((group) => leakChapter(group, items)),
    ...(isScan(report) ? [] : planChapters(report)),
  ];
  return chapters.filter(({ cards }) => cards.length > 0);
}

function undecidedChapter(report: Report): Chapter {
  const { heading, remark, groups } = undecidedOf(report);
  const cards = groups.map(({ items, suggestion }, card) => ({
    heading,
    facts: card === 0 ? [remark] : [],
    suggestion,
    entries: entriesOf(items, `undecided-${card}`),
  }));
  return { key: 'undecided', cards };
}

function planChapters(report: Report): Chapter[] {
  return clusterSectionsOf(report).map(({ key, heading, items }) => ({
    key,
    heading,
    cards: groupItems(items).map((group, card) => ({
      heading: group.heading,
      facts: [tallyOf(group.items)],
      entries: entriesOf(group.items, `${key}-${card}`),
    })),
  }));
}

function entriesOf(items: readonly Item[], prefix: string): Entry[] {
  return items.map((item, index) => ({
    ...item,
    anchor: `${prefix}-${index}`,
    word: verbOf(item),
    tone: TONES[verbOf(item)],
  }));
}

function leakChapter(group: LeakGroup, items: ReadonlyMap<string, Item>): Chapter {
  const { key, heading, cluster, facts, suggestion, resources } = group;
  const entries = resources.map((leak, index) => ({
    evidence: [],
    ...items.get(leak.id),
    ...leak,
    ...LEAK_LOOKS[cluster?.state ?? 'unknown'],
    anchor: `${key}-${index}`,
    reason: factsOf(leak),
  }));
  return { key, cards: [{ heading: cluster ? `${heading}: ${cluster.state}` : heading, facts, suggestion, entries }] };
}
