import { plan } from '@unmoor/library';
import { marked } from 'marked';
import { describe, expect, test } from 'vitest';
import { HOSTILE, memoryAccount } from '../../../../test/support/memory-account.js';
import { renderHtml } from './html/page.js';
import { renderMarkdown } from './markdown.js';
import { renderText } from './terminal.js';

const base = await plan({ provider: memoryAccount(), cluster: 'prod' });
const reportWith = (fields) => ({ ...base, outcome: 'clean', items: [], notes: [], ...fields });
const item = (id, fields = {}) => ({
  ...{ id, kind: 'volume', action: 'keep', reason: 'it holds data', owners: [], evidence: [] },
  ...fields,
});
const deleted = item('lb-1', { kind: 'load-balancer', action: 'delete', status: 'done', reason: 'it is ours' });
const undecided = (id, command, fields = {}) => item(id, { undecided: true, reason: 'no name', command, ...fields });
const holder = (id, what, heldBy = []) => ({ id, kind: what, what, owners: [], removable: false, heldBy });
const network = (...heldBy) => [holder('net-1', 'network', heldBy)];
const frozen = { code: 'frozen', message: 'the cluster is frozen' };

const text = (report, options = {}) => renderText(report, options);
const lastLine = (report) => text(report).trimEnd().split('\n').at(-1);
const FORMATS = { text, markdown: renderMarkdown, html: renderHtml };

describe('what is undecided', () => {
  const ADOPT = `unmoor sweep --provider memory --region local --account test --cluster prod --adopt vol-2 --adopt vol-3`;
  const owners = [{ kind: 'PersistentVolumeClaim', namespace: 'shop', name: 'db' }];
  const report = reportWith({
    items: [
      deleted,
      item('vol-1'),
      undecided('vol-0', undefined, { reason: 'two facts disagree', owners }),
      undecided('vol-2', ADOPT),
      undecided('vol-3', ADOPT),
    ],
  });

  test('stands apart, above the command that decides it', () => {
    expect(`\n${text(report)}`).toMatchInlineSnapshot(`
      "
      memory account test, region local
      Sweep of cluster prod

      Undecided
        unmoor cannot tell whether these may go, so it keeps them.
        keep     volume  vol-2
        keep     volume  vol-3
                 each: no name
        To decide them:
          unmoor sweep --provider memory --region local --account test --cluster prod --adopt vol-2 --adopt vol-3

        keep     volume  vol-0
                 for PersistentVolumeClaim shop/db: two facts disagree

      Not tied to one object
        deleted  load-balancer  lb-1
                 it is ours
        keep     volume         vol-1
                 it holds data

      Done: 1 deleted, 1 kept, 3 undecided.
      "
    `);
  });

  test('has its command on one line of a narrow terminal', () => {
    expect(text(report, { width: 40 }).split('\n')).toContain(`    ${ADOPT}`);
  });

  test.each(Object.entries(FORMATS))('is shown in %s, with a shared command once', (_, render) => {
    const shown = render(report);
    expect(shown.split(ADOPT)).toHaveLength(2);
    expect(shown).toContain('Done: 1 deleted, 1 kept, 3 undecided.');
    expect(shown.slice(shown.indexOf('Undecided'))).toMatch(/vol-2[^]*vol-3[^]*two facts disagree/);
  });

  test.each(Object.entries(FORMATS))('is shown in %s of a scan', (_, render) => {
    const scan = { command: 'scan', clusters: [], scopes: [], unattributed: [], items: [undecided('vol-2', ADOPT)] };
    expect(render(reportWith(scan))).toContain(ADOPT);
    expect(render(reportWith(scan))).toContain('0 clusters; 1 undecided.');
  });

  test('is not what a long Markdown report loses', () => {
    const many = Array.from({ length: 3000 }, (_, index) => item(`vol-kept-${index}`));
    const markdown = renderMarkdown(reportWith({ items: [...many, undecided('vol-2', ADOPT)] }));
    expect(markdown).toContain('too long for a comment');
    expect(markdown).toContain(ADOPT);
  });

  test("stays text when it holds other people's words", () => {
    const naming = (name) =>
      reportWith({
        context: name,
        items: [undecided(name, name, { reason: name, stamps: { name } })],
        changes: [{ action: 'pause', kind: 'Application', id: name, detail: name }],
        notes: [frozen, { code: 'no-match', message: name }],
      });
    const elements = (html) => html.match(/<(?!\/?code>)\/?\w+/g);
    const [plain, odd] = [naming('a'), naming(HOSTILE)];
    expect(text(odd, { kubeconfig: HOSTILE }).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cf}]/u);
    expect(elements(marked.parse(renderMarkdown(odd)))).toEqual(elements(marked.parse(renderMarkdown(plain))));
    expect(elements(renderHtml(odd))).toEqual(elements(renderHtml(plain)));
  });
});

