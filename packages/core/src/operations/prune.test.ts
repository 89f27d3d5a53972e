import { describe, expect, test } from 'vitest';
import { balancer, failing, itemOf, made, MINUTE, node, NOW, problemsOf, resource, scene } from '../../test/scene.js';
import { applyPrune, CloudError, prune, pruneReportSchema, UsageError } from '../index.js';

const HOUR = 60 * MINUTE;
/** A cluster in a network of its own, with one Service. */
const cluster = (name, fields = {}) => balancer(name, { cluster: name, network: `net-${name}`, ...fields });
const idsOf = (...names) => names.flatMap((name) => [`eni-${name}`, `lb-${name}`, `sg-${name}`]).sort();
const fatesOf = ({ clusters }) => Object.fromEntries(clusters.map((it) => [it.name, it.outcome ?? it.untouched]));

function fleet(resources, options) {
  const world = scene(resources, options);
  const { provider, clock, onEvent } = world;
  const sources = [{ region: provider.scope.region, connect: async () => provider }];
  const checked = (report) => {
    expect(pruneReportSchema.parse(report)).toEqual(report);
    expect(world.get('lb-neighbour')).toBeDefined();
    return report;
  };
  const operate = (consent) => (request, more) =>
    prune(sources, { match: ['ci-*'], ...request }, { clock, onEvent, consent, ...more }).then(checked);
  const apply = (plan) => applyPrune(sources, plan, { clock, onEvent, consent: true }).then(checked);
  return { ...world, sources, plan: operate(false), prune: operate(true), apply };
}

describe('which clusters go', () => {
  test('the dead ones that match; those that are or may be alive are listed and untouched', async () => {
    const { prune, left } = fleet([
      ...['ci-1', 'ci-2', 'ci-live', 'ci-paused', 'ci', 'CI-3', 'my-ci-4'].map((name) => cluster(name)),
      node('running', { cluster: 'ci-live', network: 'net-ci-live' }),
      node('stopped', { cluster: 'ci-paused', network: 'net-ci-paused', machine: { running: false } }),
    ]);
    const report = await prune();
    expect(left()).toEqual([...idsOf('ci-live', 'ci-paused', 'ci', 'CI-3', 'my-ci-4'), 'running', 'stopped'].sort());
    expect(report).toMatchObject({ outcome: 'clean', undecided: 2 });
    expect(fatesOf(report)).toEqual({
      ...{ 'ci-1': 'clean', 'ci-2': 'clean', 'ci-live': 'it is alive' },
      'ci-paused': expect.stringMatching(/may be alive.*stopped/),
    });
    expect(itemOf(report, 'lb-ci-2')).toMatchObject({ status: 'done', region: expect.any(String) });
  });

  test('of two clusters of one name, only the dead one', async () => {
    const { prune, left } = fleet([
      balancer('old', { cluster: 'ci-1', network: 'a' }),
      balancer('new', { cluster: 'ci-1', network: 'b' }),
      node('running', { cluster: 'ci-1', network: 'b' }),
      made('volume', 'either', { cluster: 'ci-1' }),
    ]);
    await prune({ data: 'force' });
    expect(left()).toEqual([...idsOf('new'), 'either', 'running'].sort());
  });

  test.for([{ except: ['*-KEEP'] }, { except: ['ci-{keep,other}'] }, { except: ['ci-[a-z]*'] }, { keep: ['ci-keep'] }])(
    'not one that %j names',
    async (request) => {
      const { prune, left } = fleet([cluster('ci-1'), cluster('ci-keep')]);
      expect(fatesOf(await prune(request))['ci-keep']).toContain('names it');
      expect(left()).toEqual(idsOf('ci-keep'));
    },
  );

  test('a cluster with one young resource stays whole, unless that is a backup', async () => {
    const young = (id, name, more) => made('volume', id, { cluster: name, createdAt: NOW - 5 * MINUTE, ...more });
    const backup = young('backup', 'ci-2', { evidence: [{ type: 'exempt' }] });
    const { prune, left } = fleet([cluster('ci-1'), young('new', 'ci-1'), cluster('ci-2'), backup]);
    expect(fatesOf(await prune())['ci-1']).toBe('its newest resource is 5m old, less than --older-than 1h');
    expect(left()).toEqual([...idsOf('ci-1'), 'backup', 'new'].sort());
    await prune({ olderThanMs: 0 });
    expect(left()).toEqual(['backup', 'new']);
  });

  test('a cluster whose age nothing shows is undecided', async () => {
    const { prune, left } = fleet([made('security-group', 'group', { cluster: 'ci-1', createdAt: undefined })]);
    expect(await prune()).toMatchObject({ undecided: 1, clusters: [{ untouched: expect.stringContaining('age') }] });
    expect(left()).toEqual(['group']);
    await prune({ olderThanMs: 0 });
    expect(left()).toEqual([]);
  });

  const there = { cluster: 'ci-1' };

  test.for([
    ['alive', [node('running', there)]],
    ['paused', [node('stopped', { ...there, machine: { running: false } })]],
    ['young', [made('security-group', 'new', { ...there, createdAt: NOW })]],
    ['not read in full', [], { onCall: failing({ action: 'list', kind: 'machine' }) }],
    ['not read at all', undefined],
  ])(
    'data stays if its name may be that of a cluster in another region, which is %s',
    async ([, resources, options]) => {
      const copy = fleet([made('volume', 'copy', there)]);
      const { provider } = fleet(resources ?? [], options);
      provider.scope.region = 'home';
      const connect = () => (resources ? Promise.resolve(provider) : Promise.reject(new CloudError('denied', 'no')));
      const request = { match: ['ci-*'], data: 'force' };
      const report = await prune([...copy.sources, { region: 'home', connect }], request, {
        clock: copy.clock,
        consent: true,
      });
      expect(itemOf(report, 'copy')).toMatchObject({
        undecided: true,
        reason: expect.stringContaining('alive in home'),
      });
      expect(copy.left()).toEqual(['copy']);
    },
  );

  test.for([
    [{ match: [] }, 'nothing is selected'],
    [{ match: [' '] }, 'must not be empty'],
    [{ except: [''] }, 'must not be empty'],
    ...['*', '**', '?*', '{*,a}', '*[a-z0-9]*'].map((pattern) => [{ match: [pattern] }, 'say how old']),
    ...['a,b', 'a b', 'ci-{a, b}', 'a|b', '^prod$', '!prod', 'prod-{1..3}', 'prod-[1'].map((it) => [
      { except: [it] },
      'no pattern',
    ]),
    ...['ci-{1,2}', 'ci-[12]'].map((it) => [{ keep: [it] }, 'would keep nothing']),
    [{ skip: ['machine'] }, 'a safety check needs'],
    [{ keep: ['web/ci-1/x', 'Service/ci-1'] }, 'would keep nothing'],
  ])('%j is refused', async ([request, message]) => {
    const { prune, left } = fleet([cluster('ci-1')]);
    await expect(prune(request)).rejects.toSatisfy((it) => it instanceof UsageError && it.message.includes(message));
    expect(left()).toEqual(idsOf('ci-1'));
  });

  test('a bare * needs an age, which may be months', async () => {
    const { plan } = fleet([cluster('ci-1')]);
    expect(fatesOf(await plan({ match: ['*'], olderThanMs: 90 * 24 * HOUR }))['ci-1']).toContain('--older-than 90d');
  });

  test('a pattern that matches nothing is pointed out', async () => {
    const { notes } = await fleet([cluster('ci-1')]).plan({ match: ['ci_*'] });
    expect(notes).toEqual([{ message: "--match 'ci_*' matches no cluster here", code: 'no-match' }]);
  });
});

