import * as cloud from '../support/gcp/index.js';
import { Lab } from '../support/lab.js';
import { atMost, type Result, round } from './measure.js';

const SERVICES = 40;
const OPERATION_S = 5;
const PAGE = 500;

async function inLab(measure: (lab: Lab, google: ReturnType<typeof cloud.googleCloud>) => Promise<Result>) {
  const lab = new Lab();
  try {
    await lab.up(['gcp']);
    return await measure(lab, cloud.googleCloud(lab));
  } finally {
    await lab.down();
  }
}

/** Times `work`, and checks that exactly `doomed` went. */
async function time(google, doomed: string[], work: () => Promise<unknown>) {
  const earlier = (await google.calls()).length;
  const { result: seconds, lost } = await google.watchLosses(async () => {
    const startedAt = performance.now();
    await work();
    return round((performance.now() - startedAt) / 1000, 1);
  });
  if (lost.join() !== doomed.toSorted().join())
    throw new Error("A contender did not remove exactly the cluster's resources.");
  return { seconds, calls: (await google.calls()).length - earlier };
}

export const gcpChain = () =>
  inLab(async (lab, google) => {
    const { site } = await google.setScene();
    const ours = await google.create(
      ...Array.from({ length: SERVICES }, (_, index) => cloud.externalService(site, `default/web-${index}`)),
    );
    const [firewall, check, , pool, rule] = await google.create(
      cloud.externalService(cloud.siteOf('other'), 'default/web'),
    );
    await google.configure({ operation_s: OPERATION_S });
    const links = [rule, pool, check, firewall];
    const chain = await time(google, links, async () => {
      for (const id of links)
        await google.compute('POST', `${(await google.compute('DELETE', id)).selfLink.split('/v1/')[1]}/wait`);
    });
    const unmoor = await time(google, ours, () =>
      lab.unmoor(['sweep', '--cluster', 'prod', '--yes'], { reject: true }),
    );
    return {
      title: `${SERVICES} Services on Google Cloud, with operations of ${OPERATION_S} s, in the lab`,
      table: { unmoor, 'the longest chain alone': chain },
      targets: [atMost('against the longest chain', unmoor.seconds / chain.seconds, 1.2, ' ×')],
    };
  });

export const gcpPlanning = () =>
  inLab(async (lab, google) => {
    const { site } = await google.setScene();
    await google.create(cloud.externalService(site, 'default/web'));
    const plan = () => time(google, [], () => lab.unmoor(['sweep', '--cluster', 'prod'], { reject: true }));
    const alone = await plan();
    for (let cluster = 0; cluster < 100; cluster++) {
      const other = cloud.siteOf(`other-${cluster}`);
      // Without their forwarding rules, for each of which the lab would search all addresses.
      const services = Array.from({ length: 49 }, (_, index) => cloud.externalService(other, `default/web-${index}`));
      await google.create(...services.map((records, index) => records.slice(index === 0 ? 0 : 2, -1)));
    }
    const crowded = await plan();
    return {
      title: 'A plan on Google Cloud, in the lab',
      table: { 'in a small project': alone, 'among 10,000 more resources': crowded },
      targets: [atMost('calls that those add', crowded.calls - alone.calls, 10_000 / PAGE + 2)],
    };
  });
