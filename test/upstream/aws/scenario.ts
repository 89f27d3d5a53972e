import { beforeAll, test } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { kubeApi, type Lab } from '../../support/index.js';
import { type Ending, ENDINGS, type Expected } from '../endings.js';
import { eraseObjects } from '../objects.js';
import { versionsOf } from '../pins.mjs';
import { controllersOf, describePrograms } from '../programs.js';
import { captureObjects, writeRecording } from '../recording.js';
import { endCluster, resetAccount } from './end-cluster.js';

export type Cluster = Awaited<ReturnType<typeof createCluster>>;

export interface Scenario {
  /** Also the name of its recording. */
  name: string;
  programs: string[];
  /** Runs once, for CRDs. */
  install?(lab: Lab): unknown;
  /** Runs before either cluster exists, for what they share, such as a zone. Its result is `cluster.shared`. */
  prepare?(site: cloud.Site): unknown;
  /** Starts the controllers, gives them work, and waits until it is done. Runs for `prod-2`, and then for `prod`. */
  create(cluster: Cluster): Promise<Expected | undefined>;
  /** More checks after the oracle's. A replay leaves them out. */
  check?(cluster: Cluster, ending: Ending, run): unknown;
}

/** One node in an otherwise empty cluster. The lab has one API server, so clusters take turns in it. */
export async function createCluster(lab: Lab, site: cloud.Site, shared = undefined) {
  const kube = kubeApi(lab);
  await eraseObjects(kube);
  const nodeGroup = await cloud.createNodeGroup(site);
  const node = await cloud.createInstance(site, [nodeGroup]);
  await cloud.joinNode(lab, site, node, { 'topology.kubernetes.io/zone': `${site.aws.region}a` });
  return { name: site.cluster, lab, site, kube, nodeGroup, node, shared, ...controllersOf(lab, site.cluster) };
}

/** An empty account with the network that `prod` shares with its neighbour. */
export async function createSite(lab: Lab) {
  await resetAccount(lab);
  const site = await cloud.createNetwork(cloud.awsAccount(lab), 'prod');
  const Tags = cloud.tagList({ [`kubernetes.io/cluster/${cloud.neighbourOf(site).cluster}`]: 'shared' });
  await site.aws.ec2.createTags({ Resources: site.subnets, Tags });
  return site;
}

/** Lets real controllers create for two clusters in one VPC, and ends one of them in each way. */
export function describeController(scenario: Scenario) {
  const { name, programs } = scenario;

  describePrograms(programs, ['aws', 'kube'], name, (lab) => {
    beforeAll(async () => void (await scenario.install?.(lab)));

    for (const ending of Object.keys(ENDINGS) as Ending[]) {
      test(ENDINGS[ending].title, async () => {
        const site = await createSite(lab);
        await cloud.createLookAlikes(site);
        const shared = await scenario.prepare?.(site);
        const neighbour = await createCluster(lab, cloud.neighbourOf(site), shared);
        await scenario.create(neighbour);
        await neighbour.kill();

        const cluster = await createCluster(lab, site, shared);
        const expected = (await scenario.create(cluster)) ?? {};
        const nodes = [cluster.node];
        if (ending !== 'alive') await cluster.kill();
        if (ending === 'killed' && process.env.UNMOOR_RECORD) {
          const changes = await lab.control('changes');
          writeRecording(`aws/${name}`, {
            versions: versionsOf(programs),
            nodes,
            expected,
            ...(await captureObjects(lab)),
            changes,
          });
        }

        const run = await endCluster(lab, ending, nodes, expected);
        await scenario.check?.(cluster, ending, run);
      });
    }
  });
}
