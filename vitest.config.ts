import { defaultExclude, defineConfig } from 'vitest/config';
import { BINARY_FILES, NEED_NODE } from './test/support/binary.mjs';
import { LONG_FILES, RUNS_LONG_TESTS } from './test/support/long.mjs';
import { SlowFirst } from './test/support/sequencer.mjs';

/** The tests of real controllers and peers. Only `npm run test:upstream` runs them, in a network namespace. */
const UPSTREAM_FILES = 'test/upstream/*/**/*.test.ts';
const WITH_LAB = { globalSetup: 'test/support/build.mjs', testTimeout: 600_000, hookTimeout: 600_000 };

const usual = [
  { name: 'unit', include: ['packages/*/src/**/*.test.ts'] },
  {
    ...WITH_LAB,
    name: 'e2e',
    include: ['test/**/*.test.ts'],
    exclude: [
      ...defaultExclude,
      UPSTREAM_FILES,
      ...BINARY_FILES,
      ...NEED_NODE,
      ...(RUNS_LONG_TESTS ? [] : LONG_FILES),
      ...(process.env.UNMOOR_CHARTS ? [] : ['**/real-charts.test.ts']),
    ],
  },
  { ...WITH_LAB, name: 'binary', include: BINARY_FILES, env: { UNMOOR_TEST_BINARY: 'all' } },
];
const upstream = [{ ...WITH_LAB, name: 'upstream', include: [UPSTREAM_FILES], fileParallelism: false }];

export default defineConfig({
  test: {
    env: {
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
      AWS_EC2_METADATA_DISABLED: 'true',
      CHECKPOINT_DISABLE: '1',
      TURBO_TELEMETRY_DISABLED: '1',
    },
    testTimeout: 60_000,
    // An end-to-end file spends much of its time waiting on its lab, so three of them fit on two cores.
    maxWorkers: 3,
    sequence: { sequencer: SlowFirst },
    projects: (process.env.UNMOOR_TEST_UPSTREAM ? upstream : usual).map((test) => ({ extends: true, test })),
  },
});
