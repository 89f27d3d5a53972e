import { BaseSequencer } from 'vitest/node';

/** The files that take minutes. Vitest would go by size, and leave one of them to run alone at the end. */
const SLOW =
  /test\/(faults\/|e2e\/(package|logins\/terraform|terraform\/(cluster-api|module|openstack|destroy|aws-examples|pipelines|saved-plans|gke)|openstack\/openstack|aws\/teardown))/;

export class SlowFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId }) => Number(!SLOW.test(moduleId));
    return (await super.sort(files)).toSorted((one, other) => rank(one) - rank(other));
  }
}
