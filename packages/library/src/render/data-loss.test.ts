import { renderHtml, renderMarkdown, renderText, scan } from '@unmoor/library';
import { describe, expect, test } from 'vitest';
import { fleetAccount, planByTag, prunePlan } from '../../../../test/support/fleet-reports.js';
import { summaryOf } from './summary.js';

const FORMATS = Object.entries({ text: renderText, markdown: renderMarkdown, html: renderHtml });

const forced = await planByTag({ data: 'force', includeUnproven: true });
const withItems = (edit) => ({ ...forced, items: forced.items.map((item) => ({ ...item, ...edit(item) })) });
const volume = forced.items.find(({ id }) => id === 'vol-db');

describe.each(FORMATS)('in %s', (_, render) => {
  test('the data comes first, the largest first, with its size and the flags', () => {
    const lead = render(forced).split('68.00')[0];
    expect(lead).toMatch(/Data that will be lost: 2 items, 505 GiB[^]*default: --data force --include-unproven/);
    expect(lead).toMatch(
      /vol-db[^]*500 GiB, since 2020-03-01, for PersistentVolumeClaim shop\/db in cluster ci-b[^]*vol-cache/,
    );
    expect(lead).not.toContain('lb-');
    expect(render(forced)).toContain('data (500 GiB); made by');
  });

  test('a flag is named although no data goes', async () => {
    const shown = render(await prunePlan({ disableProtection: true }));
    expect(shown).toContain('Flags that allow more than the default: --disable-protection');
    expect(shown).not.toContain('be lost');
  });

  test('a scan, a refusal and a plain plan warn of nothing', async () => {
    const reports = [await scan({ provider: fleetAccount() }), { ...forced, outcome: 'refused' }, await planByTag()];
    for (const report of reports) expect(render(report)).not.toMatch(/be lost|Flags that/);
  });

  test('a plan whose items do not say whether they hold data admits it', () => {
    expect(render(withItems(() => ({ data: undefined })))).toContain('did not mark which items hold data');
    expect(render(forced)).not.toContain('did not mark');
  });
});

test('after a run, only what is gone counts', () => {
  const report = withItems(({ id }) => ({ status: id === 'vol-db' ? 'remains' : 'done' }));
  expect(renderText(report)).toContain('Data that was deleted: 1 item, 5 GiB\n');
});

test('a claim counts only if its volume is not listed, and an unknown size is not taken for zero', () => {
  const claim = (name) => ({
    ...{ id: `PersistentVolumeClaim/shop/${name}`, kind: 'PersistentVolumeClaim', uid: name },
    ...{ action: 'delete', reason: 'it is drained', data: true, owners: [], evidence: [] },
  });
  expect(summaryOf({ ...forced, items: [claim('db'), volume] })).toMatch(/lost: 1 item, 500 GiB\.$/);
  expect(summaryOf({ ...forced, items: [claim('other'), volume] })).toMatch(/lost: 2 items, at least 500 GiB\.$/);
});

test('thousands of volumes leave room in a comment for the problems', () => {
  const items = Array.from({ length: 2000 }, (_, index) => ({ ...volume, id: `vol-${index}` }));
  const markdown = renderMarkdown({ ...forced, items, problems: [{ message: 'a listing failed' }] });
  expect(markdown).toMatch(/2000 items, 1000000 GiB[^]*And 1900 more[^]*a listing failed/);
});
