import { isDeepStrictEqual } from 'node:util';
import type { Item, Report } from '@unmoor/core';

/** What the caller made of a plan. With `fault`, the answer cannot be followed, and counts as no. */
export interface Answer {
  readonly agreed: Item[] | undefined;
  readonly fault?: string;
}

/** An edit to one of these fields of a plan cannot be followed. */
const FIXED = ['request', 'prune', 'clusters', 'scope', 'changes', 'outcome'];

/**
 * Shows a copy of the plan to the caller's consent function. A change that the function takes out of `items`, or sets to
 * `keep`, is not agreed to. It cannot add one.
 */
export async function askConsent(
  consent: (plan: Report) => unknown,
  plan: Report,
  { canNarrow }: { readonly canNarrow: boolean },
): Promise<Answer> {
  const shown = structuredClone(plan);
  const answer = await consent(shown);
  if (!answer) return { agreed: undefined };
  if (answer !== true) return { agreed: undefined, fault: 'consent must return true or false' };

  const left = new Map(shown.items.map((item) => [keyOf(item), item]));
  const withdrawn = new Set(plan.items.filter((item) => isWithdrawn(item, left.get(keyOf(item)))));
  const edited = FIXED.find((field) => !isDeepStrictEqual(Reflect.get(shown, field), Reflect.get(plan, field)));
  // An agreed plan bounds deletions only.
  const unbounded = [...withdrawn].some(({ action }) => !canNarrow || action !== 'delete');
  if (edited === undefined && !unbounded) return { agreed: plan.items.filter((item) => !withdrawn.has(item)) };
  const fault = `consent edited the plan's ${edited ?? 'items'} in a way that cannot be followed; narrow the run with options`;
  return { agreed: undefined, fault };
}

const keyOf = ({ id, uid }: Item): string => uid ?? id;

function isWithdrawn({ action }: Item, shown: Item | undefined): boolean {
  return action !== 'keep' && shown?.action !== action;
}
