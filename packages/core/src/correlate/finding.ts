import type { Evidence, OwnerHint } from '../model/evidence.js';
import type { KubeObject } from '../model/object.js';
import type { Kind } from '../model/provider.js';
import type { Resource } from '../model/resource.js';

/** Why a resource and a live object belong together. A handle or a UID is exact; a name may be a namesake's. */
export interface Link {
  readonly object: KubeObject;
  readonly via: 'handle' | 'uid' | 'name';
}

/** A node of the resource graph: one resource, its neighbours, and all that is known of whose it is. */
export interface Finding {
  readonly resource: Resource;
  readonly kind: Kind;
  uses: readonly Finding[];
  usedBy: readonly Finding[];
  /** Those that rely on it without holding it. */
  neededBy: readonly Finding[];
  /** What it is attached to. */
  anchors: readonly Finding[];
  attachments: readonly Finding[];
  /** See {@link Resource.outlasts}. */
  outlasts: readonly Finding[];
  /** What it is a part of. */
  whole: Finding | undefined;
  /** The cloud is removing it: it says so, or it is a part of something that is gone. */
  leaving: boolean;
  evidence: readonly Evidence[];
  /** The controller whose fingerprint it bears. */
  controller: string | undefined;
  clusters: readonly string[];
  /** Where `clusters` comes from. Only what is `recorded` on the resource can vouch for a context. */
  identity: 'recorded' | 'object' | 'inherited' | 'remembered' | 'adopted';
  owners: readonly OwnerHint[];
  links: readonly Link[];
}

// Most lists stay empty, and sharing one keeps a large account small.
const NONE: readonly never[] = Object.freeze([]);
const SHORT = 6;

export function createFinding(resource: Resource, kind: Kind): Finding {
  return {
    resource,
    kind,
    uses: NONE,
    usedBy: NONE,
    neededBy: NONE,
    anchors: NONE,
    attachments: NONE,
    outlasts: NONE,
    whole: undefined,
    leaving: resource.leaving === true,
    evidence: NONE,
    controller: undefined,
    clusters: NONE,
    identity: 'recorded',
    owners: NONE,
    links: NONE,
  };
}

/** Appends to one of a finding's lists, and returns the list to store. */
export function appended<Value>(list: readonly Value[], value: Value): readonly Value[] {
  if (list === NONE) return [value];
  // The first push reserves room for some twenty more, which in a large account is mostly waste.
  if (list.length < SHORT) return list.toSpliced(list.length, 0, value);
  (list as Value[]).push(value);
  return list;
}

export function addEvidence(finding: Finding, evidence: Evidence): void {
  // An empty name identifies nothing.
  if ((evidence.type === 'cluster' || evidence.type === 'user') && evidence.cluster.trim() === '') return;
  finding.evidence = appended(finding.evidence, evidence);
  if (evidence.type === 'fingerprint') finding.controller ??= evidence.controller;
  else if (evidence.type === 'owner') finding.owners = appended(finding.owners, evidence.owner);
  else if (evidence.type === 'cluster' && !finding.clusters.includes(evidence.cluster)) {
    if (evidence.vouching && finding.identity === 'recorded') finding.identity = 'object';
    finding.clusters = appended(finding.clusters, evidence.cluster);
  }
}

type EvidenceOf<Type extends Evidence['type']> = Extract<Evidence, { type: Type }>;

export function evidenceOf<Type extends Evidence['type']>(finding: Finding, type: Type): EvidenceOf<Type> | undefined {
  return finding.evidence.find((evidence): evidence is EvidenceOf<Type> => evidence.type === type);
}

export function allEvidenceOf<Type extends Evidence['type']>(finding: Finding, type: Type): EvidenceOf<Type>[] {
  return finding.evidence.filter((evidence): evidence is EvidenceOf<Type> => evidence.type === type);
}

export function carriesName(finding: Finding, names: readonly string[]): boolean {
  return finding.clusters.some((cluster) => names.includes(cluster));
}

/** It names clusters, and none of them is among these. */
export function belongsElsewhere(finding: Finding, names: readonly string[]): boolean {
  return finding.clusters.length > 0 && !carriesName(finding, names);
}

export function liesOutside(finding: Finding, network: string | undefined): boolean {
  return network !== undefined && finding.resource.network !== undefined && finding.resource.network !== network;
}

export function hasExactLink(finding: Finding): boolean {
  return finding.links.some(({ via }) => via !== 'name');
}

/** The user named it exactly, which stands for identity and fingerprint. */
export function isVouchedFor(finding: Finding): boolean {
  return finding.identity === 'adopted' || evidenceOf(finding, 'named') !== undefined;
}

export function isKnownNode(finding: Finding): boolean {
  return finding.links.some(({ object }) => object.kind === 'Node');
}

export function idOf(finding: Finding): string {
  return finding.resource.id;
}

/** "security group sg-1 (web)". An ID that contains the name is long, and the name says enough. */
export function describe({ kind, resource: { id, name } }: Pick<Finding, 'kind' | 'resource'>): string {
  if (!name) return `${kind.label} ${id}`;
  return id.includes(name) ? `${kind.label} ${name}` : `${kind.label} ${id} (${name})`;
}

export function remedyFor(finding: Finding): string | undefined {
  return evidenceOf(finding, 'foreign')?.remedy ?? finding.kind.remedy?.(finding.resource);
}
