import { groupBy, sortBy, type Item, type Report } from '@unmoor/core';
import { spansClusters } from './cluster-sections.js';
import { withOrigin } from './groups.js';
import type { Suggestion } from './holders.js';
import { shownItems } from './outline.js';

/** Items that one command decides, or that no command does. */
export interface UndecidedGroup {
  readonly items: readonly Item[];
  readonly suggestion?: Suggestion;
}

export interface UndecidedSection {
  readonly heading: string;
  readonly remark: string;
  /** Empty if nothing is undecided. */
  readonly groups: readonly UndecidedGroup[];
}

export function undecidedOf(report: Report): UndecidedSection {
  const withCluster = spansClusters(report);
  const undecided = shownItems(report)
    .filter((item) => item.undecided)
    .map((item) => withOrigin(item, withCluster));
  const inOrder = sortBy(undecided, ({ reason, kind, id }) => [reason, kind, id].join('\0'));
  const groups = [...groupBy(inOrder, ({ command }) => command)].map(([command, items]) => ({
    items,
    suggestion: command === undefined ? undefined : { purpose: `To decide ${pronoun(items)}`, command },
  }));
  const these = undecided.length > 1 ? 'these' : 'this';
  return {
    heading: 'Undecided',
    remark: `unmoor cannot tell whether ${these} may go, so it keeps ${pronoun(undecided)}.`,
    // A group without a command comes last, where no command can seem to apply to it.
    groups: sortBy(groups, ({ suggestion }) => String(Number(!suggestion))),
  };
}

const pronoun = (items: readonly Item[]): string => (items.length > 1 ? 'them' : 'it');
