// The one line that a reader who reads nothing else should see.
import { count, groupBy, listSome, type PruneReport, type Report } from '@unmoor/core';
import { describeTotal, totalOf } from './amounts.js';
import { capitalised } from './capitalised.js';
import { amountOf, lostDataOf } from './data-loss.js';
import { distinctHoldersOf, fateOf, networkHoldersOf, type Fate } from './holders.js';
import { leakedBy } from './leaks.js';
import { hasWork, isDoctor, isPrune, isScan, tallyOf } from './outline.js';
import { isFrozen } from './thaw-command.js';

/** The outcome, and then whatever would make it mislead if it stood alone. */
export function summaryOf(report: Report): string {
  const sentences =
    report.outcome === 'refused'
      ? ['Refused by a safety check', 'Nothing was changed']
      : [
          outcomeOf(report),
          lossOf(report),
          ...(isPrune(report) ? pruningOf(report) : []),
          leakOf(report),
          isScan(report) && namelessOf(report.unattributed),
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
    leavesSomethingOpen(report) ||
    unmatchedOf(report).length > 0 ||
    caveatsOf(report).length > 0 ||
    stampsLeftOf(report) !== undefined ||
    Boolean(networkHoldersOf(report)?.length);
  return report.outcome === 'clean' && qualified ? 'incomplete' : report.outcome;
}

const undecidedIn = ({ items }: Report): number => items.filter(({ undecided }) => undecided).length;

/** Something may be leaked, and stays. A live cluster's resources are not leaked. */
function leavesSomethingOpen(report: Report): boolean {
  if (undecidedIn(report) > 0 || (report.undecided ?? 0) > 0) return true;
  if (!isScan(report) && !isPrune(report)) return false;
  // A mistyped pattern matches nothing.
  if (isPrune(report) && report.clusters.length === 0) return true;
  const settled = isPrune(report) ? report.clusters.filter(({ outcome }) => outcome === 'clean') : [];
  const notAlive = report.clusters.filter(({ state }) => state !== 'alive');
  return report.unattributed.length > 0 || notAlive.length > settled.length;
}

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
  if (leavesSomethingOpen(report) || caveatsOf(report).length > 0)
    return [changes ? 'Done' : 'Nothing to delete', tallyOf(items)].filter(Boolean).join(': ');
  return `Clean: ${tally('nothing to do')}`;
}

function lossOf(report: Report): string | undefined {
  const lost = lostDataOf(report);
  if (lost.length === 0) return undefined;
  return `Data ${lost.some(({ status }) => status) ? 'was deleted' : 'will be lost'}: ${amountOf(lost)}`;
}

function pruningOf(report: PruneReport): (string | false)[] {
  const { clusters, unattributed, prune } = report;
  if (clusters.length === 0) {
    const isKnown = report.outcome !== 'incomplete' && unmatchedOf(report).length === 0;
    return [isKnown && `No cluster is named ${prune.match.join(' or ')}`, namelessOf(unattributed)];
  }
  const words = { planned: 'to sweep', clean: hasWork(report) ? 'with nothing to do' : 'swept' };
  const wordOf = ({ outcome, state }: PruneReport['clusters'][number]): string => {
    if (outcome === 'planned' || outcome === 'clean') return words[outcome];
    return outcome ?? (state === 'unknown' ? 'undecided' : `${state} and untouched`);
  };
  return [countBy(clusters, wordOf, 'cluster'), namelessOf(unattributed)];
}

function namelessOf(resources: readonly unknown[]): string | false {
  return resources.length > 0 && `Undecided: ${count(resources.length, 'resource')} without a cluster's name`;
}

function leakOf(report: Report): string | undefined {
  const leaked = isScan(report) ? leakedBy(report) : [];
  return leaked.length > 0
    ? `Dead clusters leak ${describeTotal({ ...totalOf(leaked), since: undefined })}`
    : undefined;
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
  const holders = distinctHoldersOf(report);
  const fates = holders.map(fateOf).sort((one, other) => FATES.indexOf(one) - FATES.indexOf(other));
  return fates.length > 0 ? countBy(fates, (fate) => FATE_WORDS[fate], 'holder') : 'no holder was found';
}

const FATE_WORDS: Record<Fate, string> = {
  removable: 'that a sweep can remove',
  alive: 'of a live cluster',
  unknown: 'of a cluster that may be alive',
  stays: 'that unmoor leaves',
};
const FATES = Object.keys(FATE_WORDS);
const CHECK_WORDS = { ok: 'passed', warn: 'with a warning', fail: 'failed' };

function countBy<Value>(values: readonly Value[], wordOf: (value: Value) => string, noun: string): string {
  const parts = [...groupBy(values, wordOf)].map(([word, members]) => `${members.length} ${word}`);
  return `${count(values.length, noun)}${parts.length > 0 ? ` (${parts.join(', ')})` : ''}`;
}
