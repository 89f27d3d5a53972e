import type { Holder, Report } from '@unmoor/core';
import { isHeldBack } from './held-back.js';

/** What Terraform's external data source gets. The protocol allows only strings, so lists are JSON. */
export interface ExternalResult {
  /** How many orphans there are: what a sweep would delete, and what only protection or a holder keeps from it. */
  readonly count: string;
  /** Their IDs. */
  readonly ids: string;
  /** How many other resources it would keep. */
  readonly kept: string;
  /** How many of those it keeps only because it cannot tell whether they may go. */
  readonly undecided: string;
  /**
   * What would still hold the network after that sweep, as `{ id, kind, what }`. It lacks the kinds that the login may
   * not list, which the report's notes name.
   */
  readonly blockers: string;
  /** The whole report. */
  readonly report: string;
}

export function externalResult(report: Report): ExternalResult {
  const ids = report.items.filter((item) => item.action === 'delete' || isHeldBack(item)).map(({ id }) => id);
  const blockers = (report.holders ?? []).flatMap(({ heldBy }) => leaves(heldBy));
  return {
    count: String(ids.length),
    ids: JSON.stringify(ids),
    kept: String(report.items.filter((item) => item.action === 'keep' && !isHeldBack(item)).length),
    undecided: String(report.undecided ?? 0),
    blockers: JSON.stringify([...new Map(blockers.map(({ id, kind, what }) => [id, { id, kind, what }])).values()]),
    report: JSON.stringify(report),
  };
}

function leaves(holders: readonly Holder[]): Holder[] {
  return holders.flatMap((holder) => (holder.heldBy.length > 0 ? leaves(holder.heldBy) : [holder]));
}
