// What a report says, in words and in order. The text, Markdown and HTML renderers only dress it.
import { formatDuration, groupBy, listSome, networkLabel, sortBy, unique } from '@unmoor/core';
import type { Holder, Item, Problem, PruneReport, PruneRequest, Report, ScanReport, Scope } from '@unmoor/core';
import type { DoctorReport } from '../doctor-report.js';
import { accountLabelOf, CLOUDS } from '../option-table.js';
import { DAY_MS, madeAt, measuresOf } from './amounts.js';
import { capitalised } from './capitalised.js';

/** What every renderer takes. */
export interface RenderOptions {
  /** The present time, in milliseconds since the epoch. With it, the report says how old it is. */
  readonly now?: number;
}

export const isPrune = (report: Report): report is PruneReport => 'prune' in report;
export const isScan = (report: Report): report is ScanReport => 'clusters' in report && !('prune' in report);
export const isDoctor = (report: Report): report is DoctorReport => 'checks' in report;

/** "Sweep of cluster prod". */
export function titleOf(report: Report): string {
  const { command, request, holders = [] } = report;
  const source = command === 'apply' ? ' from a saved plan' : '';
  if (isPrune(report)) return `Prune of ${selectionOf(report.prune)}${source && `,${source}`}`;
  if (command === 'why' && holders.length > 0) return `What holds ${listSome(holders.map(({ id }) => id))}`;
  if (!request) return capitalised(command);
  const tags = request.tags.map(({ key, value }) => (value === undefined ? key : `${key}=${value}`));
  const words = [
    capitalised(request.operation),
    request.cluster !== undefined && `of cluster ${request.cluster}`,
    request.aliases.length > 0 && `(also ${request.aliases.join(', ')})`,
    tags.length > 0 && `by tag ${tags.join(' and ')}`,
  ];
  return words.filter(Boolean).join(' ') + source;
}

function selectionOf({ match, except, olderThanMs }: PruneRequest): string {
  const age = olderThanMs % DAY_MS === 0 ? `${olderThanMs / DAY_MS}d` : formatDuration(olderThanMs);
  const limits = [except.length > 0 && `except ${except.join(' and ')}`, olderThanMs > 0 && `older than ${age}`];
  return [`dead clusters named ${match.join(' or ')}`, ...limits].filter(Boolean).join(', ');
}

/** "Made 3 days ago (2026-03-01 14:05 UTC)". Undefined if the present time was not given. */
export function ageOf({ createdAt }: Report, { now }: RenderOptions): string | undefined {
  return now === undefined ? undefined : `Made ${madeAt(createdAt, now)}`;
}

/** The regions that were read. */
export function scopesOf(report: Report): readonly Scope[] {
  if ((isScan(report) || isPrune(report)) && report.scopes.length > 0) return report.scopes;
  return report.scope ? [report.scope] : [];
}

export function accountOf({ provider, account }: Scope): string {
  const cloud = CLOUDS.find(({ name }) => name === provider);
  return `${cloud ? accountLabelOf(cloud) : `${provider} account`} ${account}`;
}

/** The account, the regions, the network and the context. Empty if nothing was reached. */
export function scopeOf(report: Report): string {
  const scopes = scopesOf(report);
  const regions = unique(scopes.map(({ region }) => region)).filter(Boolean);
  return [
    ...unique(scopes.map(accountOf)),
    regions.length > 0 && `${regions.length > 1 ? 'regions' : 'region'} ${regions.join(' ')}`,
    report.scope?.network !== undefined && `network ${networkLabel(report.scope.network, report.scope.networkName)}`,
    report.context !== undefined && `${scopes.length > 0 ? '' : 'Kubernetes '}context ${report.context}`,
  ]
    .filter(Boolean)
    .join(', ');
}

/** The items to lay out. A refused run has none: they would read as a plan that could go ahead. */
export function shownItems({ outcome, items }: Report): readonly Item[] {
  return outcome === 'refused' ? [] : items;
}

export type Verb = 'delete' | 'deleted' | 'update' | 'updated' | 'keep' | 'remains' | 'undecided';

/** What will happen to an item, or what did. */
export function verbOf({ action, status, undecided }: Item): Verb {
  if (undecided) return 'undecided';
  if (action === 'keep' || status === undefined) return action;
  return status === 'remains' ? status : `${action}d`;
}

/** The name, unless the ID already shows it. */
export function extraName({ id, name }: Pick<Item, 'id' | 'name'>): string | undefined {
  return name && !id.includes(name) ? name : undefined;
}

