import { correlate, MemoryCluster, run } from '@unmoor/core';
import { describe, expect, test } from 'vitest';
import { evidenceIn } from '../../../core/test/evidence.js';
import * as openstack from '../index.js';
import { tagsFrom, withTags } from '../kinds/facts.js';
import { CLUSTER_API_NETWORKS } from '../references.js';

const UID = '01234567-89ab-cdef-0123-456789abcdef';
const LEGACY = 'a0123456789abcdef0123456789abcde';
const ADDRESS = '203.0.113.7';

const balancer = (name, more = {}, parts = {}) =>
  openstack.withBalancerParts(
    openstack.loadBalancerResource({
      ...{ id: 'lb', name, provisioning_status: 'ACTIVE', pools: [] },
      ...{ vip_port_id: 'vip', vip_network_id: 'net', vip_subnet_id: 'sub', ...more },
    }),
    { members: [], listeners: [], subnets: [{ id: 'sub', cidr: '10.0.0.0/24' }], ...parts },
  );
const address = (description, more = {}) =>
  openstack.floatingIpResource({ id: 'ip', floating_ip_address: ADDRESS, port_id: 'vip', description, ...more });
const described = (cluster) => `Floating IP for Kubernetes external service default/web from cluster ${cluster}`;
const server = (ip_address, subnet_id, more = {}) =>
  openstack.portResource({
    ...{ id: `port-${subnet_id}`, network_id: `net-${subnet_id}`, device_owner: 'compute:nova', device_id: 's' },
    ...{ fixed_ips: [{ ip_address, subnet_id }], ...more },
  });
const volume = (more) => openstack.volumeResource({ id: 'vol', status: 'available', attachments: [], ...more });
const service = (more = {}) => ({
  kind: 'Service',
  namespace: 'default',
  name: 'web',
  uid: UID,
  drain: 'delete',
  handles: ['lb', ADDRESS],
  ...more,
});

/** Plans with the real kinds and controllers. Each verdict is `delete`, or the cause of a keep. */
async function plan(resources, request = {}, objects = undefined, more = {}) {
  const kinds = openstack.openStackKnowledge.kinds.map((kind) => ({
    ...kind,
    inspect: undefined,
    list: async () => resources.filter((resource) => resource.kind === kind.name),
  }));
  const scope = { provider: 'openstack', account: 'p', region: 'r' };
  const provider = {
    ...openstack.openStackKnowledge,
    kinds,
    scope,
    bareTags: true,
    hasNetwork: async () => true,
    ...more,
  };
  const { outcome, items } = await run(
    { operation: objects ? 'teardown' : 'sweep', cluster: 'prod', data: 'force', trustContext: true, ...request },
    { provider, cluster: objects && new MemoryCluster({ objects }) },
  );
  if (outcome === 'refused') return outcome;
  return Object.fromEntries(items.map(({ id, action, cause }) => [id, cause ?? action]));
}

const evidenceOn = (id, resources, objects) =>
  correlate({ provider: openstack.openStackKnowledge, resources, objects, clusterNames: ['prod'] }).find(
    ({ resource }) => resource.id === id,
  );

