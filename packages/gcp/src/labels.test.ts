import { expect, test } from 'vitest';
import { labelsFor, tagsFrom } from './labels.js';

test('stamps are stored under these labels, and read back', () => {
  const stamps = {
    'unmoor/keep': 'true',
    'unmoor/cluster': 'Prod_1.example.com',
    'unmoor/reclaim': 'Retain',
    'unmoor/network': 'projects/example.com:host/global/networks/main',
  };
  const labels = {
    'unmoor-keep': 'true',
    'unmoor-cluster': '_50rod_5f1_2eexample_2ecom',
    'unmoor-reclaim': 'retain',
    'unmoor-network': 'main',
    'unmoor-network-project': 'example_2ecom_3ahost',
  };
  expect(labelsFor(stamps)).toEqual(labels);
  expect(tagsFrom({ ...labels, team: 'web' })).toEqual({ ...stamps, team: 'web' });
});

test('a name that no label can hold is refused, not cut', () => {
  expect(() => labelsFor({ 'unmoor/cluster': 'a'.repeat(64) })).toThrow('too long');
});
