import { expect, test } from 'vitest';
import { longTest, type Lab } from '../../support/index.js';
import * as cloud from '../../support/openstack/index.js';
import { unmoor } from './command.js';

const SWEEP = ['sweep', '--cluster', 'prod', '--data', 'force', '--yes'];

export function faultTests(lab: Lab) {
  /** One leak of each kind, beside a neighbour's look-alike. */
  async function leakEverything() {
    const site = await cloud.createNetwork(await cloud.createProject(lab), 'prod');
    const server = await cloud.createServer(site);
    const [web, group, volume] = await Promise.all([
      cloud.leakService(site, 'default/web'),
      cloud.leakGroup(site, 'default/web', [server]),
      cloud.leakVolume(site, 'default/db'),
      cloud.leakAddress({ ...site, cluster: 'prod_eu' }, 'default/web'),
    ]);
    return { project: site.project, web, ids: [...web.ids, group, volume].sort() };
  }

  test('ends clean through throttling, drops, expired tokens, and changes that answer 500', async () => {
    const { project, ids } = await leakEverything();
    const changed = new Set();
    let count = 0;
    const flaky = await cloud.behindGateway(lab, project, async ({ method, path, response }, pass) => {
      const turn = ++count % 10;
      if (count === 5) return [401];
      if (turn === 1) response.destroy();
      if ([1, 2, 4, 8].includes(turn)) return [429];
      const answer = await pass();
      if (method === 'GET' || changed.has(path)) return answer;
      changed.add(path);
      return [500];
    });
    const { exitCode, lost, all } = await unmoor(lab, flaky, SWEEP);
    expect(lost, all).toEqual(ids);
    expect(exitCode).toBe(0);
  });

  longTest('a balancer that falls back to ERROR after each deletion is reported with that state', async () => {
    const site = await cloud.createNetwork(await cloud.createProject(lab), 'prod');
    const { address } = await cloud.leakService(site, 'default/web');
    let failed = false;
    const broken = await cloud.behindGateway(lab, site.project, async ({ method, path }, pass) => {
      if (!path.includes('/loadbalancers')) return pass();
      failed ||= method === 'DELETE';
      if (method === 'DELETE') return [204];
      const [status, body] = await pass();
      return [status, failed ? body.replaceAll('"ACTIVE"', '"ERROR"') : body];
    });
    const { exitCode, lost, report, all } = await unmoor(lab, broken, [...SWEEP, '--timeout', '60s']);
    expect([exitCode, lost], all).toEqual([1, [address.id]]);
    expect(JSON.stringify(report.problems)).toMatch(/puts it back into ERROR; .*ask the cloud's operator/);
  });

  longTest('a denied deletion is reported once and the rest goes on; a failing service is never clean', async () => {
    const { project, web, ids } = await leakEverything();
    const blind = await cloud.behindGateway(lab, project, ({ path }, pass) =>
      path.includes('lbaas') ? [403] : pass(),
    );
    expect(await unmoor(lab, blind, SWEEP)).toMatchObject({ exitCode: 1, lost: [] });

    let denials = 0;
    const strict = await cloud.behindGateway(lab, project, ({ method, path }, pass) => {
      if (method !== 'DELETE' || !path.endsWith(web.address.id)) return pass();
      denials++;
      return [403, { NeutronError: { type: 'PolicyNotAuthorized', message: 'rule:delete_floatingip is disallowed' } }];
    });
    const { exitCode, lost, report, all } = await unmoor(lab, strict, SWEEP);
    expect(lost, all).toEqual(ids.filter((id) => id !== web.address.id));
    expect([exitCode, denials]).toEqual([1, 1]);
    expect(JSON.stringify(report.problems)).toContain('rule:delete_floatingip');
  });

  longTest('killed after each change in turn, a further run finishes', async () => {
    const { project, ids } = await leakEverything();
    let running;
    let changes = 0;
    const { env } = await cloud.behindGateway(lab, project, async ({ method }, pass) => {
      if (method === 'GET') return pass();
      if (++changes > 1) return [503];
      const [victim, answer] = [running, await pass()];
      victim.kill('SIGKILL');
      return answer;
    });
    const { result: kills, lost } = await cloud.watchLosses([project], async () => {
      for (let killed = 0; ; killed++, changes = 0) {
        running = lab.unmoor(SWEEP, { env });
        const { signal, exitCode, all } = await running;
        if (signal) continue;
        expect(exitCode, all).toBe(0);
        return killed;
      }
    });
    expect(lost).toEqual(ids);
    expect(kills).toBe(5);
  });
}
