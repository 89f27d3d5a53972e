import { renderHtml, renderMarkdown, renderText, scan } from '@unmoor/library';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { fleetAccount, planByTag, prunePlan } from '../../../../test/support/fleet-reports.js';
import { HOSTILE } from '../../../../test/support/memory-account.js';
import { summaryOf, toneOf } from './summary.js';

const FORMATS = Object.entries({ text: renderText, markdown: renderMarkdown, html: renderHtml });
const tableIn = (report, options) => `\n${renderText(report, options).split('\n\n')[1]}`;
const inOrder = (...parts) => new RegExp(parts.join('[^]*'));

const scanned = await scan({ provider: fleetAccount() });
const pruning = await prunePlan();

test('a scan opens with its dead clusters, the dearest first', () => {
  expect(tableIn(scanned)).toMatchInlineSnapshot(`
    "
    Cluster     State    Resources     Size  Since       Cost a month
    ci-b        dead             3  500 GiB  2020-03-01        $68.00
    ci-a        dead             3    5 GiB  2020-03-01        $18.50
    ci-stopped  unknown          2                             $18.00
    ci-live     alive            2                             $18.00
    (all dead)                   6  505 GiB                    $86.50
    A sweep keeps what holds data, unless it is given --data.
    Costs are estimates."
  `);
});

test('a terminal that is too narrow for the columns gets a sentence for each cluster', () => {
  const table = tableIn(scanned, { width: 40 });
  expect(table.split('\n').filter((line) => line.length > 40)).toEqual([]);
  expect(table.replace(/\s+/g, ' ')).toContain('ci-b: dead, 3 resources, 500 GiB, since 2020-03-01, $68.00 a month');
});

describe.each(FORMATS)('in %s', (_, render) => {
  test('the table comes first, then what is undecided, then the detail', () => {
    const table = ['ci-b', '68.00', 'ci-a', '18.50', 'ci-stopped', 'ci-live'];
    for (const report of [scanned, pruning]) {
      const shown = render(report);
      expect(shown).toMatch(inOrder(...table, '--assume-dead', 'Cluster ci-b in', 'Cluster ci-a in'));
      expect(shown.indexOf('68.00')).toBeLessThan(shown.indexOf('lb-'));
    }
  });

  test("a sweep by tag keeps two clusters' Services of one name apart", async () => {
    const parts = ['b', 'a'].flatMap((it) => [`Cluster ci-${it}`, 'Service shop/api', `lb-${it}`]);
    expect(render(await planByTag())).toMatch(inOrder('68.00', '18.50', ...parts));
  });

  test('an undecided item of a prune names its cluster', () => {
    const doubt = { id: 'sg-x', action: 'keep', reason: 'two facts disagree', undecided: true, owners: [] };
    const shown = render({ ...pruning, items: [...pruning.items, { ...pruning.items[0], ...doubt }] });
    expect(shown).toMatch(
      inOrder('1 undecided', 'Undecided', 'in cluster ci-a: two facts disagree', 'Cluster ci-b in'),
    );
  });
});

