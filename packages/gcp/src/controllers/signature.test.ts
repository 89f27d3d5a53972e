import { expect, test } from 'vitest';
import { shortHash } from '../identity/keys.js';
import { readSignature } from './signature.js';

const A32 = 'a0123456789abcdef0123456789abcde';
const U16 = '0123456789abcdef';
const L4 = 'k8s2-7kpbhpki-namespace-name-956p2p7x';
const ofService = (prefix, name = 'namespace/name') => `{"${prefix}/service-name" : "${name}"}`;
const [SVC, L4_SVC] = [ofService('kubernetes.io'), ofService('networking.gke.io')];

test("the hash is ingress-gce's", () => {
  const hashed = ['kubesystem-uid1', 'kubesystem-uid1;namespace;name', '7kpbhpki;namespace;name'];
  expect(hashed.map(shortHash)).toEqual(['7kpbhpki', 'uhmwf5xi', '956p2p7x']);
});

test.each([
  ['forwarding-rule', A32, L4_SVC, `service:${A32.slice(1)}`],
  ['firewall-rule', `k8s-fw-${A32}-deny`, SVC, `service:${A32.slice(1)}`],
  ['firewall-rule', `${A32}-hc`, '', `service:${A32.slice(1)}`],
  ['backend-service', `k8s-${U16}-internal-tcp-nmv1-${U16}`, '', 'ingress:01234567'],
  ['url-map', `k8s-um-default-shop--${U16}`, '', 'ingress:01234567'],
  ['url-map', `k8s-um-${'x'.repeat(50)}--0120`, '', ''],
  ['firewall-rule', `${L4}-fw-ipv6`, L4_SVC, 'system:7kpbhpki'],
  ['forwarding-rule', L4.replace('k8s2', 'k8s2-udp'), L4_SVC, 'system:7kpbhpki'],
])('%s %s is a controller’s', (kind, name, description, keys) => {
  const signature = readSignature(kind, name, description);
  expect([signature.controller, signature.keys.map(({ key }) => key).join()]).toEqual([expect.any(String), keys]);
});

test.each([
  ['target-pool', A32, 'Made by hand'],
  ['target-pool', 'copy-of-web', SVC],
  ['firewall-rule', `k8s-${U16}-node-http-hc`, '{"kubernetes.io/cluster-id":"another"}'],
  ['backend-service', L4, ofService('networking.gke.io', 'namespace/other')],
  ['instance-group', 'k8s-ig', ''],
  ['network-endpoint-group', 'gk3-mt1-01234567-a-b-80-01234567', ''],
])('%s %s has only a part of a fingerprint', (kind, name, description) => {
  expect(readSignature(kind, name, description)).toEqual(
    expect.not.objectContaining({ controller: expect.anything() }),
  );
  expect(readSignature(kind, name, description)).toBeDefined();
});

test.each([
  ['target-pool', `${A32}-copy`],
  ['firewall-rule', 'k8s-allow-office'],
  ['disk', A32],
])('%s %s has none', (kind, name) => {
  expect(readSignature(kind, name, '{not JSON')).toBeUndefined();
});