describe('each sweep', () => {
  test('spares data, marks, the state and vetoes, and is then clean', async () => {
    const resources = [cluster('ci-1'), cluster('ci-2'), cluster('ci-3'), made('volume', 'data', { cluster: 'ci-1' })];
    const { prune, plan, left } = fleet([...resources, cluster('ci-4')]);
    const spared = { managed: new Set(['lb-ci-2']), veto: ({ id }) => id === 'lb-ci-3' };
    expect(await prune({ keep: ['lb-ci-1'] }, spared)).toMatchObject({ outcome: 'clean' });
    expect(left()).toEqual([...idsOf('ci-1', 'ci-2', 'ci-3'), 'data'].sort());
    expect(await plan({ keep: ['lb-ci-1'] }, spared)).toMatchObject({ outcome: 'clean' });
  });

  test('sees a holder that is far away, even behind a group that the whole account shares', async () => {
    const crowd = Array.from({ length: 30 }, (_, index) => resource('interface', `x-${index}`, { uses: ['company'] }));
    const { prune, get } = fleet([
      ...[cluster('ci-1', { uses: ['sg-ci-1', 'company'] }), resource('security-group', 'company'), ...crowd],
      resource('interface', 'stranger', { network: 'far', uses: ['sg-ci-1'] }),
    ]);
    expect(problemsOf(await prune())).toMatch(/^cluster ci-1: .*stranger holds it/);
    expect(['lb-ci-1', 'sg-ci-1', 'company'].map((id) => !!get(id))).toEqual([false, true, true]);
  });

  test('is not clean while something is undecided in its network', async () => {
    const nameless = made('security-group', 'nameless', { cluster: '', network: 'net-ci-1' });
    const report = await fleet([cluster('ci-1'), cluster('ci-2'), nameless]).prune();
    expect(fatesOf(report)).toEqual({ 'ci-1': 'incomplete', 'ci-2': 'clean' });
    expect(itemOf(report, 'nameless').command).toMatch(/^unmoor sweep .*--cluster ci-1 .*--adopt nameless$/);
  });

  test("takes what another dead cluster's sweep frees, within --max-deletions", async () => {
    const resources = () => [cluster('ci-1'), cluster('ci-2', { uses: ['sg-ci-1', 'sg-ci-2'] })];
    const [free, limited] = [fleet(resources()), fleet(resources())];
    expect([(await free.prune()).outcome, free.left()]).toEqual(['clean', []]);
    expect(problemsOf(await limited.prune({ maxDeletions: 3 }))).toContain('past --max-deletions 3');
    expect(limited.left()).toEqual(['sg-ci-1']);
  });

  test('leaves undecided what dead clusters keep only for each other', async () => {
    const group = (own, other) => made('security-group', `sg-${own}`, { cluster: own, uses: [`sg-${other}`] });
    const report = await fleet([group('ci-1', 'ci-2'), group('ci-2', 'ci-1')]).prune();
    expect(report.undecided).toBe(2);
    expect(itemOf(report, 'sg-ci-1').command).toMatch(/--cluster ci-1 .*--cluster-alias ci-2/);
  });

  test('fails by itself', async () => {
    const onCall = failing({ action: 'delete', id: 'lb-ci-2' });
    const { prune, left } = fleet([cluster('ci-1'), cluster('ci-2'), cluster('ci-3')], { onCall });
    const report = await prune();
    expect(fatesOf(report)).toEqual({ 'ci-1': 'clean', 'ci-2': 'incomplete', 'ci-3': 'clean' });
    expect([report.outcome, left()]).toEqual(['incomplete', idsOf('ci-2')]);
  });

  test('stops by itself if its cluster comes back', async () => {
    const { prune, left, after, provider } = fleet([cluster('ci-1'), cluster('ci-2')], { lingerMs: 30_000 });
    after(5000, () => provider.put(node('reborn', { cluster: 'ci-2', network: 'net-ci-2' })));
    expect(problemsOf(await prune())).toMatch(/cluster ci-2: .*is alive/);
    expect(left()).toEqual(['reborn', 'sg-ci-2']);
  });
});

