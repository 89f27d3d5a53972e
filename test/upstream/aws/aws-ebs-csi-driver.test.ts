import { describeController } from './scenario.js';
import { installSnapshotKinds, SIDECARS } from '../csi.js';
import { createEbsData } from './ebs.js';

const PROGRAM = 'aws-ebs-csi-driver';
const common = { programs: [PROGRAM, ...SIDECARS], install: installSnapshotKinds };

describeController({
  ...common,
  name: PROGRAM,
  async create(cluster) {
    const { retained } = await createEbsData(cluster, [`--k8s-tag-cluster-id=${cluster.name}`]);
    // A cluster that is gone has taken its policies along.
    return { flags: ['--data', 'delete'], stays: retained, gone: { flags: ['--data', 'force'], stays: [] } };
  },
});

describeController({
  ...common,
  name: `${PROGRAM}-unnamed`,
  async create(cluster) {
    const { deleted, retained } = await createEbsData(cluster, []);
    const gone = { flags: ['--data', 'force'], stays: [...deleted, ...retained] };
    return { flags: ['--data', 'delete'], stays: retained, gone };
  },
});