const endpoint = holder('vpce-1', "GuardDuty's endpoint");
const planned = { outcome: 'planned', items: [{ ...deleted, status: undefined }] };

test.each([
  ['Clean: 1 deleted.', { items: [deleted] }],
  ['Nothing to delete: 1 undecided.', { items: [undecided('a')] }],
  ['Plan: 1 to delete, 1 undecided.', { ...planned, items: [...planned.items, undecided('a')] }],
  ['Incomplete: 1 undecided; 1 problem.', { outcome: 'incomplete', items: [undecided('a')], problems: [frozen] }],
  ['Stepped aside, so that the destroy can go on; 1 undecided.', { steppedAside: true, items: [undecided('a')] }],
  ['Clean: 1 deleted. Network net-1 is free.', { items: [deleted], holders: network() }],
  ['Plan: 1 to delete. Network net-1 will then be free.', { ...planned, holders: network() }],
  [
    "Clean: 1 deleted. Network net-1 is still held by GuardDuty's endpoint vpce-1.",
    { items: [deleted], holders: network(holder('subnet-1', 'subnet', [endpoint]), endpoint) },
  ],
  [
    'Clean: nothing to do. Network net-1 is not known to be free.',
    { holders: network(), notes: [{ code: 'unreadable', message: 'the subnet listing failed' }] },
  ],
  [
    'Clean: nothing to do. Nothing here has the tag env=ci,team=a.',
    { notes: [{ code: 'no-match', message: 'nothing here has the tag env=ci,team=a' }] },
  ],
  ['Clean: 1 deleted. The cluster stays frozen until you run unmoor thaw.', { items: [deleted], notes: [frozen] }],
  [
    'Incomplete: 1 problem. The cluster stays frozen until you run unmoor thaw.',
    { outcome: 'incomplete', problems: [{ message: 'interrupted by SIGINT' }], notes: [frozen] },
  ],
])('the last line can be: %s', (line, fields) => {
  expect(lastLine(reportWith(fields))).toBe(line);
});

describe('a cluster whose life is unknown', () => {
  const SWEEP = 'unmoor sweep --provider memory --region local --account test --cluster old --assume-dead';
  const balancer = { ...holder('lb-1', 'load balancer'), cluster: 'old', removable: true };
  const why = reportWith({ command: 'why', request: undefined, holders: network(balancer) });
  const cluster = { name: 'old', scope: base.scope, state: 'unknown', reason: 'its nodes are stopped', resources: [] };
  const scan = reportWith({
    command: 'scan',
    scopes: [],
    unattributed: [],
    clusters: [{ ...cluster, decidingCommand: SWEEP }],
  });

  test.each(Object.entries(FORMATS))("is swept only on the reader's word, in %s", (_, render) => {
    for (const report of [why, scan]) {
      expect(render(report)).toContain('Cluster old may still be alive. Only if you know that it is gone');
      expect(render(report)).toContain(SWEEP);
    }
  });

  test('gets no sweep after a failed read', () => {
    const shown = text({ ...why, outcome: 'incomplete', problems: [{ message: 'the machine listing failed' }] });
    expect(shown).toContain('of cluster old, which may be alive');
    expect(shown).not.toContain('unmoor sweep');
  });
});

describe('a teardown', () => {
  const request = { ...base.request, operation: 'teardown' };
  const THAW = 'unmoor thaw --provider memory --profile ci --region local --account test';

  test.each(Object.entries(FORMATS))('gives the command that thaws, in %s', (_, render) => {
    const report = reportWith({ request, login: { profile: 'ci' }, notes: [frozen] });
    expect(render({ ...report, context: 'lab' })).toContain(`${THAW} --context lab --yes`);
    expect(render({ ...report, context: 'eks:prod' })).toContain(`${THAW} --eks --cluster prod --yes`);
  });

  test('names the kubeconfig that it was given', () => {
    const report = reportWith({ request, context: 'lab', notes: [frozen] });
    expect(text(report, { kubeconfig: 'my config' })).toContain("--context lab --kubeconfig 'my config' --yes");
  });

  test.each(Object.entries(FORMATS))('plans its freeze, pauses and stamps in %s, also when incomplete', (_, render) => {
    const changes = [
      { action: 'create', kind: 'ValidatingAdmissionPolicy', id: 'ValidatingAdmissionPolicy/unmoor-freeze' },
      { action: 'pause', kind: 'Application', id: 'Application/argocd/shop' },
    ];
    const items = [item('vol-1', { stamps: { 'unmoor/reclaim': 'Delete' } })];
    const shown = render(reportWith({ outcome: 'incomplete', request, changes, items }));
    expect(shown).toMatch(/Other changes[^]*unmoor-freeze[^]*argocd\/shop[^]*vol-1[^]*unmoor\/reclaim=Delete/);
    expect(shown).toMatch(/Incomplete plan: .* First the cluster is frozen, 1 GitOps object paused, and what only/);
  });
});
