import { expect } from 'vitest';
import { useLiveScene } from '../e2e/aws/scene.js';
import * as cloud from '../support/aws/index.js';
import { describeLab } from '../support/index.js';
import { logInToAws } from './aws-login.js';
import * as faults from './faults.js';
import { idOf, teardownThrough } from './kube-login.js';
import { expectCleanThrough, testCommonFaults, trials } from './scenarios.js';
import { expectClean, expectIncomplete } from './trial.js';

describeLab(['aws', 'kube'], 'a teardown through faults of the API server and of AWS', (lab) => {
  const live = useLiveScene(lab);

  // No controller runs, so unmoor makes every change itself. Only the cluster knows whose the volumes are.
  const it = trials(lab, async (proxy) => {
    const { site, kube, standIns } = live;
    const [service, cache, ledger] = await Promise.all([
      standIns.service('shop'),
      standIns.claim('cache', { named: false }),
      standIns.claim('ledger', { named: false, reclaim: 'Retain' }),
    ]);
    const going = [...service.objects, cache.claim, cache.volume];
    const objects = () => Promise.all([...going, ledger.claim, ledger.volume].map(kube.get));
    return {
      ...(await logInToAws(lab, proxy)),
      args: await teardownThrough(lab, proxy),
      doomed: [...service.ids, cache.handle, ...going.map(idOf)],
      list: async () => [...(await cloud.listEverything(site.aws)), ...(await objects()).filter(Boolean).map(idOf)],
      ...{ service, cache },
    };
  });

  testCommonFaults(it);

  it('ends at its deadline when the API server hangs, and a second run finishes', async (trial) => {
    const hang = faults.on(faults.fromFirstChange(), faults.hangAfterEffect);
    expectIncomplete(await trial.run(hang, '--timeout', '13s'), /timed out/);
    expectClean(await trial.run());
  });

  it('heeds an object that vanishes, and a balancer that is tagged, after the listing', async (trial, scene) => {
    const { service, cache } = scene;
    const [object] = service.objects;
    const Tags = cloud.tagList({ 'unmoor/keep': 'yes' });
    const changes = faults.together(
      faults.beforeReading('/persistentvolumeclaims/cache', () => live.kube.erase(cache.claim)),
      // The first call that names the volume stamps it.
      faults.beforeReading(cache.handle, () => live.site.aws.elbv2.addTags({ ResourceArns: [service.arn], Tags })),
    );
    await expectCleanThrough(trial, changes, [idOf(object), ...service.ids]);
    expect((await live.kube.get(object)).metadata.deletionTimestamp).toBeUndefined();
  });
});