describe('the whole run', () => {
  test('lists twice, and waits for all the clusters at once', async () => {
    const listings = [];
    const onCall = ({ action, kind }) => void (action === 'list' && kind === 'volume' && listings.push(kind));
    const clusters = Array.from({ length: 30 }, (_, index) => cluster(`ci-${index}`));
    const { prune, left, elapsed } = fleet(clusters, { onCall, lingerMs: 20_000 });
    await prune();
    expect([left(), listings.length]).toEqual([[], 2]);
    expect(elapsed()).toBeLessThan(25_000);
  });

  test('takes no cluster for dead after a failed read of what shows life', async () => {
    const { prune, left } = fleet([cluster('ci-1')], { onCall: failing({ action: 'list', kind: 'machine' }) });
    expect(await prune()).toMatchObject({ outcome: 'incomplete', clusters: [{ state: 'unknown' }] });
    expect(left()).toEqual(idsOf('ci-1'));
  });

  test('goes on without a region that cannot be entered', async () => {
    const { sources, clock, left } = fleet([cluster('ci-1')]);
    const closed = { region: 'closed', connect: () => Promise.reject(new CloudError('denied', 'not here')) };
    const report = await prune([closed, ...sources], { match: ['ci-*'] }, { clock, consent: true });
    expect([report.outcome, problemsOf(report), left()]).toEqual(['incomplete', 'closed: not here', []]);
  });

  test.for([
    [{ maxDeletions: 3 }, 'the plan has 4 deletions'],
    [{ strict: true }, '1 undecided'],
  ])('is refused by %j before any change', async ([request, message]) => {
    const ageless = made('security-group', 'group', { cluster: 'ci-3', createdAt: undefined });
    const { prune, changes } = fleet([cluster('ci-1'), cluster('ci-2'), ageless]);
    const report = await prune(request);
    expect([report.outcome, problemsOf(report), changes()]).toEqual(['refused', expect.stringContaining(message), []]);
  });

  test('a saved plan deletes no more than it shows, and heeds what has changed since', async () => {
    const { plan, apply, left, provider } = fleet([cluster('ci-1'), cluster('ci-2'), cluster('ci-3')]);
    const saved = await plan();
    for (const added of [...cluster('ci-4'), node('reborn', { cluster: 'ci-2', network: 'net-ci-2' })])
      provider.put(added);
    const report = await apply({ ...saved, items: saved.items.filter(({ id }) => id !== 'lb-ci-3') });
    expect(left()).toEqual([...idsOf('ci-2', 'ci-3', 'ci-4'), 'reborn'].sort());
    expect(problemsOf(report)).toMatch(/^cluster ci-4: it is not in the agreed plan/);
    expect(fatesOf(report)).toEqual({
      ...{ 'ci-1': 'clean', 'ci-2': 'it is alive', 'ci-3': 'clean' },
      'ci-4': expect.stringContaining('not in the agreed plan'),
    });
  });
});
