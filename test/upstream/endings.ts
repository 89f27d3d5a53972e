// The three ways in which a cluster ends, for real controllers and for their recordings alike.
import { expect } from 'vitest';
import { judge, type Observed } from './oracle.js';

export const ENDINGS = {
  alive: { title: 'a teardown with the controller alive', command: ['teardown', '--context', 'lab'] },
  killed: {
    title: 'a teardown with the controller killed',
    command: ['teardown', '--context', 'lab', '--grace', '1s'],
  },
  gone: { title: 'a sweep with the cluster gone', command: ['sweep'] },
};

export type Ending = keyof typeof ENDINGS;

interface Outcome {
  /** More flags for unmoor. */
  flags?: string[];
  exitCode?: number;
  /** What the controllers created and must stay. The report must name it. */
  stays?: string[];
}

/** For every ending, and what differs for one. */
export type Expected = Outcome & Partial<Record<Ending, Outcome>>;

export function argumentsFor(ending: Ending, cluster: string, expected: Expected) {
  const flags = expected[ending]?.flags ?? expected.flags ?? [];
  return [...ENDINGS[ending].command, '--cluster', cluster, '--yes', '--timeout', '3m', ...flags];
}

/** Holds a run to the oracle. */
export function expectEnding(ending: Ending, expected: Expected, run, observed: Omit<Observed, 'report'>) {
  const { exitCode = 0, stays = [] } = { ...expected, ...expected[ending] };
  const { report } = run;
  const kept = report.items.filter(({ action, status }) => action === 'keep' || status === 'remains');
  const told = [...report.problems.map(({ message }) => message), ...kept.map((it) => `${it.id}: ${it.reason}`)];
  expect(observed.created, 'what the controllers created').not.toEqual([]);
  const outcome = { exitCode: run.exitCode, ...judge({ ...observed, report }) };
  expect(outcome, told.join('\n')).toEqual({ exitCode, left: stays.toSorted(), unreported: [], touched: [] });
}
