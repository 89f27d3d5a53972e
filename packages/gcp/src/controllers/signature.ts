// The names and descriptions that the cloud controller and ingress-gce give to the parts of a load balancer.
import { firstOf, type ObjectName, type OwnerHint } from '@unmoor/core';
import { hashedSystemKey, ingressKey, serviceKey, sha256, shortHash, systemKey, type Key } from '../identity/keys.js';
import { KIND, type KindName } from '../kinds/names.js';
import { fieldsOf, objectAt, type Fields } from './description.js';

export const CLOUD_CONTROLLER = 'the GCE cloud controller';
const INGRESS_CONTROLLER = 'ingress-gce';

export interface Signature {
  /** Absent if only a part of the fingerprint is there. */
  readonly controller?: string;
  readonly detail: string;
  readonly owner?: OwnerHint | undefined;
  /** It serves all Services of its cluster. */
  readonly shared?: boolean | undefined;
  readonly keys: readonly Key[];
  /** The sets of resources that it is one of, the narrowest first. A firewall rule serves its narrowest. */
  readonly families: readonly string[];
}

type Parts = Readonly<Partial<Record<'uid' | 'u' | 'k' | 'hash', string>>>;

interface Form {
  readonly controller: string;
  readonly kinds: readonly KindName[];
  readonly name: RegExp;
  /** Whether the description confirms the name. Default: the controller writes none that would. */
  readonly confirms?: (fields: Fields, parts: Parts, description: string) => boolean;
  readonly shared?: boolean;
}

const { attachment, rule, proxy, map, backend, pool, check, certificate, neg, group, firewall, address } = KIND;
const A32 = 'a(?<uid>[\\da-f]{31})';
const U16 = '(?<u>[\\da-f]{16})';
const K8 = '(?<k>[\\da-z]{8})';
const HASH = '(?<hash>[\\da-z]{8})';
const exactly = (pattern: string): RegExp => new RegExp(`^${pattern}$`);

const serviceIn = (fields: Fields): string | undefined =>
  fields['kubernetes.io/service-name'] ?? fields['networking.gke.io/service-name'];
const namesService = (fields: Fields): boolean => Boolean(serviceIn(fields));
const namesIngress = (fields: Fields): boolean => Boolean(fields['kubernetes.io/ingress-name']);
const hashesService = (fields: Fields, { k = '', hash }: Parts): boolean =>
  shortHash(`${k};${serviceIn(fields)?.replace('/', ';') ?? ''}`) === hash;

const CLOUD_FORMS: readonly Omit<Form, 'controller'>[] = [
  { kinds: [rule, address, pool, backend, check, firewall], name: exactly(A32), confirms: namesService },
  { kinds: [firewall], name: exactly(`k8s-fw-${A32}(-deny|-ipv6)*`), confirms: namesService },
  { kinds: [firewall], name: exactly(`k8s-${A32}-http-hc`), confirms: namesService },
  { kinds: [firewall], name: exactly(`${A32}-hc`) },
  { kinds: [check], name: exactly(`k8s-${U16}-node`), shared: true },
  {
    ...{ kinds: [firewall], name: exactly(`k8s-${U16}-node-http-hc`), shared: true },
    confirms: (fields, { u }) => fields['kubernetes.io/cluster-id'] === u,
  },
  { kinds: [firewall], name: exactly(`k8s-${U16}-node-hc`), shared: true },
  { kinds: [backend], name: exactly(`k8s-${U16}-internal-[a-z]+-nmv1-[\\da-f]{16}`), shared: true },
  { kinds: [group], name: exactly(`k8s-ig--${U16}`), shared: true },
];

/** A name of the first generation that was too long ends in 0, with the cluster's ID cut short or lost. */
const V1_END = `(.+--${U16}|.+(?<=^.{62})0)`;

const INGRESS_FORMS: readonly Omit<Form, 'controller'>[] = [
  { kinds: [rule, proxy], name: exactly(`k8s2-(fr|fs|tp|ts)-${K8}-.+-${HASH}`), confirms: namesIngress },
  { kinds: [map], name: exactly(`k8s2-(um|rm)-${K8}-.+-${HASH}`) },
  { kinds: [address], name: exactly(`k8s2-fr-${K8}-.+-${HASH}`) },
  { kinds: [certificate], name: exactly(`k8s2-cr-${K8}-[\\da-z]{16}-[\\da-z]{16}`) },
  { kinds: [rule, proxy], name: exactly(`k8s-(fw|fws|tp|tps)-${V1_END}`), confirms: namesIngress },
  { kinds: [map], name: exactly(`k8s-um-${V1_END}`) },
  { kinds: [address], name: exactly(`k8s-fw-${V1_END}`) },
  { kinds: [certificate], name: exactly(`k8s-ssl-${V1_END}`) },
  { kinds: [backend], name: exactly('k8s1-(?<u>[\\da-f]{8})-.+-[\\da-f]{8}'), confirms: namesService },
  { kinds: [check], name: exactly('k8s1-(?<u>[\\da-f]{8})-.+-[\\da-f]{8}') },
  { kinds: [backend, check], name: exactly(`k8s-be-\\d+--${U16}`) },
  {
    ...{ kinds: [firewall], name: exactly(`k8s-fw-l7--${U16}`), shared: true },
    confirms: (_fields, _parts, description) => description === 'GCE L7 firewall rule',
  },
  { kinds: [check, firewall], name: exactly(`k8s2-${K8}-l4-shared-hc(-fw|-ipv6)*`), shared: true },
  {
    kinds: [rule, address, backend, check, firewall],
    name: exactly(`k8s2-((tcp|udp|l3)-)?${K8}-.+?-${HASH}(-fw|-deny|-ipv6)*`),
    confirms: hashesService,
  },
  {
    ...{ kinds: [attachment], name: exactly(`k8s1-sa-${K8}-.+-${HASH}`) },
    confirms: ({ k8sResource }) => Boolean(k8sResource),
  },
];

