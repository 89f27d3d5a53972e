import { isDeepStrictEqual } from 'node:util';
import type { Change, ResourceRecordSet } from '@aws-sdk/client-route-53';
import { CloudError, groupBy, unique, type Context, type Kind } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { inBatches } from '../api/batch.js';
import { hasCode, unlessGone } from '../api/errors.js';
import { DNS_PREFIX, DNS_SUFFIX } from '../controllers/external-dns.js';
import { toChangedRecords, toDnsRecords, type DnsRecord, type RecordDetails } from '../dns/records.js';
import type { Affix } from '../dns/txt-names.js';
import { readNames, readZone, zoneReader } from '../dns/zone-pages.js';
import { BALANCERS, KIND } from './names.js';
import { among } from './reading.js';

type Zone = RecordDetails['zone'];

const ZONE_GONE = 'NoSuchHostedZone';
/** A call may have 32,000 characters of values, and a name with its two TXT records has some 300. */
const NAMES_PER_CHANGE = 100;

export function dnsRecords(aws: Aws): Kind<RecordDetails> {
  const { route53 } = aws;
  const change = inBatches<{ zone: Zone | undefined; changes: Change[] }>(NAMES_PER_CHANGE, (batch, context) => {
    const ChangeBatch = { Changes: batch.flatMap(({ changes }) => changes) };
    return route53.call('ChangeResourceRecordSets', { HostedZoneId: batch[0].zone?.Id, ChangeBatch }, context);
  });

  async function listZone(
    zone: Zone,
    affixes: readonly Affix[],
    known: ReadonlySet<string>,
    context: Context,
  ): Promise<DnsRecord[]> {
    const sets = (await unlessGone(readZone(zoneReader(aws, zone.Id, context)), ZONE_GONE)) ?? [];
    const records = toDnsRecords(zone, sets, aws.region, affixes);
    return [...records, ...toChangedRecords(zone, sets, records, known)];
  }

  /** Those of one zone's records that still exist. A large zone is read whole only if one of them has changed. */
  async function refreshZone(zone: Zone, records: readonly DnsRecord[], context: Context): Promise<DnsRecord[]> {
    const details = unique(records.flatMap((record) => record.details ?? []));
    if (records.every((record) => record.details?.around)) {
      const names = details.flatMap(({ around = [] }) => around.flatMap(({ Name }) => Name ?? []));
      const sets = (await unlessGone(readNames(zoneReader(aws, zone.Id, context), names), ZONE_GONE)) ?? [];
      const setsAt = groupBy(sets, ({ Name }) => Name);
      const states = new Map(details.map((it) => [it, stateOf(it, setsAt)]));
      if (![...states.values()].includes('changed'))
        return records.filter((it) => it.details && states.get(it.details) === 'same');
    }
    const affixes = new Map(details.flatMap((it) => it.affixes ?? []).map((affix) => [JSON.stringify(affix), affix]));
    return among(records, await listZone(zone, [...affixes.values()], new Set(records.map(({ id }) => id)), context));
  }

  async function refresh(records: readonly DnsRecord[], context: Context): Promise<DnsRecord[]> {
    const zones = new Map(records.flatMap(({ details }) => (details ? [[details.zone.Id, details.zone]] : [])));
    const inZone = groupBy(records, ({ id }) => id.slice(0, id.indexOf('_')));
    const reads = [...zones].map(([id = '', zone]) =>
      refreshZone(zone, inZone.get(id.replace('/hostedzone/', '')) ?? [], context),
    );
    return (await Promise.all(reads)).flat();
  }

  return {
    name: KIND.dnsRecord,
    label: 'DNS record',
    outsideNetworks: true,
    optional: true,
    blockedBy: BALANCERS,
    batchSize: { delete: NAMES_PER_CHANGE },
    async list(context, named = {}, known = new Set()) {
      // Only the service that made a linked zone can change it.
      const zones = await route53.list('ListHostedZones', {}, context, (page) =>
        page.HostedZones?.filter(({ LinkedService }) => !LinkedService),
      );
      const stated = (side: Affix['side'], selector: string): Affix[] =>
        (named[selector] ?? []).map((text) => ({ side, text: text.toLowerCase() }));
      const affixes = [...stated('prefix', DNS_PREFIX), ...stated('suffix', DNS_SUFFIX)];
      return (await Promise.all(zones.map((zone) => listZone(zone, affixes, known, context)))).flat();
    },
    refresh,
    async delete(record, context) {
      const { zone, sets = [] } = record.details ?? {};
      const changes = sets.map((ResourceRecordSet) => ({ Action: 'DELETE', ResourceRecordSet }) as const);
      try {
        await unlessGone(change(zone?.Id ?? '', { zone, changes }, context), ZONE_GONE);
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

/** What has become of a record and its parts, by the sets that are at their names now. */
function stateOf(
  { sets, around = [] }: RecordDetails,
  setsAt: ReadonlyMap<string | undefined, readonly ResourceRecordSet[]>,
): 'same' | 'gone' | 'changed' {
  const now = unique(around.map(({ Name }) => Name)).flatMap((name) => setsAt.get(name) ?? []);
  if (isDeepStrictEqual(now, around)) return 'same';
  const isOwn = ({ Name, Type, SetIdentifier }: ResourceRecordSet): boolean =>
    sets.some((own) => own.Name === Name && own.Type === Type && own.SetIdentifier === SetIdentifier);
  return now.some(isOwn) ? 'changed' : 'gone';
}
