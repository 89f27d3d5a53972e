import { expect, test } from 'vitest';
import { shownTags } from './shown-tags.js';

test.each([
  ['db-password', 'hunter2'],
  ['GITHUB_TOKEN', 'abc'],
  ['apiKey', 'abc'],
  ['database', 'postgres://admin:hunter2@db.example.test/shop'],
  ['database', `postgres://admin:${'a'.repeat(300)}@db.example.test/shop`],
  ['backup', 'https://example.test/dump?X-Amz-Signature=abc'],
  ['tls', '-----BEGIN RSA PRIVATE KEY----- abc'],
  ['session', 'eyJhbGciOiJub25lIn0.e30.'],
])('the value of %s=%s is hidden', (key, value) => {
  expect(shownTags({ [key]: value }).tags).toEqual({ [key]: '[hidden]' });
});

test('ordinary tags are shown as they are', () => {
  const tags = { 'kubernetes.io/cluster/prod': 'owned', wiki: 'https://example.test/a', owner: 'me@example.test' };
  expect(shownTags(tags)).toEqual({ tags });
  expect(shownTags({})).toEqual({});
});

test('a long tag is cut, and too many are counted', () => {
  const long = 'a'.repeat(100_000);
  const cut = `${'a'.repeat(256)}…`;
  expect(shownTags({ [long]: long }).tags).toEqual({ [cut]: cut });
  const { tags, moreTags } = shownTags(Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [`k${n}`, ''])));
  expect([Object.keys(tags).length, moreTags]).toEqual([64, 936]);
});
