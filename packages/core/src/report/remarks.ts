import { unique } from '../collections.js';
import { findAdopted } from '../correlate/correlate.js';
import {
  allEvidenceOf,
  carriesName,
  describe,
  evidenceOf,
  idOf,
  liesOutside,
  type Finding,
} from '../correlate/finding.js';
import { ownersOf } from '../correlate/owners.js';
import type { Case, Snapshot, Survey } from '../decide/case.js';
import { keepMatcher, keepNamesOf, piecesOf, spellingsOfKind } from '../decide/keep-flag.js';
import { describeNetwork } from '../decide/namesakes.js';
import { namesOn } from '../decide/wishes.js';
import { UsageError } from '../errors.js';
import type { ObjectName } from '../model/object.js';
import type { Problem } from '../model/report.js';
import { flagWith, listSome } from '../words.js';

/**
 * What the user named and the first listing does not have. A typing error looks just like a job already done.
 * Throws if a name cannot mean what the user took it to mean.
 */
export function remarksOn({ snapshot, survey }: Case): Problem[] {
  const { names, request } = snapshot;
  const pattern = names.find((name) => /[*?[\]{},|]/.test(name) && snapshot.membersOf([name]).length === 0);
  if (pattern !== undefined) {
    throw new UsageError(
      `"${pattern}" is a pattern, and a sweep takes one exact name; \`unmoor scan\` lists the names`,
    );
  }
  const unnamed = names.length > 0 && survey.members.length === 0;
  const untagged = !unnamed && request.tags.length > 0 && survey.selected.size === 0;
  const tags = request.tags.map(({ key, value }) => (value === undefined ? key : `${key}=${value}`));
  const unadopted = (request.adopt ?? []).filter((reference) => !findAdopted(reference, snapshot));
  const exists = (reference: string): boolean => snapshot.graph.find(reference).length > 0;
  const unmatched = [
    ['keep', unmatchedKeeps(snapshot, survey.selected)] as const,
    ['adopt', unadopted.filter((reference) => !exists(reference))] as const,
    ...unmatchedSelectors(snapshot),
    ...unmatchedIds(snapshot, survey.members),
  ];
  const misses = [
    ...(unnamed ? [`nothing here carries the cluster name ${names.join(' or ')}`] : []),
    ...(untagged ? [`nothing here has the tag ${tags.join(' and the tag ')}; each must match exactly`] : []),
  ];
  return [
    ...misses.map((message) => ({ message, code: 'no-match' })),
    ...wrongNetwork(snapshot, survey).map((message) => ({ message, code: 'caveat' })),
    ...otherNamesakes(snapshot).map((message) => ({ message, code: 'namesake' })),
    ...unadopted.filter(exists).map((reference) => ({
      message: `--adopt ${reference} takes nothing: it names a node, a part of the network, or more than one resource`,
    })),
    ...unmatched.flatMap(([flag, values]) =>
      values.length > 0 ? { message: `--${flag} ${listSome(values)} matches nothing here` } : [],
    ),
  ];
}

/** A managed cluster of the name lies outside `--network`, and nothing of the name inside it. */
function wrongNetwork({ request: { network }, mode, graph }: Snapshot, { members, networks }: Survey): string[] {
  if (!mode.named || network === undefined || networks.includes(network)) return [];
  return members.flatMap((it) =>
    it.kind.controlPlane && liesOutside(it, network)
      ? `${describe(it)} is in ${describeNetwork(it.resource.network ?? '', graph)}, not in --network ${network}`
      : [],
  );
}

function otherNamesakes({ graph, names, knowledge: { idSelector } }: Snapshot): string[] {
  if (idSelector === undefined) return [];
  const others = graph.findings.flatMap((it) => (carriesName(it, names) ? [] : (evidenceOf(it, 'namesake') ?? [])));
  const say = ({ name, id, detail }: (typeof others)[number]): string =>
    `another cluster called ${name} (${detail}) is left alone; ${flagWith(idSelector, id)} would pick it`;
  return unique(others.map(say)).sort();
}

