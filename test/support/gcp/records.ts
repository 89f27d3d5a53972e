// What Google's controllers make, as records in the order of their creation. Each is `{ path, ...fields }`.
import { createHash, randomBytes, randomUUID } from 'node:crypto';

export const PROJECT = 'projects/unmoor-lab';
export const HOST = 'projects/unmoor-host';

const sha256 = (text: string) => createHash('sha256').update(text).digest();
const hash = (text: string) => [...sha256(text).subarray(0, 8)].map((byte) => (byte % 36).toString(36)).join('');

/** A cluster, by all that its controllers know of it. `more` replaces any of that. */
export function siteOf(name: string, more = {}) {
  const { id, zone, host, networkName } = {
    id: randomBytes(4).toString('hex'),
    zone: 'us-central1-a',
    host: PROJECT,
    networkName: 'main',
    ...more,
  };
  const region = zone.slice(0, -2);
  return {
    ...{
      name,
      id,
      location: zone,
      tag: `gke-${name}-${id}-node`,
      uid: randomBytes(8).toString('hex'),
      system: randomUUID(),
    },
    ...{
      global: `${PROJECT}/global`,
      region: `${PROJECT}/regions/${region}`,
      zone: `${PROJECT}/zones/${zone}`,
      shared: `${host}/global`,
    },
    network: `${host}/global/networks/${networkName}`,
    subnetwork: `${host}/regions/${region}/subnetworks/${networkName}`,
    ...Object.fromEntries(Object.entries(more).filter(([key]) => key !== 'zone')),
  };
}

export type Site = ReturnType<typeof siteOf>;

export const idsOf = (records) => records.map(({ path }) => path);

export const network = (site: Site) => [
  { path: site.network, autoCreateSubnetworks: false },
  { path: site.subnetwork, network: site.network, ipCidrRange: '10.0.0.0/20' },
];

export const firewall = (site: Site, name: string, description = undefined) => ({
  ...{ path: `${site.shared}/firewalls/${name}`, description },
  ...{ network: site.network, targetTags: [site.tag] },
});

export const node = (site: Site, name = `${site.name}-${site.id}-1`) => ({
  path: `${site.zone}/instances/${name}`,
  machineType: `${site.zone}/machineTypes/e2-medium`,
  networkInterfaces: [{ network: site.network, subnetwork: site.subnetwork }],
  tags: { items: [site.tag] },
});

const balancerName = (uid: string) => `a${uid.replaceAll('-', '').slice(0, 31)}`;
const ofService = (service: string) => JSON.stringify({ 'kubernetes.io/service-name': service });

/** The cloud controller's, for a Service that is open to the internet. The first two serve all such Services. */
export function externalService(site: Site, service: string, { uid = randomUUID(), instances = [] } = {}) {
  const [name, description] = [balancerName(uid), ofService(service)];
  const check = {
    path: `${site.global}/httpHealthChecks/k8s-${site.uid}-node`,
    description: ofService(`k8s-${site.uid}-node`),
  };
  const pool = { path: `${site.region}/targetPools/${name}`, description, instances, healthChecks: [check.path] };
  return [
    firewall(site, `k8s-${site.uid}-node-http-hc`, JSON.stringify({ 'kubernetes.io/cluster-id': site.uid })),
    check,
    firewall(site, `k8s-fw-${name}`, description),
    pool,
    { path: `${site.region}/forwardingRules/${name}`, description, target: pool.path },
  ];
}

export function endpointGroup(site: Site, service: string, customName = undefined) {
  const [namespace, name] = service.split('/');
  const suffix = sha256([site.uid.slice(0, 8), namespace, name, 80].join(';'))
    .toString('hex')
    .slice(0, 8);
  return {
    path: `${site.zone}/networkEndpointGroups/${customName ?? `k8s1-${site.uid.slice(0, 8)}-${namespace}-${name}-80-${suffix}`}`,
    description: JSON.stringify({ 'cluster-uid': site.system, namespace, 'service-name': name, port: '80' }),
    ...{ network: site.network, subnetwork: site.subnetwork },
  };
}

