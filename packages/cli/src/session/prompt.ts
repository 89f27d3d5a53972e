import { createInterface } from 'node:readline';
import type { Report } from '@unmoor/library';
import { amountOf, lostDataOf } from '@unmoor/library/render/data-loss';
import { accountOf, isPrune, scopesOf } from '@unmoor/library/render/outline';
import { printable } from '@unmoor/library/render/printable';
import { count, unique } from '@unmoor/library/text';

/** Asks on the terminal. Anything but "y" or "yes" is no, and so are the end of the input and Ctrl-C. */
export async function confirm(question: string, signal: AbortSignal): Promise<boolean> {
  if (signal.aborted) return false;
  process.stderr.write(`\n${printable(question)} [y/N] `);
  // The terminal keeps its own line editing, and goes on sending Ctrl-C as a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answer = await new Promise<string | undefined>((resolve) => {
    lines.once('line', resolve).once('close', resolve);
  });
  lines.close();
  if (answer === undefined) process.stderr.write('\n');
  return /^y(es)?$/i.test(answer?.trim() ?? '');
}

/** "Go ahead with 5 deletions in account 1234?" */
export function questionAbout(plan: Report): string {
  const { command, request, items, context } = plan;
  const changes = Object.entries({ delete: 'deletion', update: 'update' }).flatMap(([action, noun]) => {
    const amount = items.filter((item) => item.action === action).length;
    return amount > 0 ? count(amount, noun) : [];
  });
  if (request?.operation === 'teardown') changes.unshift('the freeze');
  const places = [...unique(scopesOf(plan).map(accountOf)), context && `context ${context}`].filter(Boolean);
  const then = command === 'destroy' ? ', and then run the destroy' : '';
  const lost = lostDataOf(plan);
  const warning = lost.length > 0 ? `Data will be lost: ${amountOf(lost)}. ` : '';
  const what = changes.length > 0 ? ` with ${changes.join(' and ')}` : '';
  return `${warning}Go ahead${what}${clustersOf(plan)} in ${places.join(' and ')}${then}?`;
}

/** How many clusters lose something, where the user has not named one. */
function clustersOf(plan: Report): string {
  const names = unique(plan.items.flatMap(({ action, cluster }) => (action === 'delete' ? (cluster ?? []) : [])));
  // Two clusters of a prune can have one name.
  const amount = isPrune(plan)
    ? plan.clusters.filter(({ outcome }) => outcome === 'planned' || outcome === 'incomplete').length
    : names.length;
  return amount > 0 && plan.request?.cluster === undefined ? ` for ${count(amount, 'cluster')}` : '';
}
