import { expect, test } from 'vitest';
import { judge } from './oracle.js';

const before = {
  balancer: { tags: {} },
  listener: { partOf: 'balancer', tags: {} },
  nodeGroup: { tags: { team: 'a' } },
  rule: { partOf: 'nodeGroup', tags: {} },
};
const { balancer, listener, nodeGroup, rule } = before;
const created = ['balancer', 'listener', 'rule'];

test.each([
  ['a clean run', { nodeGroup }, [], {}],
  ['a load balancer that is named', { nodeGroup, balancer, listener }, ['balancer'], { left: ['balancer'] }],
  ["a rule that is left in another's group", { nodeGroup, rule }, [], { left: ['rule'], unreported: ['rule'] }],
  ["the loss of another's group", {}, ['nodeGroup'], { touched: ['nodeGroup'] }],
  ["new tags on another's group", { nodeGroup: { tags: {} } }, [], { touched: ['nodeGroup'] }],
])('the oracle sees %s', (_, after, named, seen) => {
  const report = { items: named.map((id) => ({ id })) };
  expect(judge({ created, before, after, report })).toEqual({ left: [], unreported: [], touched: [], ...seen });
});
