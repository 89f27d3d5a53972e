import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as cloud from '../support/aws/index.js';
import { Lab } from '../support/lab.js';
import { networkBalancer, newCluster, times } from './aws/resources.js';
import { atMost, BASELINES, type Result, round, timeNode, timeSweep, UNMOOR } from './measure.js';

const CONTENDERS = { unmoor: 'unmoor', serial: 'serial rounds, 5 s pauses', waves: 'parallel waves, 10 s pauses' };
const BALANCERS = 40;
const DRAWS = 5;
/** The contenders of one draw mostly wait, so they overlap. Each has the processor to itself when it starts. */
const STAGGER_MS = 13_000;

/** Sets the scene for one contender, and gives the function that times it. */
type Arena = (contender: string, delayS: number) => Promise<() => Promise<{ seconds: number; calls: unknown[] }>>;

const onServer: Arena = async (contender, delayS) => {
  const [prod, neighbour] = ['prod', 'prod-2'].map(newCluster);
  const ours = times(BALANCERS, (index) => networkBalancer(prod, `web-${index}`, delayS * 1000));
  return () => timeSweep(contender, ours, networkBalancer(neighbour, 'web-0'), { latencyMs: 50 });
};

const inLab =
  (labs: Record<string, Lab>): Arena =>
  async (contender, delayS) => {
    const lab = labs[contender];
    await lab.reset();
    await lab.configure({ eni_linger_s: delayS });
    const site = await cloud.createNetwork(cloud.awsAccount(lab), 'prod');
    await cloud.leakStack({ ...site, cluster: 'prod-2' }, 'service.k8s.aws', 'default/web-0');
    const stacks = [];
    for (let index = 0; index < BALANCERS; index++)
      stacks.push(await cloud.leakStack(site, 'service.k8s.aws', `default/web-${index}`));
    const given = Object.entries({ balancer: 'arn', targetGroup: 'targetGroup', group: 'group' }).flatMap(
      ([type, key]) => stacks.map((stack) => ({ type, id: stack[key] })),
    );
    const args = contender === 'unmoor' ? [UNMOOR, 'sweep', '--cluster', 'prod', '--yes'] : [BASELINES, contender];
    return async () => {
      const run = () => lab.record(() => timeNode(args, { env: lab.env, input: JSON.stringify(given) }));
      const { result, lost } = await cloud.watchLosses(site.aws, run);
      if (
        lost.filter((id) => !id.startsWith('eni-')).join() !==
        given
          .map(({ id }) => id)
          .sort()
          .join()
      ) {
        throw new Error(`${contender} did not remove exactly the cluster's resources.`);
      }
      return { seconds: result.result.seconds, calls: result.calls };
    };
  };

async function race(where: string, arena: Arena): Promise<Result> {
  const draws = [];
  for (let draw = 0; draw < DRAWS; draw++) {
    const delayS = randomInt(100, 601) / 10;
    const starts = await Promise.all(Object.keys(CONTENDERS).map((contender) => arena(contender, delayS)));
    // unmoor starts last, when the others only wait.
    const runs = starts.map((start, index) => sleep((starts.length - 1 - index) * STAGGER_MS).then(start));
    const [unmoor, serial, waves] = await Promise.all(runs);
    draws.push({ delayS, unmoor, serial, waves });
  }
  const mean = (key: string) => draws.reduce((sum, draw) => sum + draw[key].seconds, 0) / DRAWS;
  const row = (draw) => ({
    'delay, s': draw.delayS,
    ...Object.fromEntries(Object.entries(CONTENDERS).map(([key, label]) => [label, round(draw[key].seconds, 1)])),
    "unmoor's calls": draw.unmoor.calls.length,
  });
  const excess = Math.max(...draws.map(({ delayS, unmoor }) => unmoor.seconds - delayS));
  return {
    title: `${BALANCERS} NLBs with target groups and security groups, whose interfaces linger; ${where}`,
    table: Object.fromEntries(draws.map((draw, index) => [`draw ${index + 1}`, row(draw)])),
    targets: [
      atMost('longer than the delay, in the worst draw', excess, 3, ' s'),
      atMost('on average, against serial rounds', mean('unmoor'), mean('serial'), ' s'),
      atMost('on average, against parallel waves', mean('unmoor'), mean('waves'), ' s'),
    ],
  };
}

export const lingering = () => race('50 ms a call', onServer);

export async function lingeringInLab() {
  const labs = Object.fromEntries(Object.keys(CONTENDERS).map((contender) => [contender, new Lab()]));
  try {
    for (const lab of Object.values(labs)) await lab.up(['aws']);
    return await race('in the lab', inLab(labs));
  } finally {
    await Promise.all(Object.values(labs).map((lab) => lab.down()));
  }
}
