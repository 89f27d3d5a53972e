import { join } from 'node:path';
import { ROOT } from '../support/parts.js';
import { Sandbox } from '../support/sandbox.js';
import type { Item } from './aws/resources.js';
import { type Served, withAws } from './aws/server.js';

/** What one benchmark found. */
export interface Result {
  title: string;
  /** By row, then by column. */
  table: Record<string, Record<string, string | number>>;
  targets: { target: string; figure: string; met: boolean }[];
}

export const UNMOOR = join(ROOT, 'packages/cli/bin/unmoor.js');
export const BASELINES = join(import.meta.dirname, 'baselines.js');

export const round = (value: number, digits = 2) => Number(value.toFixed(digits));
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export function atMost(target: string, figure: number, limit: number, unit = '') {
  return {
    target: `${target}: at most ${round(limit)}${unit}`,
    figure: `${round(figure)}${unit}`,
    met: figure <= limit,
  };
}

export function atLeast(target: string, figure: number, limit: number, unit = '') {
  return {
    target: `${target}: at least ${round(limit)}${unit}`,
    figure: `${round(figure)}${unit}`,
    met: figure >= limit,
  };
}

/** Whether a cost at ten times the size is in proportion. A fifth more allows for sorting, and for noise. */
export const linear = (cost: string, small: number, large: number) =>
  atMost(`${cost} at ten times the size`, large / small, 12, ' ×');

export const countOf = (calls: Served['calls'], action: RegExp) => calls.filter((it) => action.test(it.action)).length;

/** Throws unless all of `ours` has gone, and none of `others`. A rule goes with its group. */
export function checkRemoved({ account }: Served, ours: Item[], others: Item[]) {
  const isLeft = ({ id, group }: Item) => account.exists(group ?? id);
  if (ours.some(isLeft) || !others.every(isLeft)) throw new Error('Not exactly the right resources were removed.');
}

/** Times a Node process from its start to its end. It sees nothing of the developer's settings, and has to succeed. */
export async function timeNode(args: string[], options = {}) {
  const sandbox = new Sandbox();
  const startedAt = performance.now();
  try {
    const preload = ['--require', join(import.meta.dirname, 'usage.cjs')];
    const { stdout, stderr } = await sandbox.run(process.execPath, [...preload, ...args], { reject: true, ...options });
    const usage = JSON.parse(stderr.split('\n').at(-1));
    return { startedAt, seconds: (performance.now() - startedAt) / 1000, ...usage, stdout, stderr };
  } finally {
    sandbox.remove();
  }
}

const DELETION_ORDER: Item['type'][] = ['classic', 'balancer', 'targetGroup', 'group'];

/** What a sweep has to delete itself, each before what it uses. */
export const deletable = (items: Item[]) =>
  DELETION_ORDER.flatMap((type) => items.filter((item) => item.type === type));

/** Has `unmoor` or a baseline remove the cluster `prod`, and checks that exactly `ours` went. */
export function timeSweep(contender: string, ours: Item[], others: Item[], settings: object) {
  return withAws([...ours, ...others], settings, async (served: Served) => {
    const { account, calls, env } = served;
    const given = JSON.stringify(deletable(ours).map(({ type, id }) => ({ type, id })));
    const run = await (contender === 'unmoor'
      ? timeNode([UNMOOR, 'sweep', '--cluster', 'prod', '--yes'], { env })
      : timeNode([BASELINES, contender], { env, input: given }));
    checkRemoved(served, ours, others);
    const goneAfter = (items: Item[]) =>
      (Math.max(...items.map(({ id }) => account.goneAt.get(id))) - run.startedAt) / 1000;
    return { seconds: run.seconds, calls, goneAfter };
  });
}
