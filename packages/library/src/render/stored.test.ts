import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../../../test/support/parts.js';
import { renderHtml } from './html/page.js';
import { renderMarkdown } from './markdown.js';
import { renderText } from './terminal.js';

const read = (name) => JSON.parse(readFileSync(join(ROOT, 'test/stored/v1/aws', `${name}.json`), 'utf8'));

test.each([
  ['plan', read('ids').balancer],
  ['apply', read('ids').balancer],
  ['scan', read('ids').balancer],
  ['why', read('ids').balancer],
  ['teardown', 'unmoor/reclaim=Delete'],
])('the %s of version 1 is shown in every format', (name, expected) => {
  const report = read(name);
  for (const shown of [renderText(report), renderMarkdown(report), renderHtml(report)]) {
    expect(shown).toContain(expected);
    expect(shown).not.toContain('undefined');
  }
});
