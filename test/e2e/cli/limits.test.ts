import { expect, test } from 'vitest';
import { useSandbox } from '../../support/index.js';
import { EXCESSIVE, READERS } from '../../support/inputs.js';

const sandbox = useSandbox();

/** A run that passes either cap is killed, and so has no exit code of unmoor's. */
const CAPS = { timeout: 30_000, env: { NODE_OPTIONS: '--max-old-space-size=256' } };

test.for(EXCESSIVE)('a %s with %s is refused under a cap on memory and time', async ([reader, , make, refusal]) => {
  const { args, env } = READERS[reader];
  sandbox.write('input', make());
  const { exitCode, stderr } = await sandbox.unmoor(args, { ...CAPS, env: { ...CAPS.env, ...env } });
  expect({ exitCode, stderr }).toEqual({ exitCode: 2, stderr: expect.stringMatching(refusal) });
});
