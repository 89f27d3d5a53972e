import { expect, it } from 'vitest';
import { CLOUDS } from '../../../library/src/clouds/list.js';
import { parseAppliedPlan } from './applied-plan.js';

const VALUES = {
  'terraform_data.drain': { input: { flags: { cluster: 'prod' } } },
  'aws_eks_cluster.this': { id: 'prod', name: 'prod' },
  'aws_eks_cluster.other': { id: 'prod-2', name: 'prod-2' },
  'aws_vpc.this': { id: 'vpc-0a1b2c3d' },
};

/** A plan whose state has these addresses. Each has its actions, and after a colon the reason for them. */
function planOf(changes) {
  const resources = Object.keys(changes).map((address) => {
    const [type, name] = address.split('.');
    return { address, mode: 'managed', type, name, values: VALUES[address] };
  });
  const planned = resources.flatMap((resource) => {
    const [actions, reason] = changes[resource.address].split(':');
    return actions ? { ...resource, action_reason: reason, change: { actions: actions.split(',') } } : [];
  });
  const prior = { values: { root_module: { resources } } };
  return JSON.stringify({ format_version: '1.2', planned_values: {}, resource_changes: planned, prior_state: prior });
}

const read = (text) => parseAppliedPlan(text, 'the plan', 'prod', CLOUDS);
const HOOK = { 'terraform_data.drain': 'delete' };

it.each([
  { ...HOOK, 'aws_eks_cluster.this': 'delete', 'aws_vpc.this': 'delete' },
  { ...HOOK, 'aws_eks_cluster.this': 'delete', 'aws_vpc.this': '' },
  { ...HOOK, 'aws_vpc.this': 'delete' },
])('takes %j for a destroy of the cluster', (changes) => {
  expect(read(planOf(changes))).toEqual({ doubt: undefined, managedIds: expect.arrayContaining(['vpc-0a1b2c3d']) });
});

it.each([
  [{ 'terraform_data.drain': 'delete,create', 'aws_eks_cluster.this': 'no-op' }, 'creates or changes'],
  [{ ...HOOK, 'aws_eks_cluster.this': 'delete,create' }, 'creates or changes aws_eks_cluster.this'],
  [{ 'terraform_data.drain': 'delete:delete_because_count_index' }, 'takes the hook out'],
  [{ ...HOOK, 'aws_eks_cluster.this': 'forget' }, 'leaves aws_eks_cluster.this'],
  [{ ...HOOK, 'aws_eks_cluster.this': '', 'aws_eks_cluster.other': 'delete' }, 'leaves aws_eks_cluster.this'],
  [{ ...HOOK, 'aws_eks_cluster.other': 'delete', 'aws_vpc.this': '' }, 'leaves aws_vpc.this'],
])('doubts %j: it %s', (changes, doubt) => {
  expect(read(planOf(changes)).doubt).toContain(doubt);
});

it('names a plan that is cut short', () => {
  expect(() => read(planOf(HOOK).slice(0, 90))).toThrow(/the plan is truncated/);
});
