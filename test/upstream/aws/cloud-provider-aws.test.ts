import { expect } from 'vitest';
import * as cloud from '../../support/aws/index.js';
import { describeController } from './scenario.js';
import { serve, startCloudController } from './cloud-controller.js';

const PROGRAM = 'cloud-provider-aws';
const EXTRA_GROUPS = 'service.beta.kubernetes.io/aws-load-balancer-extra-security-groups';

describeController({
  name: PROGRAM,
  programs: [PROGRAM],
  async create(cluster) {
    startCloudController(cluster);
    const extra = await cloud.createGroup(cluster.site, `${cluster.name}-office`, cloud.owned(cluster.name));
    await serve(cluster, 'web', { [EXTRA_GROUPS]: extra });
    await serve(cluster, 'api', cloud.NLB);
    await serve(cluster, 'local', cloud.NLB, { externalTrafficPolicy: 'Local' });
  },
  check(_, ending, { report }) {
    const warnings = report.notes.filter(({ code }) => code === 'at-risk').map(({ message }) => message);
    expect(warnings).toEqual(ending === 'gone' ? [] : [expect.stringMatching(/prod-office.*Service default\/web/)]);
  },
});

describeController({
  name: `${PROGRAM}-nlb-groups`,
  programs: [PROGRAM],
  async create(cluster) {
    startCloudController(cluster, { NLBSecurityGroupMode: 'Managed' });
    await serve(cluster, 'api', cloud.NLB);
  },
});