describe('balancers', () => {
  test.each([
    ['kube_service_prod_default_web', ['prod']],
    ['kube_service_prod_eu_default_web', ['prod_eu']],
    ['kube_ingress_my prod_default_a.b', ['my prod']],
    ['kube_service__default_web', []],
    ['kube_service_prod_web', []],
    ['my_kube_service_prod_default_web', []],
    ['kube_service_prod_default_web\n', []],
    [`kube_service_prod_${'n'.repeat(200)}_`.padEnd(255, 'x'), []],
    [LEGACY, []],
  ])('the name %j is of %j', (name, clusters) => {
    expect(evidenceOn('lb', [balancer(name)]).clusters).toEqual(clusters);
  });

  test('a name that was cut short is compared with that of the live Service', () => {
    const name = `kube_service_prod_default_${'w'.repeat(240)}`.slice(0, 255);
    expect(evidenceOn('lb', [balancer(name)], [service({ name: 'w'.repeat(240) })]).clusters).toEqual(['prod']);
  });

  test("another cluster's listener keeps one, and a tag on a foreign one is only use", async () => {
    const listeners = [{ tags: ['kube_service_staging_default_web'] }];
    expect(await plan([balancer('kube_service_prod_default_web', {}, { listeners })])).toEqual({ lb: 'shared' });
    expect(await plan([balancer('by-hand', { tags: ['kube_service_prod_default_web'] })])).toEqual({ lb: 'shared' });
  });

  test('a legacy one needs its live Service or a stamp', async () => {
    const description = 'Kubernetes external service default/web from cluster prod';
    expect(await plan([balancer(LEGACY, { description })], { network: 'net' })).toEqual({ lb: 'unproven' });
    expect(await plan([balancer(LEGACY, { tags: ['unmoor/cluster=prod'] })])).toEqual({ lb: 'delete' });
    expect(await plan([balancer(LEGACY)], {}, [service({ handles: [] })])).toMatchObject({ lb: 'delete' });
  });

  test.each([
    ['in its subnet', '10.0.0.5', 'sub', 'refused'],
    ['behind a router', '10.9.0.5', 'far', 'refused'],
    ['with the same address in another network', '10.0.0.5', 'far', { lb: 'delete' }],
  ])('a member and a server %s', async (_, ip, subnet, expected) => {
    const members = [{ address: ip }];
    expect(await plan([balancer('kube_service_prod_a_b', {}, { members }), server(ip, subnet)])).toEqual(expected);
  });

  test.each([
    ['Service', [], 'blocked'],
    ['Ingress', [], 'blocked'],
    ['Service', ['its-own-lb'], 'delete'],
  ])("a namesake's, in another network, and our %s that points at %j", async (kind, handles, verdict) => {
    const theirs = balancer(`kube_${kind.toLowerCase()}_kubernetes_default_web`, { vip_network_id: 'their-net' });
    expect(await plan([theirs], { cluster: 'kubernetes', network: 'net' }, [service({ kind, handles })])).toEqual({
      lb: 'out-of-scope',
      [`${kind}/default/web`]: verdict,
    });
  });

  test("one that is kept keeps its group and its listeners' secrets", async () => {
    const name = 'kube_ingress_prod_default_shop';
    const description = 'Security group created for Ingress default/shop from cluster prod';
    const listeners = [{ sni_container_refs: ['https://barbican.invalid/v1/secrets/tls'] }];
    const resources = [
      balancer(name, { tags: ['unmoor/keep'] }, { listeners }),
      openstack.securityGroupResource({ id: 'group', name, description }),
      openstack.securityGroupResource({ id: 'copy', name: 'my-copy', description }),
      openstack.secretResource({ secret_ref: 'x/tls', name: 'kube_ingress_prod_default_other_tls' }),
    ];
    expect(await plan(resources)).toEqual({ lb: 'marked', group: 'marked', tls: 'marked', copy: 'unproven' });
  });

  test.each(['prod', 'kubernetes'])('one of %s keeps its secret though no listener was seen', async (cluster) => {
    const name = `kube_ingress_${cluster}_default_shop`;
    const secret = openstack.secretResource({ secret_ref: 'x/tls', name: `${name}_tls` });
    // The stamp stands for what an earlier listing proved.
    const resources = [balancer(name, { tags: ['unmoor/keep'] }), { ...secret, tags: { 'unmoor/network': 'net' } }];
    expect(await plan(resources, { cluster, network: 'net' })).toEqual({ lb: 'marked', tls: 'marked' });
  });

  test.each([
    ["goes with it, although a namesake's balancer has that name", {}, 'delete'],
    ['stays with it', { keptBy: 'the Service' }, 'marked'],
    ['stays for that balancer if the Service is not drained', { drain: undefined }, 'out-of-scope'],
  ])("a group with a live Service's UID %s", async (_, fields, verdict) => {
    const description = 'Security Group for default/web Service LoadBalancer in cluster prod';
    const resources = [
      openstack.securityGroupResource({ id: 'group', name: `lb-sg-${UID}-default-web`, description }),
      balancer('kube_service_prod_default_web', { id: 'twin', vip_network_id: 'other' }),
    ];
    const verdicts = await plan(resources, { network: 'net' }, [service(fields)]);
    expect(verdicts).toMatchObject({ group: verdict, twin: 'out-of-scope' });
  });

  test.each([
    [['a'], 'delete'],
    [['a', 'b'], 'shared'],
    [['b'], 'shared'],
  ])("an Ingress's group that is carried in %j, with another cluster's Ingress in b: %s", async (subnets, verdict) => {
    const description = 'Security group created for Ingress default/shop from cluster prod';
    const resources = [
      openstack.securityGroupResource({ id: 'group', name: 'kube_ingress_prod_default_shop', description }),
      balancer('kube_ingress_staging_default_shop', { vip_network_id: 'net-b' }),
      ...subnets.map((subnet) => server('10.0.0.5', subnet, { security_groups: ['group'] })),
    ];
    expect(await plan(resources)).toEqual({ group: verdict });
  });
});

