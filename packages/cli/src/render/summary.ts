// The one line that a reader who reads nothing else should see.
import type { Report } from '@unmoor/library';
import { count, groupBy, listSome } from '@unmoor/library/text';
import { capitalised } from './capitalised.js';
import { networkHoldersOf } from './holders.js';
import { flatten, hasWork, isDoctor, isScan, tallyOf } from './outline.js';
import { isFrozen } from './thaw-command.js';

/** The outcome, and then whatever would make it mislead if it stood alone. */
export function summaryOf(report: Report): string {
  const sentences =
    report.outcome === 'refused'
      ? ['Refused by a safety check', 'Nothing was changed']
      : [
          outcomeOf(report),
          preparationOf(report),
          ...unmatchedOf(report),
          ...caveatsOf(report),
          networkOf(report),
          stampsLeftOf(report),
        ];
  return [...sentences, isFrozen(report) && 'The cluster stays frozen until you run unmoor thaw']
    .filter((sentence) => typeof sentence === 'string')
    .map((sentence) => `${capitalised(sentence)}.`)
    .join(' ');
}

/** The outcome whose colour the summary takes. Green is only for a result that needs no second look. */
export function toneOf(report: Report): Report['outcome'] {
  const qualified =
    undecidedIn(report) > 0 ||
    unmatchedOf(report).length > 0 ||
    caveatsOf(report).length > 0 ||
    stampsLeftOf(report) !== undefined ||
    Boolean(networkHoldersOf(report)?.length);
  return report.outcome === 'clean' && qualified ? 'incomplete' : report.outcome;
}

const undecidedIn = ({ items }: Report): number => items.filter(({ undecided }) => undecided).length;

function outcomeOf(report: Report): string {
  const { outcome, items, problems } = report;
  const undecided = undecidedIn(report);
  const andUndecided = undecided > 0 ? `; ${undecided} undecided` : '';
  if (report.steppedAside) return `Stepped aside, so that the destroy can go on${andUndecided}`;
  const findings = findingsOf(report);
  const found = findings && findings + andUndecided;
  if (outcome === 'incomplete') {
    const parts = [found ?? tallyOf(items), !isDoctor(report) && count(problems.length, 'problem')];
    return `Incomplete${hasWork(report) && !found ? ' plan' : ''}: ${parts.filter(Boolean).join('; ')}`;
  }
  if (found) return found;
  const changes = items.some(({ action }) => action !== 'keep');
  const tally = (nothing: string): string => [!changes && nothing, tallyOf(items)].filter(Boolean).join(', ');
  if (outcome === 'planned' || hasWork(report)) return `Plan: ${tally('nothing to delete')}`;
  if (undecided > 0 || caveatsOf(report).length > 0)
    return [changes ? 'Done' : 'Nothing to delete', tallyOf(items)].filter(Boolean).join(': ');
  return `Clean: ${tally('nothing to do')}`;
}

/** What a teardown does that is no item. */
function preparationOf(report: Report): string | undefined {
  const { request, items, changes = [] } = report;
  if (request?.operation !== 'teardown' || !hasWork(report)) return undefined;
  const paused = changes.filter(({ action }) => action === 'pause').length;
  const stamped = items.filter(({ stamps }) => stamps).length;
  const steps = [
    'the cluster is frozen',
    paused > 0 && `${count(paused, 'GitOps object')} paused`,
    stamped > 0 && `what only it knows is stamped on ${count(stamped, 'resource')}`,
  ].filter((step) => step !== false);
  return `First ${new Intl.ListFormat('en').format(steps)}`;
}

/** A mistyped name or tag would otherwise read as a job well done. */
function unmatchedOf({ notes }: Report): string[] {
  return notes.filter(({ code }) => code === 'no-match').map(({ message }) => message);
}

/** Why a result is not simply clean. Any other outcome says that by itself. */
function caveatsOf({ outcome, notes }: Report): string[] {
  return outcome === 'clean' ? notes.filter(({ code }) => code === 'caveat').map(({ message }) => message) : [];
}

function stampsLeftOf({ notes }: Report): string | undefined {
  return notes.some(({ code }) => code === 'stamps-remain') ? 'Stamps may remain in the cloud' : undefined;
}

function networkOf(report: Report): string | undefined {
  const holders = networkHoldersOf(report);
  if (!holders) return undefined;
  const network = `network ${report.scope?.networkName ?? report.holders?.[0]?.id}`;
  const ahead = hasWork(report);
  if (holders.length > 0) return `${network} ${ahead ? 'will still be' : 'is still'} held by ${listSome(holders, 2)}`;
  const unread = report.outcome === 'incomplete' || report.notes.some(({ code }) => code === 'unreadable');
  return unread ? `${network} is not known to be free` : `${network} ${ahead ? 'will then be' : 'is'} free`;
}

/** The gist of a report that is not a plan. */
function findingsOf(report: Report): string | undefined {
  if (isScan(report)) return countBy(report.clusters, ({ state }) => state, 'cluster');
  if (isDoctor(report)) return countBy(report.checks, ({ status }) => CHECK_WORDS[status], 'check');
  if (report.command !== 'why' || !report.holders?.length) return undefined;
  const holders = [
    ...new Map(flatten(report.holders.flatMap(({ heldBy }) => heldBy)).map((it) => [it.id, it])).values(),
  ];
  const removable = holders.filter((holder) => holder.removable).length;
  if (holders.length === 0) return 'no holder was found';
  return `${count(holders.length, 'holder')}, of which unmoor can remove ${removable}`;
}

const CHECK_WORDS = { ok: 'passed', warn: 'with a warning', fail: 'failed' };

function countBy<Value>(values: readonly Value[], wordOf: (value: Value) => string, noun: string): string {
  const parts = [...groupBy(values, wordOf)].map(([word, members]) => `${members.length} ${word}`);
  return `${count(values.length, noun)}${parts.length > 0 ? ` (${parts.join(', ')})` : ''}`;
}
