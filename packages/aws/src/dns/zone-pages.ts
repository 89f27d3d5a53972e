// Reads a hosted zone. The SDK has no paginator for this call, whose pages are marked by three fields.
import type { ResourceRecordSet } from '@aws-sdk/client-route-53';
import { sortBy, type Context } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { plainName } from './host-names.js';

interface Position {
  readonly StartRecordName?: string | undefined;
  readonly StartRecordType?: ResourceRecordSet['Type'];
  readonly StartRecordIdentifier?: string | undefined;
}

interface Page {
  readonly sets: readonly ResourceRecordSet[];
  /** Absent on the last page. */
  readonly next: Position | undefined;
}

export type ZoneReader = (from: Position) => Promise<Page>;

export function zoneReader({ route53 }: Aws, HostedZoneId: string | undefined, context: Context): ZoneReader {
  return async (from) => {
    const page = await route53.call('ListResourceRecordSets', { HostedZoneId, ...from }, context);
    const next = {
      StartRecordName: page.NextRecordName,
      StartRecordType: page.NextRecordType,
      StartRecordIdentifier: page.NextRecordIdentifier,
    };
    return { sets: page.ResourceRecordSets ?? [], next: page.IsTruncated ? next : undefined };
  };
}

export async function readZone(read: ZoneReader): Promise<ResourceRecordSet[]> {
  const sets: ResourceRecordSet[] = [];
  for (let from: Position | undefined = {}; from;) {
    const page: Page = await read(from);
    sets.push(...page.sets);
    from = page.next;
  }
  return sets;
}

/** The record sets at these names, and some others. It reads only the pages that such a name would be on. */
export async function readNames(read: ZoneReader, names: readonly string[]): Promise<ResourceRecordSet[]> {
  const sets: ResourceRecordSet[] = [];
  let next: Position | undefined = {};
  for (const name of sortBy(new Set(names), placeInZone)) {
    if (next && placeInZone(name) > placeInZone(next.StartRecordName)) next = { StartRecordName: name };
    // One name can have so many sets that they go on over the end of a page.
    while (next && placeInZone(next.StartRecordName) === placeInZone(name)) {
      const page: Page = await read(next);
      sets.push(...page.sets);
      ({ next } = page);
    }
  }
  return sets;
}

/** Route 53 sorts names by their labels from right to left, each with its dot. */
function placeInZone(name: string | undefined): string {
  return name === undefined ? '' : `${plainName(name).split('.').reverse().join('.')}.`;
}
