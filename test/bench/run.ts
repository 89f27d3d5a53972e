// npm run bench [-- NAME…]: measures the built command, each time beside its baseline. See docs/performance.md.
import { execFileSync } from 'node:child_process';
import { cpus, loadavg, totalmem } from 'node:os';
import { join } from 'node:path';
import { setup as build } from '../support/build.mjs';
import { chain } from './chain.js';
import { dns } from './dns.js';
import { gcpChain, gcpPlanning } from './gcp.js';
import { inputSizes } from './input-sizes.js';
import { lingering, lingeringInLab } from './lingering.js';
import { type Result, round } from './measure.js';
import { openstack } from './openstack.js';
import { planning } from './planning.js';
import { prune } from './prune.js';
import { rateLimits } from './rate-limits.js';
import { startUp } from './start-up.js';
import { teardown } from './teardown.js';

const show = (benchmark: () => Promise<Result>) => async () => {
  const { title, table, targets } = await benchmark();
  console.log(`\n${title} (load ${round(loadavg()[0])})`);
  console.table(table);
  for (const { target, figure, met } of targets)
    console.log(`${met ? 'met   ' : 'MISSED'}  ${figure.padEnd(8)}  ${target}`);
};

function state() {
  console.log('\nReading a Terraform state');
  execFileSync(process.execPath, [...process.execArgv, join(import.meta.dirname, 'state.ts')], { stdio: 'inherit' });
}

const BENCHMARKS = {
  'start-up': show(startUp),
  planning: show(planning),
  prune: show(prune),
  dns: show(dns),
  teardown: show(teardown),
  inputs: show(inputSizes),
  state,
  lingering: show(lingering),
  'lingering-lab': show(lingeringInLab),
  chain: show(chain),
  'rate-limits': show(rateLimits),
  openstack: show(openstack),
  'gcp-chain': show(gcpChain),
  'gcp-planning': show(gcpPlanning),
};

/** Within a stage, the lanes run side by side. Only benchmarks that mostly wait share one. */
const STAGES = [
  [
    [
      'start-up',
      'planning',
      'prune',
      'dns',
      'teardown',
      'inputs',
      'state',
      'openstack',
      'gcp-chain',
      'gcp-planning',
      'lingering-lab',
    ],
  ],
  [['lingering', 'chain'], ['rate-limits']],
];

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}"; choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(2);
}

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
build();
console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB`);
for (const lanes of STAGES) {
  await Promise.all(
    lanes.map(async (lane) => {
      for (const name of lane) if (asked.length === 0 || asked.includes(name)) await BENCHMARKS[name]();
    }),
  );
}
