import { expect, test } from 'vitest';
import { styleOf } from './style.js';

test.each([
  [{ isTTY: true }, {}, true],
  [{ isTTY: true }, { NO_COLOR: '1', FORCE_COLOR: '1' }, false],
  [{ isTTY: true }, { TERM: 'dumb' }, false],
  [{ isTTY: true }, { FORCE_COLOR: '0' }, false],
  [{}, { CI: 'true' }, false],
  [{}, { FORCE_COLOR: '1' }, true],
])('%j with %j has colour: %s', (stream, env, coloured) => {
  const { color, colors } = styleOf(stream, env);
  expect([color, colors.red('a') !== 'a']).toEqual([coloured, coloured]);
});
