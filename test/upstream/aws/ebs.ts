import { createData, socketOf, startSidecars } from '../csi.js';
import type { Cluster } from './scenario.js';

/** With a region in its environment, the controller asks no instance metadata. */
export function createEbsData(cluster: Cluster, flags: string[]) {
  const { lab, start } = cluster;
  start('aws-ebs-csi-driver', [
    'controller',
    `--endpoint=${socketOf(lab)}`,
    `--kubeconfig=${lab.env.KUBECONFIG}`,
    ...flags,
  ]);
  startSidecars(cluster);
  return createData(cluster, 'ebs.csi.aws.com');
}