/** "Service default/web". */
export function objectLabel({ kind, namespace, name }: Item['owners'][number]): string {
  return `${kind} ${namespace === '' ? name : `${namespace}/${name}`}`;
}

/** "for Service shop/web in cluster prod". Empty if neither is known. */
export function originOf({ owners, cluster }: Pick<Item, 'owners' | 'cluster'>, withCluster = false): string {
  const objects = owners.length > 0 && `for ${owners.map(objectLabel).join(' and ')}`;
  return [objects, withCluster && cluster !== undefined && `in cluster ${cluster}`].filter(Boolean).join(' ');
}

/** An item's ID without the kind that a Kubernetes object's begins with. */
export function shortId({ id, kind }: Pick<Item, 'id' | 'kind'>): string {
  return id.startsWith(`${kind}/`) ? id.slice(kind.length + 1) : id;
}

export const VERB_ORDER: readonly Verb[] = ['remains', 'delete', 'deleted', 'update', 'updated', 'keep', 'undecided'];

const TALLY_WORDS: Record<Verb, string> = {
  remains: 'still there',
  delete: 'to delete',
  deleted: 'deleted',
  update: 'to update',
  updated: 'updated',
  keep: 'kept',
  undecided: 'undecided',
};

/** "3 to delete, 1 kept". */
export function tallyOf(items: readonly Item[]): string {
  const byVerb = groupBy(items, verbOf);
  return VERB_ORDER.flatMap((verb) => {
    const amount = byVerb.get(verb)?.length;
    return amount === undefined ? [] : `${amount} ${TALLY_WORDS[verb]}`;
  }).join(', ');
}

/** Whether it plans a change that has not been tried. */
export function hasWork({ outcome, items, changes = [] }: Report): boolean {
  if (outcome === 'refused' || items.some(({ status }) => status)) return false;
  if (changes.length > 0) return true;
  return items.some(({ action, stamps }) => action !== 'keep' || (outcome === 'planned' && stamps));
}

/** A change that is not an item's own verdict: the freeze, a pause, a stamp. */
export type Change = NonNullable<Report['changes']>[number];

export const CHANGES_HEADING = 'Other changes';

/** All that a teardown changes besides what it deletes. */
export function changesOf(report: Report): Change[] {
  if (report.outcome === 'refused') return [];
  const stamps = report.items.flatMap(({ id, kind, action, stamps: tags }): Change[] => {
    if (!tags || action === 'update') return [];
    const detail = Object.entries(tags).map(([key, value]) => `${key}=${value}`);
    return [{ action: 'stamp', kind, id, detail: detail.join(', ') }];
  });
  return [...(report.changes ?? []), ...sortBy(stamps, ({ detail, kind, id }) => [detail, kind, id].join('\0'))];
}

/** The notes and, where nothing carries the cluster's name, the names that were seen. */
export function notesOf({ notes, seenClusters }: Report): readonly Problem[] {
  if (!seenClusters) return notes;
  const seen = seenClusters.length > 0 ? seenClusters.join(', ') : 'none';
  return [...notes, { message: `the cluster names that were seen: ${seen}` }];
}

export function problemsHeading({ outcome }: Report): string {
  return outcome === 'refused' ? 'Why it was refused' : 'Problems';
}

/** A problem or a note, with what it is about. */
export function sentenceOf({ message, id }: Problem): string {
  return id === undefined || message.includes(id) ? message : `${id}: ${message}`;
}

/** What stands behind an item's reason, as terms and details. */
export function evidenceOf(item: Omit<Item, 'action'>): string[][] {
  const { evidence, stamps = {}, blocks = [], tags = {}, moreTags } = item;
  const measures = measuresOf(item);
  const pairs = Object.entries(tags).map(([key, value]) => (value === '' ? key : `${key}=${value}`));
  return [
    ...evidence.map(({ type, detail }) => [type, detail]),
    ...Object.entries(stamps).map(([key, value]) => ['stamp', `${key}=${value}`]),
    ...blocks.map((id) => ['blocks', id]),
    ...(measures.length > 0 ? [['facts', measures.join(', ')]] : []),
    ...(pairs.length > 0 ? [['tags', pairs.join(', ') + (moreTags ? ` and ${moreTags} more` : '')]] : []),
  ];
}

/** Every holder in these trees. One that lies in no network is placed in that of what it holds. */
export function flatten(holders: readonly Holder[], network?: string): Holder[] {
  return holders.flatMap((holder) => {
    const placed = { ...holder, network: holder.network ?? network };
    return [placed, ...flatten(holder.heldBy, placed.network)];
  });
}
