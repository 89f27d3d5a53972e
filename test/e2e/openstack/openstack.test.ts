import { beforeEach, describe } from 'vitest';
import { openStackConformanceTests } from '../../conformance/openstack.js';
import { describeLab } from '../../support/index.js';
import { setDelay } from '../../support/openstack/index.js';
import { clientTests } from './client.js';
import { dataTests } from './data.js';
import { faultTests } from './faults.js';
import { namedTests } from './named.js';
import { networkTests } from './network.js';
import { recordedTests } from './recorded.js';
import { sharedProjectTests } from './shared-project.js';
import { teardownTests } from './teardown.js';

// The five services take long to start, so all suites share one lab. Each test has a project of its own.
describeLab(['openstack', 'kube'], 'OpenStack', (lab) => {
  beforeEach(() => void setDelay(lab, 0));
  describe('the client', () => clientTests(lab));
  describe('balancers, addresses, groups and ports', () => networkTests(lab));
  describe('volumes and snapshots', () => dataTests(lab));
  describe('what scripts made', () => namedTests(lab));
  describe('clusters that share a project', () => sharedProjectTests(lab));
  describe('conformance', () => openStackConformanceTests(lab));
  describe('faults', () => faultTests(lab));
  describe('what real controllers wrote', () => recordedTests(lab));
  describe('a cluster from life to death', () => teardownTests(lab));
});
