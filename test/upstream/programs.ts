import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { describe, onTestFailed, onTestFinished } from 'vitest';
import { describeLab, type Lab, waitFor } from '../support/index.js';
import type { Part } from '../support/parts.js';
import { pathOf, variableFor } from './pins.mjs';

const NOTHING_OUTSIDE = {
  AWS_EC2_METADATA_DISABLED: 'true',
  METADATA_SERVER_DETECTION: 'none',
  CHECKPOINT_DISABLE: '1',
  DISABLE_TELEMETRY: 'true',
  DO_NOT_TRACK: '1',
  OTEL_SDK_DISABLED: 'true',
};

/** A suite with a lab, skipped where one of the programs is neither built nor given. */
export function describePrograms(programs: string[], parts: Part[], title: string, body: (lab: Lab) => void) {
  const missing = programs.filter((name) => !existsSync(pathOf(name)));
  if (missing.length === 0) describeLab(parts, title, body);
  else describe(`${title} [set ${missing.map(variableFor).join(', ')}]`, (test) => test.skip('not run'));
}

/** Runs another project's program, as `lab.run` does. `key` is its AWS access key, which the call log shows. */
export function runProgram(lab: Lab, name: string, args: string[], { key = name, env = {}, ...options } = {}) {
  if (Object.keys(networkInterfaces()).join() !== 'lo') throw new Error(`Run ${name} with npm run test:upstream.`);
  const login = { AWS_ACCESS_KEY_ID: key, AWS_SECRET_ACCESS_KEY: key };
  return lab.run(pathOf(name), args, { ...options, env: { ...NOTHING_OUTSIDE, ...login, ...env } });
}

/** Starts a program that stays up. Its log goes to UNMOOR_TEST_LOGS, or else its end is shown if the test fails. */
function startProgram(lab: Lab, name: string, args: string[], { key = name, env = {} } = {}) {
  const directory = process.env.UNMOOR_TEST_LOGS ?? lab.dir;
  mkdirSync(directory, { recursive: true });
  const output = { file: join(directory, `${key}.log`), append: true };
  const earlier = existsSync(output.file) ? readFileSync(output.file, 'utf8').length : 0;
  const child = runProgram(lab, name, args, { key, env, stdout: output, stderr: output, all: false, buffer: false });
  const log = () => readFileSync(output.file, 'utf8').slice(earlier);
  if (!process.env.UNMOOR_TEST_LOGS)
    onTestFailed(() => console.error(`The log of ${key} ends:\n${log().slice(-4000)}`));
  return {
    log,
    hasEnded: () => child.exitCode !== null || child.signalCode !== null,
    async kill() {
      child.kill('SIGKILL');
      await child;
    },
  };
}

/** The controllers of one cluster, which end with the test. */
export function controllersOf(lab: Lab, cluster: string) {
  const running = [];
  const kill = () => Promise.all(running.splice(0).map((program) => program.kill()));
  onTestFinished(kill);
  return {
    kill,

    /** Its access key is `CLUSTER.PROGRAM`, which is how the oracle knows what it created. */
    start(program: string, args: string[], env = {}) {
      running.push(startProgram(lab, program, args, { key: `${cluster}.${program}`, env }));
      return running.at(-1);
    },

    /** As `waitFor`, but gives up at once when one of the programs has ended. */
    async waitFor<T>(what: string, probe: () => T | Promise<T>) {
      const hasCrashed = () => running.some((program) => program.hasEnded());
      const value = await waitFor(what, () => hasCrashed() || probe(), 45_000);
      if (hasCrashed()) throw new Error(`A program ended during the wait for ${what}.`);
      return value as T;
    },
  };
}
