import { describe, expect, test } from 'vitest';
import { balancerHost } from './host-names.js';
import { toDnsRecords } from './records.js';

const HOST = 'web-1.eu-west-1.elb.amazonaws.com';
const name = (label) => (label ? `${label}.example.com.` : 'example.com.');
const alias = (label, more = {}) => ({ Name: name(label), Type: 'A', AliasTarget: { DNSName: `${HOST}.` }, ...more });
const plain = (label, Type, ...values) => ({
  Name: name(label),
  Type,
  ResourceRecords: values.map((Value) => ({ Value })),
});
const heritage = (owner = 'me') =>
  `"heritage=external-dns,external-dns/owner=${owner},external-dns/resource=service/a/b"`;
const txt = (label, more = {}) => ({ ...plain(label, 'TXT', heritage()), ...more });
const read = (...sets) => toDnsRecords({ Id: '/hostedzone/Z1', Name: 'example.com.' }, sets, 'eu-west-1');

/** Each deletion that the records allow: its owners, then the record sets that it takes. */
const bundles = (...sets) =>
  read(...sets)
    .filter(({ partOf }) => partOf === undefined)
    .map(({ details }) => [details.owners.join(), ...details.sets.map((set) => sets.indexOf(set))]);

test.each([
  [`dualstack.${HOST.toUpperCase()}.`, HOST],
  ['eu-west-1a.web-1.elb.eu-west-1.amazonaws.com', 'web-1.elb.eu-west-1.amazonaws.com'],
  ['web-1.us-east-1.elb.amazonaws.com', undefined],
  [`${HOST}.example.com`, undefined],
  ['d1.cloudfront.net', undefined],
])('%s leads to the balancer %s', (target, host) => {
  expect(balancerHost(target, 'eu-west-1')).toBe(host);
});

describe('a TXT record', () => {
  test.each([
    'www',
    'a-www',
    'cname-www',
    'txt-www',
    'txt.www',
    '_externaldns.a-www',
    'external-dns-www',
    'k8s-a-www',
    'prefixcname-www',
    'a-www-txt',
    '_owner.www',
    'a-abc-.www',
    'cname-abc-.www',
    'k8s-a-.www',
    'a-txt.www',
    '_externaldns-a.www',
  ])('at %s claims www', (label) => {
    expect(bundles(alias('www'), txt(label))).toEqual([['me', 0, 1]]);
  });

  test.each([
    'my-www',
    'a-my-www',
    'data-www',
    'api.www',
    'a-api.www',
    'aaaa-www',
    'www-2',
    'a-www2',
    'txt-old-www',
    'txt-old.www',
    'a-dns-www',
    'cname-dns.www',
    'dns-www',
    'registry.www',
    'www-registry',
    'cname-www-owner',
    'cname-team-a-www',
    'aaaa-abc-.www',
    '_acme-challenge.www',
  ])('at %s is left over from another name or type, and does not claim www', (label) => {
    expect(bundles(alias('www'), txt(label))).toEqual([['', 0]]);
  });

  test('of a subdomain does not claim the apex', () => {
    expect(bundles(alias(''), txt('www'), txt('a-www'))).toEqual([['', 0]]);
  });

  test.each(['txt-old', 'txt-a-old', 'txt-dns', 'dns', 'cname-registry', 'old-txt', '_dmarc', 'k8s-a-old', 'txt.old'])(
    'left at %s does not claim the apex',
    (label) => {
      expect(bundles(alias(''), alias('www'), txt(label), txt('txt-www'))[0]).toEqual(['', 0]);
    },
  );

  test.each(['txt', 'a-abc-', '_externaldns'])('at %s claims the apex', (label) => {
    expect(bundles(alias(''), txt(label))).toEqual([['me', 0, 1]]);
  });

  test('whose type may be a part of its host claims nothing beside one without that prefix', () => {
    expect(bundles(alias('api'), txt('team-a-api'), txt('cname-team-a-api'))).toEqual([['', 0]]);
  });

  test('with a common word as its affix claims nothing, however many there are', () => {
    const hosts = [alias('www'), alias('api')];
    const owners = (...labels) => bundles(...hosts, ...labels.map((label) => txt(label))).map(([owner]) => owner);
    expect(owners('a-www-owner', 'a-api-owner')).toEqual(['', '']);
    expect(owners('dns-www', 'dns-api')).toEqual(['', '']);
    expect(owners('a-www-owner', 'a-api')).toEqual(['', 'me']);
    expect(owners('a-www-staging', 'a-api-staging')).toEqual(['', '']);
  });

  test.each([
    ['prefix', 'k8s-', 'k8s-www', 'www'],
    ['prefix', 'txt-old.', 'txt-old', ''],
    ['prefix', '%{record_type}.', 'cname.www', 'www'],
    ['prefix', '%{record_type}-abc-.', '-abc-.www', 'www'],
    ['suffix', '-%{record_type}', 'www-a', 'www'],
    ['suffix', '.own', 'a-www.own', 'www'],
    ['prefix', 'txt-', 'txt-old', undefined],
    ['prefix', 'txt-', 'a-www', undefined],
    ['prefix', 'k8s-', 'txt-www', undefined],
    ['suffix', '-%{record_type}', 'www-aaaa', undefined],
  ])('under the stated %s %s, at %s, claims %j', (side, text, label, host) => {
    const sets = [alias(''), alias('www'), txt(label)];
    const records = toDnsRecords({ Id: 'Z1', Name: 'example.com.' }, sets, 'eu-west-1', [{ side, text }]);
    const claimed = records.filter(({ partOf, details }) => !partOf && details.owners.length > 0);
    expect(claimed.map(({ details }) => details.sets[0].Name)).toEqual(host === undefined ? [] : [name(host)]);
  });

  test('for a TXT record does not claim the alias beside that', () => {
    expect(bundles(alias('www'), plain('www', 'TXT', '"v=spf1"'), txt('txt-www'))).toEqual([['', 0]]);
  });

  test('keeps its claim when the zone is read again without the other record that showed its prefix', () => {
    const sets = [alias('www'), txt('k8s-www')];
    const [before] = read(...sets, alias('api'), txt('k8s-cname-api'));
    const [after] = toDnsRecords(before.details.zone, sets, 'eu-west-1', before.details.affixes);
    expect([before.details.owners, after.description]).toEqual([['me'], before.description]);
  });

  test('claims the longest name that explains it', () => {
    expect(bundles(alias('www'), alias('dns-www'), txt('a-dns-www'))).toEqual([
      ['', 0],
      ['me', 1, 2],
    ]);
  });

  test("with an ordinary word as its prefix counts beside one of the same owner's that has a type", () => {
    expect(bundles(alias('www'), txt('k8s-www'), txt('k8s-a-www'))).toEqual([['me', 0, 1, 2]]);
  });

  test('claims a wildcard, and reads a value in several strings', () => {
    const split = plain('a-\\052', 'TXT', '"heritage=external-dns,external-" "dns/owner=me"');
    expect(bundles(alias('\\052'), split)).toEqual([['me', 0, 1]]);
  });

  test("that is not ExternalDNS's claims nothing", () => {
    expect(bundles(alias('www'), plain('www', 'TXT', '"external-dns/owner=me"'))).toEqual([['', 0]]);
  });

  test("stays if it also holds someone else's value, or claims a record that stays", () => {
    expect(bundles(alias('www'), plain('www', 'TXT', '"v=spf1"', heritage()))).toEqual([['me', 0]]);
    expect(bundles(alias('www'), plain('www', 'MX', '1 mail'), txt('www'), txt('a-www'))).toEqual([['me', 0, 3]]);
  });
});

