import type { Resource } from '@unmoor/core';
import type { Details } from './kinds/record.js';

export const PRICE_BASIS = 'approximate list prices of us-central1, not read from Google';

const HOURS_A_MONTH = 730;
const DISK_GIB: Readonly<Record<string, number>> = { 'pd-standard': 0.04, 'pd-balanced': 0.1, 'pd-ssd': 0.17 };
const SNAPSHOT_GIB = 0.05;

/** The price of a project's first rule. Further ones cost less. */
export const forwardingRuleCost = (): number => 0.025 * HOURS_A_MONTH;

export function addressCost({ network, usedBy = [] }: Resource<Details>): number | undefined {
  return network === undefined && usedBy.length === 0 ? 0.01 * HOURS_A_MONTH : undefined;
}

export function diskCost({ id, sizeGiB = 0, details }: Resource<Details>): number | undefined {
  const price = DISK_GIB[details?.diskType ?? ''];
  return price && price * sizeGiB * (id.includes('/regions/') ? 2 : 1);
}

export const snapshotCost = ({ sizeGiB }: Resource<Details>): number | undefined => sizeGiB && sizeGiB * SNAPSHOT_GIB;