describe("the ingress controller deletes each secret whose name contains a balancer's", () => {
  const WEB = 'kube_ingress_prod_default_web';
  const ingress = (name, more = {}) => service({ kind: 'Ingress', name, uid: name, handles: [], ...more });
  const secret = (name) => openstack.secretResource({ secret_ref: 'x/tls', name });
  const another = (name, parts = {}) => balancer(name, { id: 'other', vip_port_id: 'other-vip' }, parts);
  const web2 = [secret(`${WEB}2_tls`), another(`${WEB}2`)];
  const listeners = [{ default_tls_container_ref: 'x/tls' }];

  test.each([
    ['that of an Ingress which is kept', web2, [ingress('web2', { keptBy: 'the Ingress' })], {}],
    ['one that --keep names', [secret(`${WEB}2_tls`)], [], { keep: ['tls'] }],
    ["a person's copy", [secret(`copy of ${WEB}_tls`)], [], {}],
    ["another cluster's", [secret(`${WEB}_shop_front_tls`)], [], {}],
    [
      'its own, which another cluster serves too',
      [secret(`${WEB}_tls`), another('kube_service_eu_a_b', { listeners })],
      [],
      {},
    ],
  ])('so web is not drained for %s', async (_, resources, others, request) => {
    const verdicts = await plan([balancer(WEB), ...resources], request, [ingress('web'), ...others]);
    expect(verdicts).toMatchObject({ 'Ingress/default/web': 'blocked', lb: 'blocked' });
    expect(verdicts.tls).not.toBe('delete');
  });

  test.each([
    ['the secret goes too', [balancer(WEB), ...web2], [ingress('web2')]],
    ['the name is only alike', [balancer(WEB), secret('kube_ingress_prod_eu_default_web_tls')], []],
    ['another controller serves it', web2, [ingress('web2', { keptBy: 'the Ingress' })]],
  ])('but it is if %s', async (_, resources, others) => {
    expect((await plan(resources, {}, [ingress('web'), ...others]))['Ingress/default/web']).toBe('delete');
  });
});

