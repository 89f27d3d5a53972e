import type { Item, Report, ScanReport } from '@unmoor/library';
import { groupItems } from '../groups.js';
import type { Suggestion } from '../holders.js';
import { factsOf, leakGroupsOf } from '../leaks.js';
import { isScan, tallyOf, verbOf, type Verb } from '../outline.js';
import { undecidedOf } from '../undecided.js';

export type Tone = 'delete' | 'update' | 'keep' | 'remains' | 'undecided';

/** One resource or object on the page, whether from a plan or from a scan. */
export interface Entry extends Pick<
  Item,
  'id' | 'kind' | 'name' | 'owners' | 'reason' | 'evidence' | 'blocks' | 'stamps'
> {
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
  unknown: { word: 'unknown', tone: 'update' },
} as const;

export function cardsOf(report: Report): Card[] {
  const { heading, remark, groups } = undecidedOf(report);
  const undecided = groups.map(({ items, suggestion }, card) => ({
    heading,
    facts: card === 0 ? [remark] : [],
    suggestion,
    entries: entriesOf(items, `undecided-${card}`),
  }));
  return [...undecided, ...(isScan(report) ? scanCards(report) : objectCards(report))];
}

function objectCards(report: Report): Card[] {
  return groupItems(report).map(({ heading, items }, card) => ({
    heading,
    facts: [tallyOf(items)],
    entries: entriesOf(items, `entry-${card}`),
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

function scanCards(report: ScanReport): Card[] {
  const items = new Map(report.items.map((item) => [item.id, item]));
  return leakGroupsOf(report).map(({ heading, state, facts, suggestion, resources }, card) => ({
    heading: state ? `${heading}: ${state}` : heading,
    facts,
    suggestion,
    entries: resources.map((leak, index) => ({
      evidence: [],
      ...items.get(leak.id),
      ...leak,
      ...LEAK_LOOKS[state ?? 'unknown'],
      anchor: `entry-${card}-${index}`,
      reason: factsOf(leak),
    })),
  }));
}