test('A and AAAA go together with all their TXT records', () => {
  const sets = [alias('www'), alias('www', { Type: 'AAAA' }), txt('www'), txt('a-www'), txt('aaaa-www')];
  expect(bundles(...sets)).toEqual([['me', 0, 1, 2, 3, 4]]);
  expect(read(...sets).map(({ partOf }) => partOf)).toEqual([undefined, ...Array(4).fill('Z1_www.example.com_A')]);
});

test('an AAAA record that nothing claims does not go with the A record', () => {
  expect(bundles(alias('www'), alias('www', { Type: 'AAAA' }), txt('a-www'))).toEqual([
    ['me', 0, 2],
    ['', 1],
  ]);
});

test('each member of a weighted set has its own owner', () => {
  const [blue, green] = [{ SetIdentifier: 'blue' }, { SetIdentifier: 'green' }];
  const theirs = { ...plain('a-www', 'TXT', heritage('them')), ...green };
  expect(bundles(alias('www', blue), alias('www', green), txt('a-www', blue), theirs)).toEqual([
    ['me', 0, 2],
    ['them', 1, 3],
  ]);
});

test('owners that disagree are both recorded', () => {
  expect(bundles(alias('www'), txt('www'), plain('a-www', 'TXT', heritage('them')))).toEqual([['me,them', 0, 1, 2]]);
});

test('a CNAME is read like an alias, and has the IDs that Terraform may know it by', () => {
  expect(read(plain('www', 'CNAME', HOST), plain('other', 'CNAME', 'example.org'))).toMatchObject([
    { id: 'Z1_www.example.com_CNAME', handles: ['Z1_www.example.com._CNAME', 'Z1_www_CNAME'], attachedTo: [HOST] },
  ]);
});

test('a TXT record that fits two hosts claims neither', () => {
  expect(bundles(alias('a-team'), txt('a-team'), txt('cname-a-team'), alias('team'))).toEqual([
    ['me', 0, 2],
    ['', 3],
  ]);
});