describe('floating IPs', () => {
  const ours = balancer('kube_service_prod_default_web');
  const ingress = balancer('kube_ingress_prod_default_web');
  const KEEP = { 'loadbalancer.openstack.org/keep-floatingip': 'true' };
  const ofIngress = 'Floating IP for Kubernetes ingress web in namespace default from cluster prod';

  test.each([
    ['on our balancer', [ours, address(described('prod'))], 'delete'],
    ['on nothing', [address(described('prod'), { port_id: null })], 'delete'],
    ['of a neighbour', [address(described('prod_eu'), { port_id: null })], undefined],
    ["of a user's", [ours, address('')], undefined],
    ['on a foreign port', [address(described('prod'))], 'exempt'],
    ['on a foreign balancer', [balancer('by-hand'), address(described('prod'))], 'exempt'],
    ["on a neighbour's balancer", [balancer('kube_service_eu_default_web'), address(described('prod'))], 'exempt'],
    ['forwarding ports', [address(described('prod'), { port_id: null, port_forwardings: [{}] })], 'exempt'],
    ["of a neighbour's, reused on ours", [ours, address(described('eu'))], undefined],
    ['stamped', [address('', { port_id: null, tags: ['unmoor/cluster=prod'] })], 'delete'],
    ['stamped, then moved', [address('', { tags: ['unmoor/cluster=prod'] })], 'exempt'],
    [
      'from before a renaming',
      [
        balancer(ours.name, { description: 'Kubernetes external service default/web from cluster old' }),
        address(described('old')),
      ],
      'delete',
    ],
  ])('%s', async (_, resources, verdict) => {
    expect((await plan(resources)).ip).toBe(verdict);
  });

  test.each([
    ['keep-floatingip', [ours, address(described('prod'))], { annotations: KEEP }, false],
    ["a user's", [ours, address('')], { requestedAddress: ADDRESS }, false],
    ["a controller's, pinned", [ours, address(described('prod'))], { requestedAddress: ADDRESS }, true],
    ["another cluster's, pinned", [ours, address(described('eu'))], { requestedAddress: ADDRESS }, true],
    ["a user's, on a legacy balancer", [balancer(LEGACY), address('')], { requestedAddress: ADDRESS }, true],
    [
      'older than its legacy balancer',
      [balancer(LEGACY, { created_at: '2020-01-02T00:00:00' }), address('', { created_at: '2020-01-01T00:00:00Z' })],
      {},
      true,
    ],
    ['keep-floatingip, on a legacy balancer', [balancer(LEGACY), address('')], { annotations: KEEP }, true],
    [
      "a user's, on the balancer of an Ingress that has no status",
      [ingress, address('')],
      { kind: 'Ingress', handles: [] },
      true,
    ],
    [
      'given to an Ingress',
      [ingress, address(ofIngress)],
      { kind: 'Ingress', handles: [ADDRESS], annotations: { 'octavia.ingress.kubernetes.io/floatingip': ADDRESS } },
      true,
    ],
    [
      'given to an Ingress that has no status yet',
      [ingress, address(ofIngress)],
      { kind: 'Ingress', handles: [], annotations: { 'octavia.ingress.kubernetes.io/floatingip': ADDRESS } },
      true,
    ],
  ])('in a teardown, one stays and its object goes: %s', async (_, resources, fields, exposed) => {
    const object = service(fields);
    const verdicts = await plan(resources, {}, [object]);
    expect(verdicts).toMatchObject({ lb: 'delete', [`${object.kind}/default/web`]: 'delete' });
    expect(verdicts.ip).not.toBe('delete');
    const { evidence } = evidenceOn('ip', resources, [object]);
    expect(evidence.some(({ detail }) => detail.includes('deletes whatever address'))).toBe(exposed);
  });
});

describe('volumes', () => {
  const metadata = { 'cinder.csi.openstack.org/cluster': 'prod' };
  const csi = { name: `pvc-${UID}`, description: 'Created by OpenStack Cinder CSI driver', metadata };

  test.each([
    ['of the CSI driver', csi, { vol: 'delete' }],
    ['with an empty cluster', { ...csi, metadata: { 'cinder.csi.openstack.org/cluster': '' } }, { vol: 'unproven' }],
    ['with copied metadata', { name: 'restored', metadata }, { vol: 'exempt' }],
    ['restored from a backup', { ...csi, metadata: { ...metadata, src_backup_id: 'b' } }, { vol: 'exempt' }],
    [
      "with the janitor's mark",
      { ...csi, metadata: { ...metadata, 'janitor.capi.azimuth-cloud.com/keep': 'true' } },
      { vol: 'marked' },
    ],
    ['that is being attached', { ...csi, status: 'reserved' }, 'refused'],
    [
      'from before CSI',
      { name: `prod-dynamic-pvc-${UID}`, metadata: { 'kubernetes.io/created-for/pv/name': `pvc-${UID}` } },
      { vol: 'delete' },
    ],
    ['only named like that', { name: `prod-dynamic-pvc-${UID}` }, {}],
  ])('one %s', async (_, fields, expected) => {
    expect(await plan([volume(fields)])).toEqual(expected);
  });

  test('a backup stays, and is reported', async () => {
    expect(await plan([openstack.volumeBackupResource({ id: 'b', status: 'available', ...csi })])).toEqual({
      b: 'exempt',
    });
  });
});

test('tags are read as pairs or bare words, and a stamp leaves the others', () => {
  expect(tagsFrom(['a=b=c', 'bare', '', 'env=ci', 'env=prod'])).toEqual({ a: 'b=c', bare: '', env: 'ci,prod' });
  expect(withTags(['bare', '', 'k=old'], { k: 'new' })).toEqual(['bare', 'k=new']);
});

