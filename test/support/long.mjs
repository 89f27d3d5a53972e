// The tests that `npm run test:all` adds to `npm test`. With them, CI would take too long on a slow machine.

export const RUNS_LONG_TESTS = Boolean(process.env.UNMOOR_TEST_ALL);

export const LONG_FILES = [
  'test/faults/{gcp,openstack,openstack-teardown,teardown}.test.ts',
  'test/e2e/terraform/{aws-examples,cluster-api,openstack}.test.ts',
  'test/e2e/logins/{aws,openstack,terraform}.test.ts',
];
