// What cannot be undone, and the flags that allow it. Every form of a report says this first.
import { count, flagWith, listSome, objectId, type Item, type Report, type Request } from '@unmoor/core';
import { gibibytes, measuresOf, totalOf } from './amounts.js';
import { spansClusters } from './cluster-sections.js';
import { isPrune, isScan, originOf, shownItems } from './outline.js';

export interface DataLoss {
  /** "Data that will be lost: 2 items, 120 GiB". Absent if none is. */
  readonly heading?: string;
  /** The largest first, each with its size, object and age as its reason. */
  readonly items: readonly Item[];
  readonly remarks: readonly string[];
}

export function dataLossOf(report: Report): DataLoss {
  const lost = lostDataOf(report).toSorted((one, other) => (other.sizeGiB ?? 0) - (one.sizeGiB ?? 0));
  const named = spansClusters(report);
  const items = lost.map((item) => {
    const facts = [...measuresOf({ ...item, monthlyCost: undefined }), originOf(item, named)].filter(Boolean);
    return { ...item, reason: facts.join(', ') || 'its size is not known' };
  });
  const heading = `Data that ${lost.some(({ status }) => status) ? 'was deleted' : 'will be lost'}: ${amountOf(lost)}`;
  return { heading: lost.length > 0 ? heading : undefined, items, remarks: remarksOn(report) };
}

/** The data that a plan deletes, or that a run has. A claim is not counted beside its own volume. */
export function lostDataOf(report: Report): Item[] {
  const lost = deletionsOf(report).filter(({ data, status }) => data && status !== 'remains');
  const counted = new Set(lost.flatMap(({ uid, owners }) => (uid === undefined ? owners.map(objectId) : [])));
  return lost.filter(({ id }) => !counted.has(id));
}

/** "2 items, 120 GiB". */
export function amountOf(items: readonly Item[]): string {
  const { sizeGiB } = totalOf(items);
  const atLeast = items.some((item) => item.sizeGiB === undefined) ? 'at least ' : '';
  return count(items.length, 'item') + (sizeGiB > 0 ? `, ${atLeast}${gibibytes(sizeGiB)}` : '');
}

/** A scan plans nothing: its items only say what a sweep could take. */
function deletionsOf(report: Report): Item[] {
  return isScan(report) ? [] : shownItems(report).filter(({ action }) => action === 'delete');
}

function remarksOn(report: Report): string[] {
  const request: Partial<Request> = (isPrune(report) ? report.prune : report.request) ?? {};
  const deletions = deletionsOf(report);
  const flags = wideningFlagsOf(request);
  if (deletions.length === 0 || flags.length === 0) return [];
  const isUnmarked = (request.data ?? 'keep') !== 'keep' && deletions.every(({ data }) => data === undefined);
  return [
    `Flags that allow more than the default: ${flags.join(' ')}`,
    ...(isUnmarked ? ['An earlier unmoor wrote this, and did not mark which items hold data. Read them all.'] : []),
  ];
}

function wideningFlagsOf(request: Partial<Request>): string[] {
  const { data = 'keep', adopt = [], include = [], alsoDrain = [], named = {} } = request;
  const switches = {
    '--include-unproven': request.includeUnproven,
    '--disable-protection': request.disableProtection,
    '--assume-dead': request.assumeDead,
    '--trust-context': request.trustContext,
  };
  const lists = { include, 'also-drain': alsoDrain, ...named, adopt };
  return [
    ...(data === 'keep' ? [] : [`--data ${data}`]),
    ...Object.entries(switches).flatMap(([flag, isOn]) => (isOn ? flag : [])),
    ...Object.entries(lists).map(([flag, values]) => listSome(values.map((value) => flagWith(flag, value)))),
  ].filter(Boolean);
}