test.each([
  ['its ID', [UID]],
  ['its own address', ['10.0.0.9']],
  ['its floating IP', [ADDRESS]],
])('a Service that names a balancer by %s stays while only the listing lacks that balancer', async (_, handles) => {
  const vip = { id: 'vip', name: `octavia-lb-${UID}`, network_id: 'net', fixed_ips: [{ ip_address: '10.0.0.9' }] };
  const verdictWith = async (existing) => {
    const resources = [openstack.portResource(vip, new Set(existing)), address(described('prod'))];
    return (await plan(resources, {}, [service({ handles })]))['Service/default/web'];
  };
  expect([await verdictWith([UID]), await verdictWith([])]).toEqual(['disputed', 'delete']);
});

test('a Service still goes once its kept address has been stamped and taken off its legacy balancer', async () => {
  const detached = address(undefined, { port_id: null, tags: ['unmoor/keep=true', 'unmoor/cluster=prod'] });
  const kept = service({ handles: [ADDRESS], annotations: { 'loadbalancer.openstack.org/keep-floatingip': 'true' } });
  expect(await plan([balancer(LEGACY), detached], {}, [kept])).toEqual({
    'Service/default/web': 'delete',
    lb: 'delete',
    ip: 'retained',
  });
});

test("a dead cluster's group goes although a server's port still carries it", async () => {
  const port = server('10.0.0.5', 'sub', { security_groups: ['group'] });
  const description = 'Security Group for default/web Service LoadBalancer in cluster prod';
  const group = openstack.securityGroupResource({ id: 'group', name: `lb-sg-${UID}-default-web`, description }, [
    port.details,
  ]);
  expect(await plan([port, group])).toEqual({ group: 'delete' });
});

