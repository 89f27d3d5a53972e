// Generated projects. The other clouds' generator judges by names, which Google's resources do not carry.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run, VirtualClock } from '../../../packages/core/src/index.js';
import * as cloud from '../../support/gcp/records.js';
import { hex, uuid } from '../account.js';
import { Project } from './project.js';

const PROJECTS = Number(process.env.UNMOOR_PROJECTS ?? 300);

const WORKS = {
  service: (site, name) =>
    cloud.externalService(site, name, { uid: uuid(`${site.id} ${name}`), instances: [cloud.node(site).path] }),
  ingress: (site, name) => cloud.ingress(site, name),
  'old ingress': (site, name) => cloud.ingress(site, `${name}-${site.id}-${'long'.repeat(10)}`, 1),
  internal: (site, name) => cloud.internalService(site, name),
  group: (site, name) => [cloud.endpointGroup(site, name, `${name.replace('/', '-')}-${site.id}`)],
  disk: (site, name) => [cloud.disk(site, name, { uid: uuid(`${site.id} ${name}`) })],
};

const clusters = fc.record({
  name: fc.constantFrom('prod', 'prod', 'prod-2', 'pro', 'staging'),
  zone: fc.constantFrom('us-central1-a', 'europe-west1-b'),
  life: fc.constantFrom('dead', 'dead', 'running', 'scaled to zero'),
  hasFirewalls: fc.constantFrom(true, true, false),
  works: fc.uniqueArray(fc.constantFrom(...Object.keys(WORKS)), { minLength: 1, maxLength: 3 }),
});

const blueprints = fc.record({
  target: clusters,
  others: fc.array(clusters, { minLength: 1, maxLength: 2 }),
  id: fc.constantFrom('none', 'none', 'tag', 'uid', 'system'),
  kept: fc.option(fc.nat(20), { freq: 2 }),
  denied: fc.constantFrom(
    ...Array(24).fill(undefined),
    'firewalls',
    'instances',
    'clusters',
    'urlMaps',
    'disks',
    'targetPools',
  ),
  cutAfter: fc.option(fc.nat(8), { freq: 2 }),
});

function build({ target, others }) {
  const project = new Project();
  const sites = [{ ...target, name: 'prod' }, ...others].map(({ name, zone, life, hasFirewalls, works }, index) => {
    const ids = { id: hex(`id ${index}`, 8), uid: hex(`uid ${index}`, 16), system: uuid(`system ${index}`) };
    const site = cloud.siteOf(name, { zone, ...ids });
    const all = works.flatMap((work, order) => WORKS[work](site, `default/app${order}`));
    const made = all.filter(({ path }) => hasFirewalls || !path.includes('/firewalls/'));
    project.add([cloud.network(site), made, cloud.lookAlikes(site), life === 'running' ? [cloud.node(site)] : []]);
    if (life !== 'dead')
      project.clusters.push({ name, location: zone, id: site.id, networkConfig: { network: site.network } });
    return {
      ...site,
      life,
      made: [...new Set(cloud.idsOf(made))],
      isNamed: made.some(({ path }) => /firewalls|disks|Attach/.test(path)),
    };
  });
  return { project, sites };
}

test(
  'only what the named cluster left goes, a cut-off run resumes, and clean is true',
  { timeout: PROJECTS * 400 },
  async () => {
    const met = new Set();
    const holds = async (blueprint) => {
      const { project, sites } = build(blueprint);
      const [target, ...others] = sites;
      const keep = blueprint.kept === null ? [] : [target.made[blueprint.kept % target.made.length]];
      const named = blueprint.id === 'none' ? {} : { 'cluster-id': [target[blueprint.id]] };
      const before = [...project.records.keys()];
      const sweep = () =>
        run(
          { operation: 'sweep', cluster: 'prod', data: 'force', keep, named },
          { provider: project.provider(), consent: true, clock: new VirtualClock() },
        );

      Object.assign(project, { denied: blueprint.denied, deletionsLeft: blueprint.cutAfter ?? Infinity });
      const first = await sweep();
      project.deletionsLeft = Infinity;
      const report = first.outcome === 'incomplete' ? await sweep() : first;

      const lost = before.filter((id) => !project.records.has(id));
      const mayGo = target.life === 'dead' ? target.made.filter((id) => !keep.includes(id)) : [];
      // With nothing left that names the cluster, or that carries the given ID, a dead namesake is the only `prod`.
      const isFound = target.life !== 'dead' || blueprint.id === 'tag' || (target.isNamed && first === report);
      const lookAlike = isFound
        ? []
        : others.flatMap((it) => (it.name === 'prod' && it.life === 'dead' ? it.made : []));
      expect(lost.filter((id) => !mayGo.includes(id) && !lookAlike.includes(id))).toEqual([]);
      if (blueprint.denied) expect([report.outcome === 'clean', lost]).toEqual([false, []]);

      const left = mayGo.filter((id) => project.records.has(id));
      const isToldOf = (id) =>
        report.items.some((item) => item.id === id) || report.notes.some(({ code }) => code === 'namesake');
      if (report.outcome === 'clean') expect(left.filter((id) => !isToldOf(id))).toEqual([]);
      met.add(report.outcome);
      if (lost.length > 0 && others.some(({ name }) => name === 'prod')) met.add('deleted beside a namesake');
      if (first !== report && report.outcome === 'clean' && left.length === 0) met.add('resumed');
      if (report.undecided > 0) met.add('undecided');
    };
    await fc.assert(fc.asyncProperty(blueprints, holds), {
      numRuns: PROJECTS,
      seed: Number(process.env.UNMOOR_SEED ?? 1),
    });
    expect([...met].sort()).toEqual([
      'clean',
      'deleted beside a namesake',
      'incomplete',
      'refused',
      'resumed',
      'undecided',
    ]);
  },
);
