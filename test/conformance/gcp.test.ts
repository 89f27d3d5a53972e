import { conformanceChecks } from '@unmoor/library';
import { test } from 'vitest';
import { gcpCloud } from '../../packages/gcp/src/descriptor.js';
import { logInToGoogle } from '../faults/gcp-login.js';
import * as cloud from '../support/gcp/index.js';
import { describeLab } from '../support/index.js';
import { proxyFor } from './gate.js';

describeLab(['gcp'], 'the conformance of Google Cloud', (lab) => {
  const checks = conformanceChecks(gcpCloud, async (gate) => {
    const google = cloud.googleCloud(lab);
    const { site, bystanders } = await google.setScene();
    const leaked = await google.create(
      cloud.externalService(site, 'default/web'),
      cloud.ingress(site, 'default/shop'),
      cloud.disk(site, 'default/db'),
    );
    const disk = leaked.at(-1);
    const { id: number } = await google.compute('GET', cloud.PROJECT);
    const proxy = proxyFor(gate);
    const { env } = await logInToGoogle(lab, proxy);
    return {
      options: { cluster: 'prod', data: 'force', gcp: { env: { ...lab.env, ...env } } },
      leaked,
      lookAlikes: bystanders,
      spellings: { [disk]: [`https://www.googleapis.com/compute/beta/${disk}`, disk.replace('unmoor-lab', number)] },
      list: () => proxy.settled().then(google.list),
    };
  });
  for (const { name, run } of checks) test(name, run);
});
