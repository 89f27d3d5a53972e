import { expect, test } from 'vitest';
import { chooseCloud } from './choose.js';

const BOTH = { AWS_PROFILE: 'a', OS_CLOUD: 'b' };

test.each([
  [{ provider: 'openstack' }, [], { AWS_PROFILE: 'a' }, 'openstack'],
  [{ eks: true }, [], BOTH, 'aws'],
  [{ osCloud: 'lab' }, [], BOTH, 'openstack'],
  [{}, ['vpc-0a1b2c3d'], BOTH, 'aws'],
  [{}, ['0a1b2c3d-0000-4000-8000-0a1b2c3d4e5f'], BOTH, 'openstack'],
  [{}, [], { OS_AUTH_URL: 'url', AWS_PROFILE: '' }, 'openstack'],
])('%j with the IDs %j and the variables %j is %s', (options, ids, variables, name) => {
  expect(chooseCloud(options, ids, variables).name).toBe(name);
});

test.each([
  [{}, BOTH, 'cannot tell which cloud'],
  [{}, {}, 'cannot tell which cloud'],
  [{}, { CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE: 'ca.pem' }, 'cannot tell which cloud'],
  [{ provider: 'azure' }, {}, 'unknown provider "azure"'],
  [{ provider: 'openstack', roleArn: 'arn' }, {}, '--role-arn does not apply to openstack'],
])('%j with the variables %j is an error, not a guess', (options, variables, message) => {
  expect(() => chooseCloud(options, [], variables)).toThrow(message);
});
