import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { parse } from 'yaml';
import { googleCloud } from '../../support/gcp/index.js';
import { type Lab, ROOT } from '../../support/index.js';

const permissionsOf = (role: string) =>
  parse(readFileSync(join(ROOT, `examples/gcp-roles/${role}.yaml`), 'utf8')).includedPermissions;

/** The permission that a method of the API needs. */
const permissionFor = ({ action }) =>
  action.replace(/aggregatedList$|listInstances$/, 'list').replace(/wait$|listNetworkEndpoints$|getXpnHost$/, 'get');

/** Gives every test an empty project with the network of cluster `prod`, its neighbour `prod-2`, and look-alikes. */
export function useGoogleScene(lab: Lab) {
  const google = googleCloud(lab);
  const scene = {
    ...google,
    site: undefined,
    bystanders: [],

    /** Runs unmoor. `lost` never holds a bystander, and no call exceeds the example role or leaves the lab. */
    async run(args: string[], options = {}) {
      const earlier = (await google.calls()).length;
      const { result, lost } = await google.watchLosses(() => lab.unmoor(args, options));
      expect(lost.filter((id) => scene.bystanders.includes(id))).toEqual([]);
      const calls = (await google.calls()).slice(earlier);
      expect(calls.filter(({ service }) => service === 'outside')).toEqual([]);
      const report = args.includes('--json') && result.stdout ? JSON.parse(result.stdout) : undefined;
      const item = (id: string) => report.items.find((each) => each.id === id);
      const mutations = calls.filter(({ action }) => /\.(delete|setLabels)$/.test(action));
      return { ...result, report, item, lost, calls, mutations };
    },

    sweep: (...flags: string[]) => scene.run(['sweep', '--cluster', 'prod', '--json', '--timeout', '1m', ...flags]),

    /** The permissions that these calls need, and that the example role lacks. */
    beyondRole(role: string, calls) {
      const needed = calls.filter(({ action }) => /^(compute|container|file)\./.test(action)).map(permissionFor);
      return [...new Set(needed)].filter((permission) => !permissionsOf(role).includes(permission));
    },
  };
  beforeEach(async () => void Object.assign(scene, await google.setScene()));
  return scene;
}
