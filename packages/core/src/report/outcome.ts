import { sortBy } from '../collections.js';
import { remedyFor } from '../correlate/finding.js';
import type { Decision } from '../decide/case.js';
import { isUnfinished, keep, type Keep } from '../decide/verdict.js';
import type { Ledger } from '../execute/ledger.js';
import type { Entry } from './items.js';
import type { Journal } from './journal.js';

/** What became of everything that a run planned, and what it kept. Only a listing or a poll can say "done". */
export function settle({ planned, spared, entries }: Journal, latest: Decision, ledger: Ledger): Entry[] {
  const current = new Map(entries.map((entry) => [entry.key, entry]));
  const settled = [...planned.values()].flatMap((entry): Entry | [] => {
    const now = current.get(entry.key);
    if (now?.verdict.action === 'keep' && !isUnfinished(now.verdict) && !wasMarkedTooLate(now, ledger)) return now;
    // A part is not shown by itself once its whole has turned out to be another's.
    const whole = now ? undefined : latest.snapshot.graph.get(entry.key)?.whole;
    const ofWhole = whole && latest.resources.get(whole);
    if (ofWhole?.action === 'keep' && !isUnfinished(ofWhole)) return [];
    const hindrance = ledger.gone.has(entry.key) ? undefined : hindranceTo(entry, now, latest, ledger);
    if (!hindrance) return { ...entry, item: { ...entry.item, status: 'done' } };
    const { reason, cause } = hindrance;
    return { ...entry, verdict: hindrance, item: { ...entry.item, reason, cause, status: 'remains' } };
  });
  // An address or a record is tied to the cluster only through its balancer, and matters most once that has gone.
  const untied = [...spared.values()].filter(({ key }) => !current.has(key) && latest.snapshot.graph.get(key));
  const kept = [...entries, ...untied].filter(({ key }) => !planned.has(key));
  const withStamps = [...settled, ...kept].map((entry) => ({
    ...entry,
    item: { ...entry.item, stamps: ledger.stamped.get(entry.key) },
  }));
  return sortBy(withStamps, ({ item }) => `${Number(item.uid === undefined)}${item.id}`);
}

function wasMarkedTooLate({ key, item }: Entry, { drained }: Ledger): boolean {
  return drained.has(key) && item.cause === 'marked';
}

function hindranceTo(
  { key, item }: Entry,
  now: Entry | undefined,
  { snapshot }: Decision,
  ledger: Ledger,
): Keep | undefined {
  if (now && wasMarkedTooLate(now, ledger)) {
    return keep('disputed', `its deletion was already under way, and cannot be taken back: ${now.verdict.reason}`);
  }
  if (now?.verdict.action === 'keep') return now.verdict;
  const finding = snapshot.graph.get(key);
  if (now) {
    const failure = ledger.failed.get(key);
    const refusal = ledger.refusals.get(key);
    const remedy = finding && remedyFor(finding);
    if (failure !== undefined) return keep('failed', failure);
    return keep('waiting', [refusal ?? 'the run ended before it was gone', ...(remedy ? [remedy] : [])].join('; '));
  }
  if (finding) return keep('disputed', 'it changed during the run, and is no longer proven to be ours');
  const { failedKinds, forbidden, inventory } = snapshot;
  const isUnread = failedKinds.has(item.kind) || forbidden.has(item.kind);
  const listed = item.uid === undefined ? !isUnread : inventory?.listedKinds.includes(item.kind);
  return listed ? undefined : keep('unreadable', 'the last listing failed, so it is not known to be gone');
}
