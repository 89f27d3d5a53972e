import * as cloud from '../support/aws/index.js';
import { buildBinary } from '../support/build.mjs';
import { Lab } from '../support/lab.js';
import { BINARY, missingParts } from '../support/parts.js';
import { networkBalancer, newCluster, times } from './aws/resources.js';
import { withAws } from './aws/server.js';
import { atMost, median, type Result, round, UNMOOR } from './measure.js';

const RUNS = 11;
const SERVICES = 3;

export async function startUp(): Promise<Result> {
  if (missingParts(['aws']).length > 0) throw new Error('This benchmark needs the lab: run test/lab/lab install.');
  buildBinary();
  const lab = new Lab();
  try {
    await lab.up(['aws']);
    const site = await cloud.createNetwork(cloud.awsAccount(lab), 'prod');
    for (let index = 0; index < SERVICES; index++)
      await cloud.leakStack(site, 'service.k8s.aws', `default/web-${index}`);
    const prod = newCluster('prod');
    const items = times(SERVICES, (index) => networkBalancer(prod, `web-${index}`));
    return await withAws(items, {}, ({ env }) => compare(lab, env));
  } finally {
    await lab.down();
  }
}

async function compare(lab: Lab, quickServer: object): Promise<Result> {
  const input = JSON.stringify({ cluster: 'prod' });
  const programs = {
    'node -e ""': { args: ['-e', ''], prints: '' },
    'unmoor --help': { args: [UNMOOR, '--help'], prints: 'sweep' },
    'unmoor --help, the binary': { program: BINARY, args: ['--help'], prints: 'sweep' },
    'unmoor external, in the lab': { args: [UNMOOR, 'external'], input, prints: 'planned' },
    'unmoor external, in the lab, the binary': { program: BINARY, args: ['external'], input, prints: 'planned' },
    "unmoor external, on the benchmarks' server": {
      args: [UNMOOR, 'external'],
      input,
      prints: 'planned',
      env: quickServer,
    },
  };
  const samples = new Map(Object.keys(programs).map((name) => [name, []]));
  // In turns, so that a busy moment of the machine hits all alike.
  for (let run = 0; run < RUNS; run++) {
    for (const [name, { program = process.execPath, args, prints, ...options }] of Object.entries(programs)) {
      const { stdout, durationMs } = await lab.run(program, args, { ...options, reject: true });
      if (!stdout.includes(prints)) throw new Error(`${name} printed ${stdout}`);
      samples.get(name).push(durationMs);
    }
  }
  const medians = [...samples.values()].map(median);
  const [bare, help, binaryHelp, external] = medians;
  const rows = medians.map((ms) => ({ 'median ms': Math.round(ms), '× bare Node': round(ms / bare, 1) }));
  return {
    title: `Start-up, and a plan for ${SERVICES} NLBs; ${RUNS} runs each`,
    table: Object.fromEntries(Object.keys(programs).map((name, index) => [name, rows[index]])),
    targets: [
      atMost('--help', help / bare, 2, ' ×'),
      atMost('--help, the binary', binaryHelp / bare, 2, ' ×'),
      atMost('external, in the lab', external / bare, 15, ' ×'),
    ],
  };
}