/** The sweep stage of a destroy is given the IDs that the drain found, and most of those are gone by then. */
function unmatchedIds({ request, knowledge, mode }: Snapshot, members: readonly Finding[]): [string, string[]][] {
  const { idSelector } = knowledge;
  if (idSelector === undefined || mode.duringDestroy) return [];
  const found = new Set(members.flatMap((it) => allEvidenceOf(it, 'cluster-id')).map(({ id }) => id));
  return [[idSelector, (request.named[idSelector] ?? []).filter((id) => !found.has(id))]];
}

/** The values of `--keep` that name nothing. Throws for one that nearly does. */
export function unmatchedKeeps(snapshot: Snapshot, selected: ReadonlySet<Finding>): string[] {
  const { request, graph, inventory, names } = snapshot;
  if (request.keep.length === 0) return [];
  const known = graph.findings.flatMap((finding) => [
    ...keepNamesOf(finding, names),
    ...(finding.resource.contents ?? []).flatMap(namesOn),
  ]);
  const live = inventory?.objects.flatMap((object) => [object, ...(object.dependents ?? [])]) ?? [];
  const matches = (value: string): boolean => {
    const matcher = keepMatcher([value], snapshot.knowledge);
    return matcher.anyOf(known) || live.some((object) => matcher.object(object));
  };
  const unmatched = request.keep.flatMap((value) => (known.includes(value) ? [] : piecesOf(value)));
  const missing = unmatched.filter((value) => !matches(value));
  const objects = missing.length > 0 ? [...live, ...graph.findings.flatMap(ownersOf)] : [];
  const texts = [...selected].flatMap((finding) => keepNamesOf(finding, names));
  const namespaces = [...selected].flatMap(ownersOf).map(({ namespace }) => namespace);
  // Some other cluster or resource of the account may happen to be called like one of the cluster's namespaces.
  const isBareNamespace = (value: string): boolean => namespaces.includes(value) && !keepMatcher([value]).anyOf(texts);
  const near =
    request.keep.flatMap(piecesOf).find(isBareNamespace) ??
    request.keep.find((value) => /[[{]/.test(value) && piecesOf(value).some((piece) => missing.includes(piece))) ??
    missing.find((value) => isPartOf(value, texts) || nearlyNames(value, objects, snapshot));
  if (near === undefined) return missing;
  const forms = 'an ID, a name, KIND/NAMESPACE/NAME or Namespace/NAME, as the plan shows it';
  throw new UsageError(`${flagWith('keep', near)} would keep nothing; write ${forms}`);
}

/** It is one or more whole segments of an ID, a name or a tag. */
function isPartOf(value: string, texts: readonly string[]): boolean {
  const segments = (text: string): string => `/${text.toLowerCase().replace(/[:=]/g, '/')}/`;
  return texts.some((text) => segments(text).includes(segments(value)));
}

/** A value that names nothing may be something already gone. One that nearly names something is a mistake. */
function nearlyNames(value: string, objects: readonly ObjectName[], { graph, names, inventory }: Snapshot): boolean {
  const [head = '', ...tail] = value.split('/');
  const kinds = ['Namespace', ...(inventory?.listedKinds ?? []), ...objects.map(({ kind }) => kind)];
  const isKind = kinds.some((kind) => spellingsOfKind(kind).includes(head.toLowerCase()));
  // `Service/api` lacks its namespace, and `Deployment/shop/api` has a kind that stands for no resource.
  const matcher = keepMatcher([value, ...(isKind && tail.length > 1 ? [] : [tail.join('/')])]);
  return (
    matcher.anyOf(names) ||
    objects.some(({ namespace, name }) => matcher.anyOf([namespace || name, name, `${namespace}/${name}`])) ||
    keepMatcher(value.split(/[/:;=]/)).anyOf(value.includes('*') ? [] : graph.findings.map(idOf))
  );
}

function unmatchedSelectors({ request, graph, knowledge, failedKinds }: Snapshot): [string, string[]][] {
  return knowledge.kinds.flatMap(({ name, selector }): [string, string[]][] => {
    const values = selector === undefined ? [] : (request.named[selector] ?? []);
    if (selector === undefined || values.length === 0 || failedKinds.has(name)) return [];
    const resources = graph.findings.flatMap(({ resource }) => (resource.kind === name ? resource : []));
    const known = new Set(resources.flatMap((resource) => [resource.id, resource.name, ...(resource.handles ?? [])]));
    return [[selector, values.filter((value) => !known.has(value))]];
  });
}
