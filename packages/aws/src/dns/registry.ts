import type { ResourceRecordSet } from '@aws-sdk/client-route-53';
import { firstOf, groupBy } from '@unmoor/core';
import { inferAffixes } from './affixes.js';
import { plainName } from './host-names.js';
import { NO_AFFIX, subjectOf, TYPE_TEMPLATE, type Affix, type Subject } from './txt-names.js';

/** What one of ExternalDNS's TXT records says of the records at another name. */
export interface Claim extends Subject {
  readonly txt: ResourceRecordSet;
  readonly affix: Affix;
  readonly owner: string;
  /** `service/web/shop` */
  readonly object: string | undefined;
}

/**
 * Reads a zone's ownership records. Each claims only the host from which ExternalDNS derives its name: under a stated
 * affix or, if none is given, under no affix or an evident one.
 */
export function readClaims(sets: readonly ResourceRecordSet[], given: readonly Affix[]): Claim[] {
  const entries = sets.flatMap((txt) => {
    const labels = labelsOf(txt);
    const owner = labels?.get('external-dns/owner');
    return owner ? { txt, name: plainName(txt.Name), owner, object: labels?.get('external-dns/resource') } : [];
  });
  // `txt-www` is also how a TXT record at `www` is claimed.
  const key = (host: string, type: string | undefined): string => (type === 'TXT' ? `${host} TXT` : host);
  const hosts = new Set(sets.filter((set) => !labelsOf(set)).map(({ Name, Type }) => key(plainName(Name), Type)));
  const existing = (name: string, affix: Affix): Subject | undefined => {
    const subject = subjectOf(name, affix);
    if (!subject || !hosts.has(key(subject.host, subject.type))) return undefined;
    // `a-team` is also the older name of the TXT record of a host `a-team`. If both hosts exist, it proves neither.
    const type = affix.text.includes(TYPE_TEMPLATE) ? undefined : subject.type?.toLowerCase();
    return type !== undefined && hosts.has(`${type}-${subject.host}`) ? undefined : subject;
  };
  const explains = (name: string, affix: Affix): boolean => !existing(name, NO_AFFIX) && Boolean(existing(name, affix));
  const stated = given.filter(({ owner }) => owner === undefined);

  return [...groupBy(entries, ({ owner }) => owner)].flatMap(([owner, own]) => {
    const names = own.map(({ name }) => name);
    const inferred = (): Affix[] => [NO_AFFIX, ...inferAffixes(names, explains)].map((affix) => ({ ...affix, owner }));
    const affixes = stated.length > 0 ? stated : [...inferred(), ...given.filter((affix) => affix.owner === owner)];
    return own.flatMap(({ name, ...entry }) => {
      const claims = affixes.flatMap((affix) => {
        const subject = existing(name, affix);
        return subject ? { ...entry, ...subject, affix } : [];
      });
      // The longest host leaves the least to the affix.
      return claims.sort((one, other) => other.host.length - one.host.length).slice(0, 1);
    });
  });
}

/** Records of one name are told apart by their set identifier, which their TXT records share. */
export function keyOf(host: string, { SetIdentifier = '' }: ResourceRecordSet): string {
  return `${host} ${SetIdentifier}`;
}

function labelsOf({ Type, ResourceRecords = [] }: ResourceRecordSet): Map<string, string> | undefined {
  if (Type !== 'TXT') return undefined;
  return firstOf(ResourceRecords, ({ Value = '' }) => {
    // A long value is stored as several quoted strings.
    const text = Value.replaceAll('" "', '').replaceAll('"', '');
    const labels = new Map(text.split(',').map((label) => label.split('=', 2) as [string, string]));
    return labels.get('heritage') === 'external-dns' ? labels : undefined;
  });
}
