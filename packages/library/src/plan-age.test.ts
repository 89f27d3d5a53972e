import { expect, test } from 'vitest';
import { memoryAccount } from '../../../test/support/memory-account.js';
import { apply, plan, renderHtml, renderMarkdown, renderText, VirtualClock } from './index.js';

const [MINUTE, DAY] = [60_000, 86_400_000];
const saved = await plan({ provider: memoryAccount(), cluster: 'prod' });

/** The notes that consent is shown, and those of the report. */
async function notesAfter(ageMs) {
  const clock = new VirtualClock();
  const old = { ...saved, createdAt: new Date(clock.now() - ageMs).toISOString() };
  let asked;
  const consent = ({ notes }) => Boolean((asked = notes));
  const { outcome, notes } = await apply(old, { provider: memoryAccount(), clock, consent });
  expect(outcome).toBe('clean');
  return [asked, notes];
}

test("apply says an old plan's age before it asks, and in its report", async () => {
  const notes = [{ message: expect.stringContaining('the plan was made 2 years ago') }];
  expect(await notesAfter(731 * DAY)).toEqual([notes, notes]);
  expect(await notesAfter(5 * MINUTE)).toEqual([[], []]);
});

test.each([
  [MINUTE, 'just now'],
  [90 * MINUTE, '90 minutes ago'],
  [1.5 * DAY, '36 hours ago'],
  [700 * DAY, '700 days ago'],
  [-DAY, 'in the future'],
])('%d ms after it was made, every form says "%s"', (ageMs, words) => {
  const report = { ...saved, createdAt: '2026-03-01T15:05:00+01:00' };
  for (const render of [renderText, renderMarkdown, renderHtml]) {
    const shown = render(report, { now: Date.parse(report.createdAt) + ageMs });
    expect(shown).toMatch(new RegExp(`Made ${words}.* \\(2026-03-01 14:05 UTC\\)`));
  }
});
