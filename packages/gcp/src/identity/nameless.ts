// What no chain ties to a name. It still forms groups, by its IDs.
import { sortBy, type Evidence, type Resource } from '@unmoor/core';
import { isOfGateway } from '../controllers/gateways.js';
import { fieldsOf } from '../controllers/description.js';
import { ID_SELECTOR } from '../options.js';
import { KIND } from '../kinds/names.js';
import { detailsOf } from '../kinds/record.js';
import { keysOf } from './chains.js';
import { isGkeCluster, type Findings } from './choice.js';
import { hasTwoSystems } from './copied-id.js';
import type { Key } from './keys.js';
import { ofNodeTag } from './origins.js';

export function namelessEvidence(resource: Resource, findings: Findings): Evidence[] {
  const { chains, choice, around } = findings;
  if (isOfGateway(resource)) return ofOtherGateway(resource, findings);
  // The longest is the one that people can look up: the UID of kube-system, or the whole ingress-uid.
  const ids = sortBy(idsAmong(chains.groupOf(keysOf(resource))), ({ text }) => `${99 - text.length}${text}`);
  const [cluster] = around.clusterNames;
  const [shown] = ids;
  if (!shown) return [];

  const given = ids.flatMap(({ key }) => choice.given.get(key) ?? []);
  const [vouched] = [...given, ...ids.flatMap(({ key }) => choice.live.get(key) ?? [])];
  if (cluster === undefined || !vouched) {
    const detail = `it carries the ID ${shown.text}, and nothing ties that to a cluster's name`;
    const isAtWork = resource.kind !== KIND.pool && !!resource.targets?.length;
    const suspicion: Evidence = { type: 'suspect', detail, decidedBy: { flag: ID_SELECTOR, value: shown.text } };
    return isAtWork && cluster !== undefined ? [suspicion, { type: 'exempt', detail: 'it has members' }] : [suspicion];
  }
  const [own] = keysOf(resource);
  const isOwnProven = own?.type === 'system' && (choice.given.has(own.key) || choice.live.has(own.key));
  if (!isOwnProven && hasTwoSystems(ids, choice))
    return [{ type: 'suspect', detail: 'two clusters share its ingress-uid' }];

  const detail = `${given.length > 0 ? `--${ID_SELECTOR}` : 'the live cluster'} has the ID ${vouched.text}`;
  const spellings = (hasTwoSystems(ids, choice) && own ? [own] : ids).map(
    (id) => (choice.given.get(id.key) ?? choice.live.get(id.key) ?? id).text,
  );
  return [
    { type: 'cluster', cluster, vouching: true, detail },
    ...spellings.map((id): Evidence => ({ type: 'cluster-id', id, detail: `ID ${id}` })),
    ...doubtOfDeath(resource, shown, findings),
  ];
}

const idsAmong = (keys: readonly Key[]): Key[] => keys.filter(({ type }) => type !== 'service');

/** A cluster that is scaled to zero shows only in GKE's list. One whose own ID is not known may be the one with this. */
function doubtOfDeath({ network }: Resource, id: Key, { chains, choice, around }: Findings): Evidence[] {
  // An earlier listing, or the live cluster, has tied the ID to a node tag.
  const isTied = [...choice.given.values()].some(
    ({ type, text }) => type === 'gke' || (type === 'name' && text.length !== 8),
  );
  if (around.live !== undefined) return [];
  // A successor's ID is the one that a user is most likely to give by mistake.
  const suspects = chains.roots.filter(({ name }) => !isTied || around.clusterNames.includes(name));
  const unaccounted = suspects.flatMap(({ resources }) => {
    const cluster = resources.find((it) => isGkeCluster(it) && (network ?? it.network) === it.network);
    return cluster && !resources.some((it) => keysOf(it).some(({ type }) => type === id.type)) ? cluster : [];
  });
  return unaccounted.slice(0, 1).map(({ name = '' }) => ({
    type: 'life',
    doubtful: true,
    detail: `the ID ${id.text} may be that of GKE cluster ${name}`,
  }));
}

/** A hint is too little to delete a Gateway's resource by, but enough to leave it out of another cluster's report. */
function ofOtherGateway(resource: Resource, { around: { clusterNames } }: Findings): Evidence[] {
  const described = /\/clusters\/([^/]+)$/.exec(fieldsOf(resource.description).k8sCluster ?? '')?.[1];
  const tagged = detailsOf(resource)
    .networkTags?.map(ofNodeTag)
    .find(({ exact }) => !exact)?.name;
  const cluster = described ?? tagged;
  const mayBeOurs =
    cluster === undefined ||
    clusterNames.some((name) => name.startsWith(cluster) || name.startsWith(`gke-${cluster}-`));
  return mayBeOurs || clusterNames.length === 0
    ? []
    : [{ type: 'cluster', cluster, vouching: true, detail: `it names ${cluster}` }];
}
