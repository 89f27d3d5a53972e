// Turns the chains of a listing into evidence of whose each resource is.
import { STAMP, unique, type Controller, type Evidence, type Resource } from '@unmoor/core';
import type { Place } from '../api/project.js';
import { perListing } from '../controllers/per-listing.js';
import { ID_SELECTOR } from '../options.js';
import { detailsOf } from '../kinds/record.js';
import { covers, locationOf, projectOf, regionOf } from '../paths.js';
import { followChains, keysOf, liesOutsideRegion, type Root } from './chains.js';
import { chooseClusters, isGkeCluster, mayBeCutFrom, nodeTagsFor, type Findings } from './choice.js';
import { coversTwoClusters, doubtOfCopy } from './copied-id.js';
import type { Key } from './keys.js';
import { namelessEvidence } from './nameless.js';
import { isOfThisProject, lifeElsewhere, type Presence, takePresence } from './shared-vpc.js';

export function clusterIdentity(place: Place): Controller {
  const survey = perListing((around): Findings & { presence: Presence; elsewhere: Set<Root>; mixed: Set<Root> } => {
    const chains = followChains(around);
    const choice = chooseClusters(chains, around, place);
    const elsewhere = new Set(chains.roots.filter((root) => liesOutsideRegion(root, place.region)));
    return {
      chains,
      around,
      elsewhere,
      mixed: new Set(chains.roots.filter((root) => coversTwoClusters(root, choice))),
      choice,
      presence: takePresence(chains, around, place),
    };
  });
  return {
    name: 'cluster identity',
    recognise(resource, around) {
      const findings = survey(around);
      const { chains, choice, presence, elsewhere, mixed } = findings;
      const ends = chains.endsOf(resource);
      const location = locationOf(resource.id);
      const isOutside =
        location === undefined
          ? ends.some(({ root }) => elsewhere.has(root))
          : !covers(regionOf(place.region), location);
      const bounds: Evidence[] = isOutside
        ? [{ type: 'exempt', detail: `it lies outside --region ${place.region}` }]
        : [];
      if (ends.length === 0)
        return [...bounds, ...namelessEvidence(resource, findings), ...ofStamp(resource, findings)];

      const isInHost = projectOf(resource.id) === place.host?.id;
      const [first] = ends;
      if (first && isInHost && !isOfThisProject(resource, first.root, presence, choice)) {
        return [...bounds, ...ofOtherProject(resource, first.root, findings)];
      }
      const sole = ends.length === 1 ? first?.root : undefined;
      const doubts = sole && mixed.has(sole) ? doubtOfCopy(resource, sole, findings) : [];
      if (doubts.length > 0 && sole && around.clusterNames.includes(choice.nameOf(sole).name))
        return [...bounds, ...doubts];

      const named = ends.flatMap(({ root, detail }) => ofRoot(root, detail, findings));
      const ids = sole ? idsOf(resource, sole, findings) : [];
      const life = sole && isInHost && !around.live ? lifeElsewhere(sole, presence) : [];
      return [...bounds, ...named, ...ids, ...life, ...ofGke(resource)];
    },
  };
}

function ofRoot(root: Root, detail: string, { choice, around }: Findings): Evidence[] {
  const { name: cluster, vouching, namesake } = choice.nameOf(root);
  const evidence: Evidence[] = [{ type: 'cluster', cluster, vouching, detail }];
  if (namesake) evidence.push({ type: 'namesake', name: root.name, id: root.key.text, detail: whereAndWhen(root) });
  const doubt = around.clusterNames.includes(cluster) ? undefined : doubtAbout(root, around.clusterNames);
  return doubt ? [...evidence, doubt] : evidence;
}

function whereAndWhen({ location, resources }: Root): string {
  const place = location ?? resources.flatMap(({ id }) => locationOf(id) ?? [])[0];
  return `${resources.some(isGkeCluster) ? 'GKE knows it' : 'GKE does not know it'}${place ? `, in ${place}` : ''}`;
}

function doubtAbout(root: Root, names: readonly string[]): Evidence | undefined {
  const name = names.find((it) => (root.gke ? mayBeCutFrom(root, it) : nodeTagsFor(it).includes(root.name)));
  if (name === undefined) return undefined;
  const decidedBy = { flag: root.gke ? ID_SELECTOR : 'cluster-alias', value: root.key.text };
  return { type: 'suspect', decidedBy, detail: `its node tag ${root.key.text} may be that of cluster ${name}` };
}

/** The IDs by which a later listing finds this cluster, once what names it has been deleted. */
function idsOf(resource: Resource, root: Root, { chains, choice }: Findings): Evidence[] {
  const isSole = (key: Key): boolean => key.type !== 'service' && chains.rootsOf(key).length === 1;
  const { vouching } = choice.nameOf(root);
  const isNeeded = root.gke || vouching === true || keysOf(resource).length > 0;
  const keys = [...(isNeeded ? [root.key] : []), ...keysOf(resource).filter(isSole)];
  const fullest = (key: Key): Key => chains.groupOf([key]).find((it) => it.key === key.key) ?? key;
  const ids = keys.map((key) => (choice.given.get(key.key) ?? choice.live.get(key.key) ?? fullest(key)).text);
  return unique(ids).map((id) => ({ type: 'cluster-id', id, detail: `ID ${id}` }));
}

function ofGke(resource: Resource): Evidence[] {
  if (!isGkeCluster(resource)) return [];
  const { status = 'present' } = detailsOf(resource);
  return [{ type: 'life', ending: status === 'STOPPING', detail: `GKE knows it as ${status}` }];
}

/** A host project also has the rules of clusters in its other service projects, whose nodes cannot be seen from here. */
function ofOtherProject(resource: Resource, root: Root, { choice, around }: Findings): Evidence[] {
  const { name } = choice.nameOf(root);
  const detail = `it is in the host project, and may serve a cluster ${name} of another service project`;
  const key = root.gke ? root.key : keysOf(resource).find(({ type }) => type !== 'service');
  if (around.clusterNames.length > 0 && !around.clusterNames.includes(name))
    return [{ type: 'cluster', cluster: name, detail }];
  return [{ type: 'suspect', detail, decidedBy: key && { flag: ID_SELECTOR, value: key.text } }];
}

/** A stamp holds only a name, so it may be that of a namesake that is alive. */
function ofStamp({ id, tags }: Resource, { chains, choice, around }: Findings): Evidence[] {
  const name = tags[STAMP.cluster];
  if (name === undefined || around.objectsAt(id).length > 0) return [];
  const namesakes = chains.roots.filter((root) => root.name === name && choice.nameOf(root).name !== name);
  const others = namesakes.filter(({ resources }) => resources.some(isGkeCluster));
  return others.map(({ key }) => ({ type: 'user', cluster: key.text, detail: `it is also called ${name}` }));
}