describe('the evidence on', () => {
  const said = (_, resources, expected, observations) => {
    expect(evidenceIn(openstack.openStackKnowledge, resources, observations)).toBe(expected);
  };
  const OURS = 'kube_service_prod_default_web';
  const MADE = 'cluster prod, fingerprint, owner Service/default/web';
  const ours = balancer(OURS);
  const tagged = (...tags) => balancer(OURS, { tags });
  const group = (name, description) => openstack.securityGroupResource({ id: 'group', name, description });
  const GROUP_TEXT = 'Security Group for default/web Service LoadBalancer in cluster prod';
  const vip = (balancers) =>
    openstack.portResource(
      { id: 'vip', name: `octavia-lb-${UID}`, network_id: 'net', fixed_ips: [] },
      new Set(balancers),
    );
  const port = (device_owner, more) => server('10.0.0.5', 'a', { device_owner, ...more });

  test.each([
    ['a balancer with its own tag', tagged(OURS, 'team=a'), MADE],
    [
      'one that a second Service shares',
      tagged('kube_service_prod_a_b'),
      'cluster prod, fingerprint, owner Service/a/b, owner Service/default/web, user prod',
      { names: [] },
    ],
    [
      "one that an alias's Service shares",
      tagged('kube_service_eu_a_b'),
      'cluster prod, fingerprint, owner Service/a/b, owner Service/default/web, user eu',
      { names: ['prod', 'eu'] },
    ],
    ["one that another cluster's shares", tagged('kube_service_eu_a_b'), `${MADE}, user eu`],
    ['one with a tag that cannot be read', tagged('kube_service_cut'), `${MADE}, user cut`],
    ['one with only the prefix for a tag', tagged('kube_service_'), `${MADE}, user kube_service_`],
    [
      'one whose name cannot be read, whatever points at it',
      balancer('kube_service_cut'),
      'foreign',
      { objects: [service()] },
    ],
    ["a person's balancer", balancer('shop'), 'foreign'],
    ['a legacy balancer', balancer(LEGACY), 'fingerprint, owner Service/by-uid'],
    ["a Service's group", group(`lb-sg-${UID}-default-web`, GROUP_TEXT), `${MADE}/by-uid`],
    ["a group with a balancer's name", group(OURS), ''],
    ['the default group', group('default'), 'exempt'],
    ["Cluster API's group", group('k8s-cluster-default-prod-secgroup-worker'), 'exempt, notice'],
    ["that of another of Cluster API's clusters", group('k8s-cluster-default-preprod-secgroup-worker'), 'exempt'],
    ["a script's group", group('capi-prod-cilium'), 'notice'],
    ["a Service's group that was renamed", group('web', GROUP_TEXT), 'suspect'],
    ["another cluster's that was renamed", group('web', `${GROUP_TEXT}_eu`), ''],
    ['one that lost its description', group(`lb-sg-${UID}-default-web`), 'suspect'],
    ['what Cluster API describes', group('x', 'Cluster API managed group'), 'exempt'],
    ['the port of a balancer that is gone', [vip([]), address(described('prod'))], MADE],
    ['the port of a balancer', vip([UID]), ''],
    ...['compute:nova', 'manila:share', 'ovn-lb-hm:distributed', ''].map((owner) => [
      `a port of "${owner}"`,
      port(owner),
      'foreign',
    ]),
  ])('%s', said);

  const KEEP = 'loadbalancer.openstack.org/keep-floatingip';
  const ofOurs = address(described('prod'));
  const asking = (fields) => ({ objects: [service(fields)] });
  const [BEFORE, AFTER] = [{ created_at: '2026-01-01T00:00:00' }, { created_at: '2026-01-02T00:00:00' }];
  const USERS = 'owner Service/default/web, retained exposed';

  test.each([
    ...['true', 'True', 'of'].map((value) => [
      `an address with keep-floatingip=${value}`,
      [ofOurs, ours],
      `${MADE}, retained${value === 'true' ? '' : ' exposed'}`,
      asking({ annotations: { [KEEP]: value } }),
    ]),
    ['one with keep-floatingip=False', [ofOurs, ours], MADE, asking({ annotations: { [KEEP]: 'False' } })],
    [
      'one that its Service asks for',
      [ofOurs, ours],
      `${MADE}, retained exposed`,
      asking({ requestedAddress: ADDRESS, handles: ['other', 'lb'] }),
    ],
    [
      "one that it asks for, known by its balancer's address",
      [ofOurs, balancer(OURS, { vip_address: '10.0.0.9' })],
      `${MADE}, retained exposed`,
      asking({ requestedAddress: ADDRESS, handles: ['10.0.0.9'] }),
    ],
    [
      "one that a namesake's Service asks for",
      [ofOurs, ours],
      `${MADE}, retained`,
      asking({ requestedAddress: ADDRESS, handles: ['its-own-lb'] }),
    ],
    [
      'one that an Ingress keeps',
      [address(''), balancer('kube_ingress_prod_default_web')],
      'retained',
      asking({ kind: 'Ingress', annotations: { 'octavia.ingress.kubernetes.io/keep-floatingip': 'true' } }),
    ],
    [
      'one on a legacy balancer',
      [address('', AFTER), balancer(LEGACY, BEFORE)],
      'cluster prod, fingerprint, owner Service/by-uid',
      asking(),
    ],
    ['one that is older than that', [address('', BEFORE), balancer(LEGACY, AFTER)], USERS, asking()],
    ['one that its Service does not show', [address(''), balancer(LEGACY)], USERS, asking({ handles: [] })],
    ['one whose Service shows another', [address(''), balancer(LEGACY)], USERS, asking({ handles: ['192.0.2.1'] })],
    [
      'one given to an Ingress that shows another',
      [address(''), balancer('kube_ingress_prod_default_web')],
      'owner Ingress/default/web, retained exposed',
      asking({
        kind: 'Ingress',
        handles: ['192.0.2.1'],
        annotations: { 'octavia.ingress.kubernetes.io/floatingip': ADDRESS },
      }),
    ],
    ['one with a description of its own', [address('mine'), balancer(LEGACY)], USERS, asking()],
    ['one on any other balancer', [address(''), ours], 'retained', asking()],
    ['one that no Service is known for', [address(''), balancer(LEGACY)], 'foreign'],
    ["one on a person's balancer", [ofOurs, balancer('shop')], 'cluster prod, exempt', { unlisted: ['port'] }],
    ["one on an alias's balancer", [ofOurs, balancer('kube_service_eu_a_b')], MADE, { names: ['prod', 'eu'] }],
    [
      'one on a stamped legacy balancer',
      [ofOurs, balancer(LEGACY, { tags: ['unmoor/cluster=eu'] })],
      'cluster prod, exempt',
    ],
    [
      'one that also forwards ports',
      [
        address(described('prod'), { port_forwardings: [{}] }),
        balancer(OURS, { description: 'Kubernetes external service a/b from cluster prod' }),
      ],
      'cluster prod, exempt',
    ],
    ['one on its own balancer, in a scan', [ofOurs, ours], MADE, { names: [] }],
    ['one on the port that its balancer left', [ofOurs, vip([])], MADE],
    [
      "one on a balancer whose description is all that has the cluster's name",
      [
        ofOurs,
        balancer(LEGACY, {
          description: 'Kubernetes external service a/b from cluster prod',
          tags: ['unmoor/cluster=eu'],
        }),
      ],
      'cluster prod, exempt',
    ],
    [
      'one from before a renaming',
      [address(described('old')), balancer(OURS, { description: 'Kubernetes external service a/b from cluster old' })],
      MADE,
    ],
  ])('%s', said);

  const BY_CINDER = 'Created by OpenStack Cinder CSI driver';
  const metadata = { 'cinder.csi.openstack.org/cluster': 'prod' };
  const claim = { 'csi.storage.k8s.io/pvc/namespace': 'db', 'csi.storage.k8s.io/pvc/name': 'data' };
  const CLAIMED = 'cluster prod, fingerprint, owner PersistentVolumeClaim';
  const stored = (toResource) => (fields) =>
    toResource({ id: 'it', status: 'available', volume_id: 'vol', share_id: 'share', ...fields });
  const [snapshot, share, shareSnapshot] = [
    openstack.volumeSnapshotResource,
    openstack.shareResource,
    openstack.shareSnapshotResource,
  ].map(stored);
  const inTree = (more = {}, fields = {}) =>
    volume({
      name: `prod-dynamic-pvc-${UID}`,
      metadata: { 'kubernetes.io/created-for/pv/name': `pvc-${UID}`, ...more },
      ...fields,
    });
  const restored = (more) => volume({ description: BY_CINDER, metadata: { ...metadata, src_backup_id: 'b', ...more } });
  const ofManila = { 'manila.csi.openstack.org/cluster': 'prod' };
  const provisioned = share({
    id: 'share',
    name: `pvc-${UID}`,
    description: 'provisioned-by=manila.csi.openstack.org',
    metadata: ofManila,
  });
  const SNAPSHOTTED = 'snapshotted-by=manila.csi.openstack.org';

  test.each([
    ['a volume named after its claim', volume({ name: `pvc-${UID}`, metadata }), `${CLAIMED}/by-uid`],
    [
      'one that names its claim',
      volume({ description: BY_CINDER, metadata: { ...metadata, ...claim } }),
      `${CLAIMED}/db/data`,
    ],
    ['one that does neither', volume({ description: BY_CINDER, metadata }), 'cluster prod, fingerprint'],
    [
      'one that someone described',
      volume({ name: `pvc-${UID}`, description: 'a copy', metadata }),
      'cluster prod, exempt',
    ],
    ['one with only the name', volume({ name: `pvc-${UID}` }), ''],
    ["one with a snapshot's name", volume({ name: `snapshot-${UID}`, metadata }), 'cluster prod, exempt'],
    [
      'one that is attached',
      volume({ description: BY_CINDER, attachments: [{ server_id: 's' }] }),
      'fingerprint, life',
    ],
    [
      'a restored one that a teardown stamped',
      restored({ 'unmoor/reclaim': 'Delete' }),
      'cluster prod, fingerprint, reclaim',
    ],
    ['a restored one that a claim has', restored(), 'cluster prod, fingerprint', asking({ handles: ['vol'] })],
    ['one from before CSI', inTree({ 'kubernetes.io/created-for/pvc/name': 'data' }), `${CLAIMED}/data/by-uid`],
    ['a restored one from before CSI', inTree({ src_backup_id: 'b' }), ''],
    ['a described one from before CSI', inTree({}, { description: 'a copy' }), ''],
    [
      'a snapshot',
      snapshot({ name: `snapshot-${UID}`, metadata }),
      'cluster prod, fingerprint, owner VolumeSnapshot/by-uid',
    ],
    ["a snapshot with its volume's name", snapshot({ name: `pvc-${UID}`, metadata }), 'cluster prod, exempt, foreign'],
    ['a share', provisioned, `${CLAIMED}/by-uid`],
    ['a copy of a share', share({ metadata: ofManila }), 'cluster prod, exempt'],
    ["a person's share", share({ description: SNAPSHOTTED }), ''],
    [
      "a share's snapshot",
      [shareSnapshot({ name: `snapshot-${UID}`, description: SNAPSHOTTED }), provisioned],
      'cluster prod, fingerprint, owner VolumeSnapshot/by-uid',
    ],
    [
      'one with a name of its own',
      [shareSnapshot({ description: SNAPSHOTTED }), provisioned],
      'cluster prod, fingerprint, foreign, owner VolumeSnapshot',
    ],
    ["a person's snapshot of a share", [shareSnapshot({}), provisioned], 'foreign'],
  ])('%s', said);

  const container = (name) => openstack.containerResource({ name });
  const credential = (name, description, inUse) =>
    openstack.appCredentialResource({ id: 'id', name, description }, inUse);
  const named = { container: ['registry'], 'app-credential': ['ci'], 'ec2-credential': ['key'] };

  test.each([
    ['a container that is named', container('registry'), 'named'],
    ['its segments', container('registry+segments'), 'named'],
    ["another's segments", container('logs+segments'), ''],
    ['a container with a longer name', container('registry-2'), ''],
    ["a container with the cluster's name", container('capi-prod-harbor-registry'), 'notice'],
    ["a container with another cluster's", container('capi-prod-2-harbor-registry'), ''],
    ['a credential that is named', credential('ci'), 'named'],
    ['a credential with the name of segments', credential('ci+segments'), ''],
    ['the credential in use', credential('ci', '', 'id'), 'exempt, named'],
    [
      "a credential with the cluster's name",
      credential('capi-prod-appcred', 'App Cred capi for cluster prod'),
      'notice',
    ],
    ['the same, in use', credential('capi-prod-appcred', '', 'id'), 'exempt, notice'],
    [
      "one that says it is another cluster's",
      credential('capi-eu-prod-appcred', 'App Cred capi for cluster eu-prod'),
      '',
    ],
    ['an EC2 credential that is named', openstack.ec2CredentialResource({ access: 'key' }), 'named'],
    ['any other', openstack.ec2CredentialResource({ access: 'other' }), ''],
  ])('%s', (title, resource, expected) => said(title, resource, expected, { named }));
});

