import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import type { Lab } from '../support/index.js';
import { type Call, type Fault, type FaultProxy, noFault } from './proxy.js';

/** A cluster's remains among look-alikes, and the way to remove them through a proxy. */
export interface Scene {
  args: string[];
  env: Record<string, string | undefined>;
  /** The IDs of what should go. Everything else that `list` shows must stay. */
  doomed: string[];
  /** What exists, as the servers themselves say. */
  list(): Promise<string[]>;
  /** Besides the tokens that the proxy sees. */
  secrets: string[];
}

/**
 * The last part of an ID is what a request is sure to hold: an object's name, the end of an ARN.
 * A group comes off a port by a request that names only the port.
 */
const names = (call: Call, { id, detail }) =>
  call.text.includes(/^from port (.+)/.exec(detail)?.[1] ?? id.split('/').at(-1));

function readLog(path: string) {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

/** Runs the built command on a scene, and holds every run to the promises that no fault may break. */
export class Trial {
  readonly #lab: Lab;
  readonly #scene: Scene;
  readonly #proxy: FaultProxy;
  readonly #before: string[];
  readonly #log: string;
  readonly #unannounced: string[] = [];

  constructor(lab: Lab, scene: Scene, proxy: FaultProxy, before: string[]) {
    expect(before).toEqual(expect.arrayContaining(scene.doomed));
    [this.#lab, this.#scene, this.#proxy, this.#before] = [lab, scene, proxy, before];
    this.#log = lab.path(`audit-${randomUUID()}.jsonl`);
  }

  /** The changes that the audit log has announced so far. */
  announced() {
    return readLog(this.#log).filter(({ stage }) => stage === 'before');
  }

  /** Starts a run. `ended` gives how it ended, and `left`: the doomed that still exist. */
  start(fault: Fault = noFault, ...flags: string[]) {
    this.#proxy.fault = (call, pass) => {
      if (call.mutates && !this.announced().some((entry) => names(call, entry))) this.#unannounced.push(call.text);
      return fault(call, pass);
    };
    const common = ['--cluster', 'prod', '--yes', '--json', '--verbose', '--log', this.#log];
    const process = this.#lab.unmoor([...this.#scene.args, ...common, ...flags], { env: this.#scene.env });
    return { process, ended: process.then((result) => this.#judge(result)) };
  }

  run(fault?: Fault, ...flags: string[]) {
    return this.start(fault, ...flags).ended;
  }

  async #judge({ exitCode, signal, stdout, stderr }) {
    await this.#proxy.settled();
    const { doomed } = this.#scene;
    const now = await this.#scene.list();
    const lost = this.#before.filter((id) => !now.includes(id));
    const left = doomed.filter((id) => now.includes(id));
    const report = stdout ? JSON.parse(stdout) : undefined;
    const told = [stderr.slice(-4000), ...(report?.problems ?? []).map(({ message }) => message)].join('\n');

    expect(
      lost.filter((id) => !doomed.includes(id)),
      'what had to stay',
    ).toEqual([]);
    this.#checkAuditLog();
    this.#checkSecrets(stdout + stderr + JSON.stringify(readLog(this.#log)));
    if (signal !== 'SIGKILL') {
      expect(`${exitCode} ${report?.outcome}`, told).toMatch(/^(0 clean|1 incomplete)$/);
      expect(report.problems.length > 0, told).toBe(exitCode === 1);
      const done = report.items.filter(({ status }) => status === 'done');
      expect(
        done.filter(({ id }) => now.includes(id)),
        'called done, but still there',
      ).toEqual([]);
    }
    return { exitCode, signal, report, left, told };
  }

  /** Every change was on disk before it was sent, and every one that is logged as made did reach its server. */
  #checkAuditLog() {
    expect(this.#unannounced, 'sent before the audit log had it').toEqual([]);
    const taken = this.#proxy.calls.filter(({ mutates, status }) => mutates && status !== undefined);
    const made = readLog(this.#log).filter(({ stage, error }) => stage === 'after' && error === undefined);
    expect(
      made.filter((entry) => !taken.some((call) => names(call, entry))),
      'logged, but never made',
    ).toEqual([]);
  }

  #checkSecrets(output: string) {
    const tokens = this.#proxy.calls.flatMap(({ credential }) => credential ?? []);
    expect([...new Set([...this.#scene.secrets, ...tokens])].filter((secret) => output.includes(secret))).toEqual([]);
  }
}

/** The run called itself clean, and nothing doomed is left but `kept`. */
export function expectClean({ exitCode, left, told }, kept: string[] = []) {
  expect({ exitCode, left: left.toSorted() }, told).toEqual({ exitCode: 0, left: kept.toSorted() });
}

/** The run called itself incomplete for this reason, and said of each thing that is left that it remains. */
export function expectIncomplete({ exitCode, left, report, told }, reason: RegExp) {
  expect(exitCode, told).toBe(1);
  expect(report.problems.map(({ message }) => message).join('\n')).toMatch(reason);
  const remaining = report.items.filter(({ status }) => status === 'remains').map(({ id }) => id);
  expect(left).not.toEqual([]);
  expect(remaining).toEqual(expect.arrayContaining(left));
}
