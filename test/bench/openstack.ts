import { FaultProxy } from '../faults/proxy.js';
import { logInToOpenStack } from '../faults/openstack-login.js';
import { Lab } from '../support/lab.js';
import * as cloud from '../support/openstack/index.js';
import { OPENSTACK_CLI } from '../support/parts.js';
import { atMost, type Result, round } from './measure.js';

const BALANCERS = 50;

/** One deletion after another. It checks nothing, and waits only once, at the end. */
const SERIAL_SCRIPT = `set -e
  balancers() { "$0" loadbalancer list -f value -c id -c name | grep " kube_service_$1_" | cut -d' ' -f1; }
  "$0" floating ip list --long -f value -c ID -c Description | grep "from cluster $1$" | cut -d' ' -f1 |
    while read -r id; do "$0" floating ip delete "$id"; done
  for id in $(balancers "$1"); do "$0" loadbalancer delete --cascade "$id"; done
  while [ -n "$(balancers "$1")" ]; do sleep 1; done`;

async function measure(lab: Lab) {
  const project = await cloud.openProject(lab);
  const site = await cloud.createNetwork(project, 'shared', '10.0.0.0/22');
  async function leak(cluster: string, amount: number) {
    const ids = [];
    for (let index = 0; index < amount; index++) {
      ids.push(...(await cloud.leakService({ ...site, cluster }, `default/web-${index}`)).ids);
    }
    return ids.sort();
  }

  /** Runs a contender through a proxy that counts its calls, and checks that exactly `doomed` went. */
  async function time(doomed: string[], start: (options) => Promise<unknown>) {
    const proxy = new FaultProxy();
    const { env } = await logInToOpenStack(lab, project, proxy, { api_timeout: 120 });
    const { result, lost } = await cloud.watchLosses([project], async () => {
      const startedAt = performance.now();
      await start({ env, reject: true });
      return { seconds: round((performance.now() - startedAt) / 1000, 1), calls: proxy.calls.length };
    });
    await proxy.close();
    if (lost.join() !== doomed.join())
      throw new Error(`A contender removed ${lost.length} resources, not the cluster's ${doomed.length}.`);
    return result;
  }

  cloud.setDelay(lab, 0);
  await leak('small', 2);
  const plan = () => time([], (options) => lab.unmoor(['sweep', '--cluster', 'small'], options));
  const alone = await plan();
  const [first, second] = await Promise.all(['first', 'second'].map((cluster) => leak(cluster, BALANCERS)));
  const crowded = await plan();
  cloud.setDelay(lab, 1);
  const unmoor = await time(first, (options) => lab.unmoor(['sweep', '--cluster', 'first', '--yes'], options));
  const serial = await time(second, (options) =>
    lab.run('sh', ['-c', SERIAL_SCRIPT, OPENSTACK_CLI, 'second'], options),
  );
  return { unmoor, serial, alone, crowded };
}

export async function openstack(): Promise<Result> {
  const lab = new Lab();
  try {
    await lab.up(['openstack']);
    const { unmoor, serial, alone, crowded } = await measure(lab);
    const speedUp = serial.seconds / unmoor.seconds;
    return {
      title: `${BALANCERS} Octavia load balancers with floating IPs, in the lab`,
      table: {
        unmoor,
        'a serial script on the openstack command': serial,
        'a plan for 2 balancers, alone in the project': alone,
        [`the same beside ${2 * BALANCERS} others`]: crowded,
      },
      targets: [
        { target: 'faster than the script: at least 5 ×', figure: `${round(speedUp, 1)} ×`, met: speedUp >= 5 },
        atMost("calls that other clusters' balancers add to a plan", crowded.calls - alone.calls, 5),
      ],
    };
  } finally {
    await lab.down();
  }
}
