import type { ResourceRecordSet } from '@aws-sdk/client-route-53';
import { CloudError, type Context, type Kind } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { hasCode, unlessGone } from '../api/errors.js';
import type { Input } from '../api/services.js';
import { DNS_PREFIX, DNS_SUFFIX } from '../controllers/external-dns.js';
import { toChangedRecords, toDnsRecords, type DnsRecord, type RecordDetails } from '../dns/records.js';
import type { Affix } from '../dns/txt-names.js';
import { BALANCERS, KIND } from './names.js';
import { among } from './reading.js';

const ZONE_GONE = 'NoSuchHostedZone';

export function dnsRecords(aws: Aws): Kind<RecordDetails> {
  const { route53 } = aws;

  async function readZones(
    zones: readonly RecordDetails['zone'][],
    affixes: readonly Affix[],
    known: ReadonlySet<string>,
    context: Context,
  ): Promise<DnsRecord[]> {
    const read = zones.map(async (zone) => {
      const sets = (await unlessGone(readRecordSets(aws, zone.Id, context), ZONE_GONE)) ?? [];
      const records = toDnsRecords(zone, sets, aws.region, affixes);
      return [...records, ...toChangedRecords(zone, sets, records, known)];
    });
    return (await Promise.all(read)).flat();
  }

  async function refresh(records: readonly DnsRecord[], context: Context): Promise<DnsRecord[]> {
    const zones = new Map(records.flatMap(({ details }) => (details ? [[details.zone.Id, details.zone]] : [])));
    const given = records.flatMap(({ details }) => details?.affixes ?? []);
    const affixes = new Map(given.map((affix) => [JSON.stringify(affix), affix]));
    const known = new Set(records.map(({ id }) => id));
    return among(records, await readZones([...zones.values()], [...affixes.values()], known, context));
  }

  return {
    name: KIND.dnsRecord,
    label: 'DNS record',
    outsideNetworks: true,
    optional: true,
    blockedBy: BALANCERS,
    async list(context, named = {}, known = new Set()) {
      // Only the service that made a linked zone can change it.
      const zones = await route53.list('ListHostedZones', {}, context, (page) =>
        page.HostedZones?.filter(({ LinkedService }) => !LinkedService),
      );
      const stated = (side: Affix['side'], selector: string): Affix[] =>
        (named[selector] ?? []).map((text) => ({ side, text: text.toLowerCase() }));
      return readZones(zones, [...stated('prefix', DNS_PREFIX), ...stated('suffix', DNS_SUFFIX)], known, context);
    },
    refresh,
    async delete(record, context) {
      const { zone, sets = [] } = record.details ?? {};
      const Changes = sets.map((ResourceRecordSet) => ({ Action: 'DELETE', ResourceRecordSet }) as const);
      try {
        const request = { HostedZoneId: zone?.Id, ChangeBatch: { Changes } };
        await unlessGone(route53.call('ChangeResourceRecordSets', request, context), ZONE_GONE);
      } catch (error) {
        // Route 53 has one code for a record that is gone and for one that has changed.
        if (!hasCode(error, 'InvalidChangeBatch', 'InvalidInput')) throw error;
        if ((await refresh([record], context)).length > 0) {
          throw new CloudError('held', `it has changed since it was read; run again (${error.message})`, {
            cause: error,
          });
        }
      }
      return 'gone';
    },
  };
}

/** The SDK has no paginator for this call, whose pages are marked by three fields. */
async function readRecordSets(
  { route53 }: Aws,
  HostedZoneId: string | undefined,
  context: Context,
): Promise<ResourceRecordSet[]> {
  const sets: ResourceRecordSet[] = [];
  let request: Input<'route53', 'ListResourceRecordSets'> = { HostedZoneId };
  for (;;) {
    const page = await route53.call('ListResourceRecordSets', request, context);
    sets.push(...(page.ResourceRecordSets ?? []));
    if (!page.IsTruncated) return sets;
    request = {
      HostedZoneId,
      StartRecordName: page.NextRecordName,
      StartRecordType: page.NextRecordType,
      StartRecordIdentifier: page.NextRecordIdentifier,
    };
  }
}
