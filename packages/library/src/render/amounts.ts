// Sizes, costs and times: added up, and in words.
import { count, type Item } from '@unmoor/core';

export type Measured = Pick<Item, 'sizeGiB' | 'monthlyCost' | 'createdAt'>;

/** What some resources add up to. Zero also stands for unknown. */
export interface Total {
  readonly resources: number;
  readonly sizeGiB: number;
  readonly monthlyCost: number;
  /** When the oldest was made. */
  readonly since?: string;
}

export function totalOf(resources: readonly Measured[]): Total {
  const sum = (field: 'sizeGiB' | 'monthlyCost'): number => resources.reduce((all, it) => all + (it[field] ?? 0), 0);
  const [since] = resources.flatMap(({ createdAt }) => createdAt ?? []).sort();
  return { resources: resources.length, sizeGiB: sum('sizeGiB'), monthlyCost: sum('monthlyCost'), since };
}

/** For sorting. Where a cloud gives no prices, the size and then the number of resources stand for the cost. */
export function dearestFirst(one: Total, other: Total): number {
  return other.monthlyCost - one.monthlyCost || other.sizeGiB - one.sizeGiB || other.resources - one.resources;
}

export const dollars = (amount: number): string => `$${amount.toFixed(2)}`;
export const gibibytes = (size: number): string => `${Number(size.toPrecision(12))} GiB`;
export const day = (time: string): string => time.slice(0, 'YYYY-MM-DD'.length);

/** "20 GiB", "since 2026-03-01" and "about $1.60 a month", as far as they are known. */
export function measuresOf({ sizeGiB, createdAt, monthlyCost }: Measured): string[] {
  return [
    ...(sizeGiB ? [gibibytes(sizeGiB)] : []),
    ...(createdAt ? [`since ${day(createdAt)}`] : []),
    ...(monthlyCost ? [`about ${dollars(monthlyCost)} a month`] : []),
  ];
}

/** "3 resources, 20 GiB, since 2026-03-01, about $1.60 a month". */
export function describeTotal({ resources, since, ...measures }: Total): string {
  return [count(resources, 'resource'), ...measuresOf({ ...measures, createdAt: since })].join(', ');
}

export const DAY_MS = 86_400_000;
const UNITS_MS = { year: 365 * DAY_MS, day: DAY_MS, hour: 3_600_000, minute: 60_000 };

/** "2026-03-01 14:05 UTC". */
export function minuteOf(time: string): string {
  return `${new Date(time).toISOString().slice(0, 'YYYY-MM-DDThh:mm'.length).replace('T', ' ')} UTC`;
}

/** "3 days ago (2026-03-01 14:05 UTC)". */
export function madeAt(time: string, now: number): string {
  return `${ageOf(now - Date.parse(time))} (${minuteOf(time)})`;
}

/** In the largest unit that it has two of, so that rounding down never hides half of the age. */
function ageOf(milliseconds: number): string {
  if (milliseconds < -UNITS_MS.minute) return "in the future, by this machine's clock";
  const unit = Object.entries(UNITS_MS).find(([, length]) => milliseconds >= 2 * length);
  return unit ? `${count(Math.floor(milliseconds / unit[1]), unit[0])} ago` : 'just now';
}