describe('a prune', () => {
  test('says what becomes of each cluster, and why one is untouched', () => {
    expect(renderText(pruning)).toContain('Prune of dead clusters named ci-*, older than 1h\n');
    expect(tableIn(pruning)).toMatchInlineSnapshot(`
      "
      Cluster     State    Result                  Size  Since       Cost a month
      ci-b        dead     3 to delete, 1 kept  500 GiB  2020-03-01        $68.00
      ci-a        dead     3 to delete, 1 kept    5 GiB  2020-03-01        $18.50
      ci-stopped  unknown  untouched                                       $18.00
        machine i-ci-stopped is stopped, so the cluster may only be paused
      ci-live     alive    untouched                                       $18.00
        machine i-ci-live: it is a running node
      Sizes and costs include what is kept.
      Costs are estimates."
    `);
  });

  test('tells namesakes apart by region and network, and loses no item', () => {
    const [first] = pruning.clusters;
    const [item] = pruning.items;
    const namesake = (region, network, id) => ({
      ...{ ...first, scope: { ...first.scope, region, network }, monthlyCost: undefined, since: undefined },
      resources: [{ id, kind: 'address', owners: [], data: false }],
    });
    const clusters = [
      namesake('west', 'net-1', 'one'),
      namesake('west', 'net-2', 'two'),
      namesake('east', 'net-3', 'x'),
    ];
    const items = [
      { id: 'one', region: 'west' },
      { id: 'part-of-one', region: 'west', blocks: ['net-1'] },
      { id: 'two', region: 'west' },
      { id: 'three', region: 'east' },
      { id: 'stray', cluster: undefined },
    ].map((fields) => ({ ...item, blocks: [], ...fields }));
    expect(tableIn({ ...pruning, clusters, items })).toMatchInlineSnapshot(`
      "
      Cluster       Region  Network  State  Result
      ci-a          west    net-1    dead   2 to delete
      ci-a          west    net-2    dead   1 to delete
      ci-a          east             dead   1 to delete
      (no cluster)                          1 to delete"
    `);
  });

  const [a, b, live, stopped] = pruning.clusters;
  const swept = (cluster, outcome = 'clean') => ({ ...cluster, outcome });
  const done = pruning.items.flatMap((item) => (item.action === 'delete' ? { ...item, status: 'done' } : []));
  const young = { ...b, outcome: undefined, untouched: 'its newest resource is 5m old' };
  const nameless = { ...a.resources[0], scope: a.scope };

  test.each([
    ['Clean: 6 deleted. 3 clusters (2 swept, 1 alive and untouched).', { clusters: [swept(a), swept(b), live] }],
    ['Done: 6 deleted. 3 clusters (2 swept, 1 undecided).', { clusters: [swept(a), swept(b), stopped] }],
    ['Nothing to delete. 1 cluster (1 dead and untouched).', { clusters: [young], items: [] }],
    ['Nothing to delete. No cluster is named ci-*.', { clusters: [], items: [] }],
    ['Done: 6 deleted. 1 cluster (1 swept).', { clusters: [swept(a)], undecided: 1 }],
    [
      "Done: 6 deleted. 1 cluster (1 swept). Undecided: 1 resource without a cluster's name.",
      { clusters: [swept(a)], unattributed: [nameless] },
    ],
    [
      'Incomplete: 6 deleted; 1 problem. 2 clusters (1 swept, 1 refused).',
      { outcome: 'incomplete', clusters: [swept(a), swept(b, 'refused')], problems: [{ message: 'too many' }] },
    ],
  ])('can end with: %s', (line, fields) => {
    const report = { ...pruning, command: 'apply', outcome: 'clean', items: done, ...fields };
    expect(summaryOf(report)).toBe(line);
    expect(toneOf(report) === 'clean').toBe(line.startsWith('Clean'));
  });

  test('that is refused shows no plan', () => {
    const refused = { ...pruning, outcome: 'refused', problems: [{ message: 'the plan has 6 deletions' }] };
    for (const [, render] of FORMATS) expect(render(refused)).not.toMatch(/ci-b|--assume-dead/);
  });

  test("keeps other people's text as text", () => {
    const naming = (name) => ({
      ...pruning,
      clusters: [
        { ...a, name },
        { ...stopped, name: `${name}2`, untouched: name },
      ],
      items: done.map((item) => ({ ...item, cluster: name, data: true, tags: { [name]: name } })),
    });
    const elements = (html) => html.match(/<(?!\/?code>)\/?\w+/g);
    const [plain, odd] = [naming('a'), naming(HOSTILE)];
    expect(renderText(odd, { verbose: true }).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(elements(marked.parse(renderMarkdown(odd)))).toEqual(elements(marked.parse(renderMarkdown(plain))));
    expect(elements(renderHtml(odd))).toEqual(elements(renderHtml(plain)));
  });
});