const FORMS: readonly Form[] = [
  ...CLOUD_FORMS.map((form) => ({ ...form, controller: CLOUD_CONTROLLER })),
  ...INGRESS_FORMS.map((form) => ({ ...form, controller: INGRESS_CONTROLLER })),
];

/** Newer and older forms, and those with an ID that someone has edited. */
const UNKNOWN_FORM = /^(k8s1-|k8s2-|gk3-mt\d-|k8s-(ig|fw-l7)($|--)|k8s-(be|um|tps?|fws?|ssl)-.*--)/;
const BALANCING = new Set([neg, ...FORMS.flatMap(({ kinds }) => kinds)]);

export function readSignature(kind: KindName, name: string, description = ''): Signature | undefined {
  if (!BALANCING.has(kind)) return undefined;
  const fields = fieldsOf(description);
  const known =
    kind === neg ? ofEndpointGroup(name, fields) : firstOf(FORMS, (it) => match(it, kind, name, description));
  if (known) return known;
  const isLike = namesService(fields) || namesIngress(fields) || fields['backend-ref'] !== undefined;
  if (!isLike && !UNKNOWN_FORM.test(name)) return undefined;
  const detail = "it has a controller's kind of name or description, in a form that unmoor does not know";
  return { detail, owner: ownerIn(fields), keys: [], families: [] };
}

function match(form: Form, kind: KindName, name: string, description: string): Signature | undefined {
  const found = form.kinds.includes(kind) ? form.name.exec(name) : null;
  if (!found) return undefined;
  const parts: Parts = found.groups ?? {};
  const { uid, u, k } = parts;
  const fields = fieldsOf(description);
  const keys = [uid && serviceKey(uid), u && ingressKey(u), k && hashedSystemKey(k)].flatMap((key) =>
    key ? [key] : [],
  );
  const named = form.shared ? undefined : ownerIn(fields);
  const owner = uid ? { ...named, kind: 'Service', uid } : named;
  if (form.confirms?.(fields, parts, description) === false) {
    return {
      detail: "it has a controller's name, but not the description that goes with it",
      owner,
      keys,
      families: [],
    };
  }
  const ofService = k && named?.kind === 'Service' ? [`system:${k}/${named.namespace}/${named.name}`] : [];
  const families = [...ofService, ...keys.map(({ key }) => key)];
  const detail = form.confirms ? `name ${name} and its description` : `name ${name}`;
  return { controller: form.controller, detail, owner, shared: form.shared, keys, families };
}

function ownerIn(fields: Fields): ObjectName | undefined {
  const published = /\/namespaces\/([^/]+)\/serviceattachments\/([^/]+)$/i.exec(fields.k8sResource ?? '');
  return (
    objectAt('Service', serviceIn(fields)) ??
    objectAt('Ingress', fields['kubernetes.io/ingress-name']) ??
    objectAt('ServiceAttachment', published?.slice(1).join('/'))
  );
}

/** Users may choose its name, so its description is the fingerprint. A generated name adds the cluster's other ID. */
function ofEndpointGroup(name: string, fields: Fields): Signature | undefined {
  const { 'cluster-uid': uid, namespace, 'service-name': service, port = '' } = fields;
  if (!uid || !namespace || !service) return undefined;
  const [, u = '', hash] = /^k8s1-([\da-f]{8})-.+-([\da-f]{8})$/.exec(name) ?? [];
  const isGenerated = sha256([u, namespace, service, port].join(';')).toString('hex').slice(0, 8) === hash;
  const keys = [systemKey(uid), ...(isGenerated ? [ingressKey(u)] : [])];
  return {
    ...{ controller: INGRESS_CONTROLLER, detail: `description with cluster-uid ${uid}`, keys },
    owner: { kind: 'Service', namespace, name: service },
    families: keys.map(({ key }) => key),
  };
}