/** ingress-gce's, with the names of this generation, for an Ingress and a Service of one name. */
export function ingress(site: Site, object: string, generation = 2) {
  const middle = object.replace('/', '-');
  const long = (role: string) => `k8s-${role}-${middle}--${site.uid}`;
  const nameFor = (v2: string, v1: string) => {
    if (generation === 2)
      return `k8s2-${v2}-${hash(site.system)}-${middle}-${hash(`${site.system};${object.replace('/', ';')}`)}`;
    return long(v1).length > 62 ? `${long(v1).slice(0, 62)}0` : long(v1);
  };
  const group = endpointGroup(site, generation === 2 ? object : 'default/old');
  const backendName = generation === 2 ? group.path.split('/').at(-1) : `k8s-be-30080--${site.uid}`;
  const description = JSON.stringify({ 'kubernetes.io/ingress-name': object });
  const check = { path: `${site.global}/healthChecks/${backendName}` };
  const backend = {
    ...{ path: `${site.global}/backendServices/${backendName}`, description: ofService(object) },
    ...{ healthChecks: [check.path], backends: [{ group: group.path }] },
  };
  const map = { path: `${site.global}/urlMaps/${nameFor('um', 'um')}`, defaultService: backend.path };
  const secret =
    generation === 2 ? `k8s2-cr-${hash(site.system)}-${hash(object).repeat(2)}-${'a'.repeat(16)}` : nameFor('', 'ssl');
  const certificate = { path: `${site.global}/sslCertificates/${secret}` };
  const proxy = {
    path: `${site.global}/targetHttpsProxies/${nameFor('ts', 'tps')}`,
    description,
    urlMap: map.path,
    sslCertificates: [certificate.path],
  };
  const address = { path: `${site.global}/addresses/${nameFor('fr', 'fw')}` };
  const rule = {
    path: `${site.global}/forwardingRules/${nameFor('fs', 'fws')}`,
    description,
    target: proxy.path,
    IPAddress: address.path,
  };
  return [
    firewall(site, `k8s-fw-l7--${site.uid}`, 'GCE L7 firewall rule'),
    group,
    check,
    backend,
    map,
    certificate,
    proxy,
    address,
    rule,
  ];
}

/** ingress-gce's for an internal Service, published by a ServiceAttachment. */
export function internalService(site: Site, service: string) {
  const k8 = hash(site.system);
  const tail = `${k8}-${service.replace('/', '-')}-${hash(`${k8};${service.replace('/', ';')}`)}`;
  const description = JSON.stringify({ 'networking.gke.io/service-name': service });
  const group = endpointGroup(site, service, `k8s2-${tail}`);
  const check = { path: `${site.global}/healthChecks/k8s2-${k8}-l4-shared-hc` };
  const backend = {
    path: `${site.region}/backendServices/k8s2-${tail}`,
    description,
    healthChecks: [check.path],
    backends: [{ group: group.path }],
  };
  const rule = {
    ...{ path: `${site.region}/forwardingRules/k8s2-tcp-${tail}`, description, backendService: backend.path },
    ...{ loadBalancingScheme: 'INTERNAL', network: site.network, subnetwork: site.subnetwork },
  };
  const k8sResource = `/namespaces/${service.replace('/', '/serviceattachments/')}`;
  const attachment = {
    path: `${site.region}/serviceAttachments/k8s1-sa-${tail}`,
    description: JSON.stringify({ k8sResource, k8sCluster: `/zones/${site.location}/clusters/${site.name}` }),
    targetService: rule.path,
  };
  return [
    firewall(site, `k8s2-${k8}-l4-shared-hc-fw`),
    firewall(site, `k8s2-${tail}`, description),
    group,
    check,
    backend,
    rule,
    attachment,
  ];
}

const BASE32 = 'abcdefghijklmnopqrstuvwxyz234567';

/** The CSI driver's, with GKE's labels if it is `labelled`. */
export function disk(site: Site, claim: string, { uid = randomUUID(), labelled = true, labels = {} } = {}) {
  const [namespace, name] = claim.split('/');
  const made = { 'pv/name': `pvc-${uid}`, 'pvc/name': name, 'pvc/namespace': namespace };
  const fields = Object.fromEntries(
    Object.entries(made).map(([key, value]) => [`kubernetes.io/created-for/${key}`, value]),
  );
  const id = (parseInt(site.id, 16) * 8)
    .toString(32)
    .padStart(7, '0')
    .replace(/./g, (digit) => BASE32[parseInt(digit, 32)]);
  const ofGke = {
    'goog-k8s-cluster-name': site.name,
    'goog-k8s-cluster-location': site.location,
    'goog-gke-cluster-id-base32': `${id}aaaa`,
  };
  return {
    path: `${site.zone}/disks/pvc-${uid}`,
    description: JSON.stringify({ ...fields, 'storage.gke.io/created-by': 'pd.csi.storage.gke.io' }),
    labels: { ...(labelled && ofGke), ...labels },
  };
}

export const route = (site: Site, instance: string) => ({
  ...{ path: `${site.shared}/routes/${site.tag.replace(/-node$/, '')}-${randomUUID()}`, description: 'k8s-node-route' },
  ...{ network: site.network, destRange: '10.244.0.0/24', nextHopInstance: instance },
});

/** Made by hand: each is for the cluster's nodes, or has its name or labels, and has no controller's fingerprint. */
export const lookAlikes = (site: Site) => [
  firewall(site, `allow-office-${site.id}`, 'For the office'),
  { path: `${site.region}/targetPools/k8s-${site.name}-${site.id}-api` },
  { path: `${site.region}/addresses/${site.name}-${site.id}-ingress` },
  { ...disk(site, 'default/db'), description: 'A boot disk' },
  { ...disk(site, 'default/db'), path: `${site.zone}/disks/restored-${site.id}` },
];
