// One hosted zone of Route 53, whose protocol is REST.

const PAGE = 300;
const MOST_CHARACTERS = 32_000;
const ID = 'ZBENCH';
const DOMAIN = 'example.com.';

export interface RecordSet {
  Name: string;
  Type: string;
  TTL?: number;
  AliasTarget?: { HostedZoneId: string; DNSName: string; EvaluateTargetHealth: boolean };
  ResourceRecords?: { ResourceRecord: { Value: string } };
}

/** What ExternalDNS writes for one host name: an alias, and its TXT record in both forms. */
export function hostRecords(host: string, target: string, owner: string): RecordSet[] {
  const Value = `"heritage=external-dns,external-dns/owner=${owner},external-dns/resource=service/default/${host}"`;
  const txt = (name: string) => ({
    Name: `${name}.${DOMAIN}`,
    Type: 'TXT',
    TTL: 300,
    ResourceRecords: { ResourceRecord: { Value } },
  });
  const AliasTarget = { HostedZoneId: 'ZELB', DNSName: `${target}.`, EvaluateTargetHealth: true };
  return [{ Name: `${host}.${DOMAIN}`, Type: 'A', AliasTarget }, txt(host), txt(`a-${host}`)];
}

const keyOf = (name: string, type = '') => `${name.split('.').reverse().join('.')}. ${type}`;

export class Zone {
  readonly #sets: Map<string, RecordSet>;

  constructor(sets: RecordSet[]) {
    const entries = sets.map((set) => [keyOf(set.Name, set.Type), set] as const);
    this.#sets = new Map(entries.sort(([one], [other]) => (one < other ? -1 : 1)));
  }

  get sets() {
    return [...this.#sets.values()];
  }

  /** The call's name, with the fields of its answer or else the code of its error. */
  answer(method: string, { pathname, searchParams }: URL, body: string) {
    if (method === 'POST') return { action: 'ChangeResourceRecordSets', ...this.#delete(body) };
    if (pathname.includes('/rrset')) return { action: 'ListResourceRecordSets', fields: this.#page(searchParams) };
    const zones = this.#sets.size > 0 ? [{ Id: `/hostedzone/${ID}`, Name: DOMAIN }] : [];
    return { action: 'ListHostedZones', fields: { HostedZones: zones }, entry: 'HostedZone' };
  }

  #page(query: URLSearchParams) {
    const start = query.has('name') ? keyOf(query.get('name'), query.get('type') ?? '') : '';
    const rest = [...this.#sets.keys()].filter((key) => key >= start).slice(0, PAGE + 1);
    const sets = rest.map((key) => this.#sets.get(key));
    const [next] = sets.splice(PAGE);
    return { ResourceRecordSets: sets, IsTruncated: !!next, NextRecordName: next?.Name, NextRecordType: next?.Type };
  }

  #delete(body: string) {
    const keys = [...body.matchAll(/<Name>(.*?)<\/Name><Type>(\w+)/g)].map(([, name, type]) => keyOf(name, type));
    const values = [...body.matchAll(/<Value>(.*?)<\/Value>/g)].map(([, value]) => value.replaceAll('&quot;', '"'));
    const isValid = keys.every((key) => this.#sets.has(key)) && values.join('').length <= MOST_CHARACTERS;
    if (!isValid) return { error: 'InvalidChangeBatch' };
    for (const key of keys) this.#sets.delete(key);
    return { fields: { ChangeInfo: { Id: '/change/1', Status: 'INSYNC' } } };
  }
}