describe('in a project of Cluster API', () => {
  const network = (id, cluster) => ({
    ...{ id, kind: 'network', name: `k8s-clusterapi-cluster-default-${cluster}`, tags: {} },
    handles: [CLUSTER_API_NETWORKS],
  });
  const networks = [network('net-sub', 'prod-wl2'), network('net-2', 'wl2')];
  const node = server('10.0.0.5', 'sub');
  const registry = (cluster) => ({ id: cluster, kind: 'container', name: `capi-${cluster}-harbor-registry`, tags: {} });
  const credential = (cluster) => openstack.appCredentialResource({ id: 'key', name: `capi-${cluster}-appcred` });

  test("a live cluster's registry and credential stay although they are named, with no --network", async () => {
    const named = { container: ['capi-prod-wl2-harbor-registry'], 'app-credential': ['capi-prod-wl2-appcred'] };
    const resources = [...networks, node, registry('prod-wl2'), credential('prod-wl2')];
    const selectors = Object.keys(named);
    expect(await plan(resources, { cluster: 'wl2', named }, undefined, { selectors })).toEqual({
      'prod-wl2': 'exempt',
      key: 'exempt',
    });
  });

  test('a registry is pointed out only to the cluster whose name fits best', async () => {
    expect(await plan([...networks, registry('wl2'), registry('prod-wl2')], { cluster: 'wl2' })).toEqual({
      wl2: 'unproven',
    });
  });

  test("a server in the cluster's network leaves its life unknown, although no pool has it", async () => {
    const stale = balancer('kube_service_prod_default_web', { vip_network_id: 'net-sub' });
    expect(await plan([...networks, node, stale])).toBe('refused');
    expect(await plan([...networks, node, stale], { assumeDead: true })).toEqual({ lb: 'delete' });
  });

  test('a loose address of any namesake does not hold a Service that has its own', async () => {
    const own = [balancer('kube_service_kubernetes_default_web'), address(described('kubernetes'))];
    const loose = address(described('kubernetes'), { id: 'loose', floating_ip_address: '203.0.113.8', port_id: null });
    expect(await plan([...own, loose], { cluster: 'kubernetes', network: 'net' }, [service()])).toEqual({
      ...{ 'Service/default/web': 'delete', lb: 'delete', ip: 'delete' },
      loose: 'unproven',
    });
  });
});
