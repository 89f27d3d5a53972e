import type { HostedZone, ResourceRecordSet } from '@aws-sdk/client-route-53';
import { groupBy, sortBy, unique, type Resource } from '@unmoor/core';
import { HANDLE, KIND } from '../kinds/names.js';
import { present, required } from '../kinds/shapes.js';
import { balancerHost, plainName } from './host-names.js';
import { keyOf, readClaims, type Claim } from './registry.js';
import type { Affix } from './txt-names.js';

export interface RecordDetails {
  readonly zone: Pick<HostedZone, 'Id' | 'Name'>;
  /** The zone is read again with these, since the other records that showed an inferred one may be gone by then. */
  readonly affixes?: readonly Affix[];
  /** The DNS name of the balancer that it points at. */
  readonly target: string;
  /** The owner IDs of ExternalDNS that claim it. */
  readonly owners: readonly string[];
  /** The objects that they name. */
  readonly objects: readonly string[];
  /** The record with its parts, exactly as listed: a deletion has to repeat them. */
  readonly sets: readonly ResourceRecordSet[];
  /** Set in a zone of many pages: all that is at its name and at those of its claims. Only that is read again. */
  readonly around?: readonly ResourceRecordSet[];
}

export type DnsRecord = Resource<RecordDetails>;

/** Route 53's page. */
const LARGE_ZONE = 300;

/**
 * A zone's records that point at a balancer of the region. The AAAA record beside an A record, and the TXT records that
 * claim them, are its parts: they go in one atomic change, so that no run can end with the proof gone or left alone.
 */
export function toDnsRecords(
  zone: RecordDetails['zone'],
  sets: readonly ResourceRecordSet[],
  region: string,
  affixes: readonly Affix[] = [],
): DnsRecord[] {
  const claimsAt = groupBy(readClaims(sets, affixes), ({ host, txt }) => keyOf(host, txt));
  const setsAt = groupBy(
    sets.filter(({ Type }) => Type !== 'TXT' && Type !== 'NS' && Type !== 'SOA'),
    (set) => keyOf(plainName(set.Name), set),
  );
  const byName = sets.length > LARGE_ZONE ? groupBy(sets, ({ Name }) => Name) : undefined;
  return [...setsAt].flatMap(([key, neighbours]) => {
    const claims = claimsAt.get(key) ?? [];
    const pointers = sortBy(neighbours, ({ Type = '' }) => Type).flatMap((set) => {
      const target = balancerHost(targetOf(set), region);
      const own = claims.filter((claim) => covers(claim, set));
      return target === undefined ? [] : { set, target, own, owners: unique(own.map(({ owner }) => owner)).sort() };
    });
    const bundles = groupBy(pointers, ({ target, owners }) => JSON.stringify([target, owners]));
    return [...bundles.values()].flatMap((bundle) => {
      const records = bundle.map(({ set }) => set);
      const own = unique(bundle.flatMap((pointer) => pointer.own));
      const isSpent = (claim: Claim): boolean =>
        claim.txt.ResourceRecords?.length === 1 &&
        neighbours.every((set) => records.includes(set) || !covers(claim, set));
      const names = unique([...records, ...claims.map(({ txt }) => txt)].map(({ Name }) => Name));
      return toResources({
        ...(byName && { around: names.flatMap((name) => byName.get(name) ?? []) }),
        zone: { Id: zone.Id, Name: zone.Name },
        affixes: [...affixes.filter(({ owner }) => owner === undefined), ...own.map(({ affix }) => affix)],
        target: required(bundle[0]?.target),
        owners: bundle[0]?.owners ?? [],
        objects: unique(present(own.map(({ object }) => object))),
        sets: [...records, ...own.filter(isSpent).map(({ txt }) => txt)],
      });
    });
  });
}

/** The `known` ones among the sets that are none of `records` any more, since somebody has changed them. */
export function toChangedRecords(
  zone: RecordDetails['zone'],
  sets: readonly ResourceRecordSet[],
  records: readonly DnsRecord[],
  known: ReadonlySet<string>,
): DnsRecord[] {
  if (known.size === 0) return [];
  const listed = new Set(records.map(({ id }) => id));
  return sets.flatMap((set) => {
    const [id = '', ...handles] = idsOf(zone, set);
    return known.has(id) && !listed.has(id) ? { id, kind: KIND.dnsRecord, name: nameOf(set), tags: {}, handles } : [];
  });
}

function nameOf({ Name, Type, SetIdentifier }: ResourceRecordSet): string {
  return present([plainName(Name), Type, SetIdentifier]).join(' ');
}

function targetOf({ Type, AliasTarget, ResourceRecords }: ResourceRecordSet): string | undefined {
  return AliasTarget?.DNSName ?? (Type === 'CNAME' ? ResourceRecords?.[0]?.Value : undefined);
}

/** For a long time ExternalDNS filed an alias record under the type CNAME. */
function covers({ type }: Claim, { Type, AliasTarget }: ResourceRecordSet): boolean {
  return type === undefined || type === Type || (type === 'CNAME' && AliasTarget !== undefined);
}

function toResources(details: RecordDetails): DnsRecord[] {
  const { zone, target, owners, sets } = details;
  const names = sets.map((set) => ({ set, ids: idsOf(zone, set) }));
  // Core compares this before it deletes, so it holds all that the deletion rests on and all that it takes.
  const description = JSON.stringify({ target, owners, parts: names.map(({ ids }) => ids[0]) });
  return names.map(({ set, ids: [id, ...handles] }, index) => ({
    id: required(id),
    kind: KIND.dnsRecord,
    name: nameOf(set),
    description,
    tags: {},
    handles: index === 0 ? [...handles, ...owners.map(HANDLE.recordsOf)] : handles,
    ...(index === 0 ? { attachedTo: [target] } : { partOf: names[0]?.ids[0] }),
    details,
  }));
}

/** The IDs that Terraform may have given the record, by how its name was written there. The first is unmoor's. */
function idsOf(zone: RecordDetails['zone'], { Name, Type, SetIdentifier }: ResourceRecordSet): string[] {
  const name = plainName(Name);
  const relative = name.slice(0, Math.max(0, name.length - plainName(zone.Name).length - 1));
  const zoneId = required(zone.Id).replace('/hostedzone/', '');
  const rest = present([Type, SetIdentifier]).join('_');
  return unique([name, `${name}.`, relative].map((written) => `${zoneId}_${written}_${rest}`));
}
