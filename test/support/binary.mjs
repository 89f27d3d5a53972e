// UNMOOR_TEST_BINARY runs end-to-end tests against release/unmoor, with no Node on the PATH.
// With `all`, every one that can. With `main`, as in CI, those below; the others keep to the npm package's command.

const { UNMOOR_TEST_BINARY: choice } = process.env;
if (choice && !['all', 'main'].includes(choice)) throw new Error('UNMOOR_TEST_BINARY must be all or main.');

/** Each cloud, a live cluster, the logins, the pages and the hook: between them they load all that is in the binary. */
const MAIN_FILES = [
  'test/e2e/aws/{sweep,teardown}.test.ts',
  'test/e2e/cli/{commands,completion,html}.test.ts',
  'test/e2e/gcp/sweep.test.ts',
  'test/e2e/logins/kubernetes.test.ts',
  'test/e2e/openstack/openstack.test.ts',
  'test/e2e/terraform/{destroy-goes-through,external,module}.test.ts',
];

export const BINARY_FILES = choice === 'main' ? MAIN_FILES : [];

/** These test the npm package, or watch Node load its files. */
export const NEED_NODE =
  choice === 'all' ? ['test/e2e/package/package.test.ts', 'test/e2e/cli/usage.test.ts', 'test/demo/*.test.ts'] : [];
