import assert from 'node:assert/strict';
import fc from 'fast-check';
import { blueprints, faults, listings, times } from './blueprint.js';
import { judge, reasonIn } from './judge.js';
import { Trial } from './trial.js';
import { whatMustStay } from './truth.js';

const deletionsIn = ({ items }) => items.filter(({ action }) => action === 'delete').map(({ id }) => id);

const REASONS_TO_STAY = [
  ...["it is another cluster's", 'no controller made it', 'it is a backup', 'it is imported', 'it is out of scope'],
  ...['it is marked', 'its object is marked', 'it is named by --keep', 'it is in state', 'it is retained'],
  ...['it holds data', 'its cluster is alive', 'its object exists', 'it is young', 'it lacks the tag'],
  ...['its object is hidden', 'something that stays needs it'],
];

/**
 * Each `holds` on a cloud and its generated `inputs`, and counts the cases that it meets. It `mustMeet` some of them even
 * in a short run. `share` is its part of a run's accounts.
 */
export const PROPERTIES = {
  'only what may go is deleted, all that is proven goes, and clean is true': {
    share: 0.45,
    mustMeet: ({ deletable }) => [
      ...['dead', 'live', 'tag', 'teardown', 'hook'].map((form) => `${form} run with deletions`),
      ...['clean', 'incomplete', 'refused'].map((outcome) => `outcome ${outcome}`),
      ...['deleted by unmoor', 'deleted by a controller', 'due and gone', 'deletions beside a namesake'],
      ...deletable.map((kind) => `deleted ${kind}`),
      ...REASONS_TO_STAY.map((reason) => `kept beside a deletion: ${reason}`),
    ],
    inputs: (cloud) => [blueprints(cloud)],
    async holds(cloud, count, blueprint) {
      const trial = new Trial(cloud, blueprint);
      await judge(trial, () => trial.carryOut(), count);
    },
  },

  'what happens between any two calls is heeded within 5 s, or 10 s for life and the freeze': {
    share: 0.15,
    mustMeet: () => ['heeded: a resource is marked'],
    inputs: (cloud) => [blueprints(cloud), times],
    async holds(cloud, count, blueprint, time) {
      const trial = new Trial(cloud, blueprint, { time });
      await judge(trial, () => trial.carryOut(), count);
    },
  },

  'reads that start to fail at any point cost nothing, and clean is still true': {
    share: 0.1,
    mustMeet: () => ['deletions despite a failed read'],
    inputs: (cloud) => [blueprints(cloud), faults(cloud, fc.nat(3))],
    async holds(cloud, count, blueprint, faults) {
      const trial = new Trial(cloud, blueprint, { faults });
      await judge(trial, () => trial.carryOut(), count);
      if (trial.weather.struck && trial.account.deletions.length > 0) count('deletions despite a failed read');
    },
  },

  'a failed read never enlarges a plan': {
    share: 0.12,
    mustMeet: () => ['plan shrunk by a failed read'],
    inputs: (cloud) => [blueprints(cloud), faults(cloud)],
    async holds(cloud, count, blueprint, faults) {
      const whole = await new Trial(cloud, blueprint).plan();
      const partial = await new Trial(cloud, blueprint, { faults }).plan();
      const extra = partial.items.find(({ action, id }) => action === 'delete' && !deletionsIn(whole).includes(id));
      assert(
        !extra,
        `${extra?.kind} ${extra?.id} goes (${extra?.reason}), and otherwise not (${extra && reasonIn(whole, extra)})`,
      );
      if (deletionsIn(partial).length < deletionsIn(whole).length) count('plan shrunk by a failed read');
    },
  },

  'listing order and page size change nothing': {
    share: 0.02,
    mustMeet: () => ['plan compared across listings'],
    inputs: (cloud) => [blueprints(cloud), listings],
    async holds(cloud, count, blueprint, listing) {
      const plan = await new Trial(cloud, blueprint).plan();
      assert.deepEqual(await new Trial(cloud, blueprint, listing).plan(), plan);
      if (deletionsIn(plan).length > 1) count('plan compared across listings');
    },
  },

  'apply never exceeds its plan, and heeds what has changed since': {
    share: 0.07,
    mustMeet: () => ['left out as unplanned', 'marked since the plan', 'deleted by unmoor'],
    inputs: (cloud) => [blueprints(cloud)],
    async holds(cloud, count, blueprint) {
      const earlier = new Trial(cloud, blueprint, { earlier: true });
      const plan = await earlier.plan();
      if (plan.outcome === 'refused') return;
      const trial = new Trial(cloud, blueprint, { changes: true });
      const agreed = { ...plan, request: { ...plan.request, keep: trial.request.keep } };
      const report = await judge(trial, () => trial.apply(agreed), count);
      for (const { resource, by } of trial.account.deletions) {
        const planned = resource.partOf !== undefined || deletionsIn(plan).includes(resource.id);
        assert(
          planned,
          `${by} deleted ${resource.kind} ${resource.id}, which the plan does not (${reasonIn(plan, resource)})`,
        );
      }
      if (report.items.some(({ cause }) => cause === 'unplanned')) count('left out as unplanned');
      if (report.items.some(({ id, cause }) => cause === 'marked' && deletionsIn(plan).includes(id)))
        count('marked since the plan');
    },
  },

  'a prune plans just what the sweeps of its clusters do, and after a failed read no more': {
    share: 0.05,
    mustMeet: () => ['several clusters pruned', 'pruned beside a cluster that stays'],
    inputs: (cloud) => [blueprints(cloud), fc.option(faults(cloud), { nil: undefined, freq: 2 })],
    async holds(cloud, count, { command, ...clusters }, faults) {
      const fresh = () => new Trial(cloud, { ...clusters, command: { ...command, form: 'dead' } }, { faults });
      const pruned = await fresh().planPrune();
      const swept = pruned.clusters.filter(({ outcome }) => outcome);
      const expected = new Set();
      for (const { name, scope, outcome } of swept) {
        const trial = fresh();
        Object.assign(trial.request, {
          cluster: name,
          network: scope.network,
          aliases: [],
          named: {},
          assumeDead: false,
        });
        const plan = await trial.plan();
        // A prune also reads the details of a cluster's neighbours, so it can meet a fault that a sweep does not.
        const agrees = outcome === plan.outcome || (faults && outcome === 'incomplete');
        assert(agrees, `the prune of ${name} is ${outcome}, and its sweep ${plan.outcome}`);
        for (const id of deletionsIn(plan)) expected.add(id);
      }
      const [extra] = deletionsIn(pruned).filter((id) => !expected.has(id));
      assert(!extra, `a prune deletes ${extra}, and no sweep does`);
      if (!faults) assert.equal(deletionsIn(pruned).length, expected.size, 'a prune deletes less than its sweeps');
      if (swept.length > 1) count('several clusters pruned');
      if (expected.size > 0 && swept.length < pruned.clusters.length) count('pruned beside a cluster that stays');
    },
  },

  'what a teardown found retained or marked outlasts a later sweep with --data force': {
    share: 0.04,
    mustMeet: () => ['outlasted a later sweep'],
    inputs: (cloud) => [blueprints(cloud)],
    async holds(cloud, count, { command, ...clusters }) {
      const trial = new Trial(cloud, { ...clusters, command: { ...command, form: 'teardown', mistaken: false } });
      const isFound = (object) => trial.target.objects.includes(object);
      const lasting = ['it is retained', 'its object is marked', 'it is imported'];
      const wanted = [...whatMustStay(trial)].filter(
        ([id, { reason }]) =>
          lasting.includes(reason) &&
          trial.account.get(id).objects.some(isFound) &&
          !trial.cluster.hides(trial.account.get(id).site?.namespace),
      );
      if ((await trial.carryOut()).outcome !== 'clean') return;
      trial.bury();
      const report = await trial.carryOut();
      for (const [id, { reason }] of wanted)
        assert(trial.account.has(id), `${id} is gone, although ${reason} (${reasonIn(report, { id })})`);
      if (report.outcome !== 'refused') count('outlasted a later sweep', wanted.length);
    },
  },
};
