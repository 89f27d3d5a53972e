import { addTo, sortBy } from '../collections.js';
import { UsageError } from '../errors.js';
import type { Kind } from '../model/provider.js';
import type { Reference, Resource } from '../model/resource.js';
import { appended, createFinding, idOf, type Finding } from './finding.js';

export interface Graph {
  readonly findings: readonly Finding[];
  /** The findings that have this ID or handle. */
  find(reference: Reference): readonly Finding[];
  get(id: string): Finding | undefined;
}

/** Resolves every reference between the resources. `failedKinds` are those that could not be listed. */
export function buildGraph(
  resources: readonly Resource[],
  kinds: readonly Kind[],
  failedKinds: ReadonlyMap<string, string>,
): Graph {
  const kindsByName = new Map(kinds.map((kind) => [kind.name, kind]));
  const byId = new Map<string, Finding>();
  const byHandle = new Map<string, Finding[]>();
  for (const resource of resources) {
    const kind = kindsByName.get(resource.kind);
    if (!kind) throw new UsageError(`${resource.id} is of the kind "${resource.kind}", which the provider lacks`);
    const earlier = byId.get(resource.id)?.kind;
    if (earlier && earlier !== kind && !earlier.background && !kind.background) {
      throw new UsageError(
        `a ${earlier.label} and a ${kind.label} both have the ID ${resource.id}; IDs must be unique`,
      );
    }
    // A listing that shifts between pages can show a resource twice.
    if (earlier) continue;
    const finding = createFinding(resource, kind);
    byId.set(resource.id, finding);
    for (const handle of resource.handles ?? []) {
      if (handle !== '' && handle !== resource.id) addTo(byHandle, handle, finding);
    }
  }
  // What shares a handle must not be named in the order in which the cloud happened to list it.
  for (const [handle, sharers] of byHandle) if (sharers.length > 1) byHandle.set(handle, sortBy(sharers, idOf));

  const find = (reference: Reference): readonly Finding[] => {
    const exact = byId.get(reference);
    const others = byHandle.get(reference);
    if (!exact) return others ?? [];
    return others ? [exact, ...others] : [exact];
  };
  const findings = [...byId.values()];
  for (const finding of findings) connect(finding, find, failedKinds);
  return { findings, find, get: (id) => byId.get(id) };
}

function connect(finding: Finding, find: Graph['find'], failedKinds: ReadonlyMap<string, string>): void {
  const { uses = [], mayUse = [], usedBy = [], needs = [], attachedTo = [], outlasts, partOf } = finding.resource;
  for (const reference of uses) for (const used of find(reference)) hold(finding, used);
  for (const reference of mayUse) for (const used of find(reference)) hold(finding, used);
  for (const reference of usedBy) for (const user of find(reference)) hold(user, finding);
  for (const needed of needs.flatMap(find)) needed.neededBy = appended(needed.neededBy, finding);
  for (const reference of attachedTo) {
    for (const anchor of find(reference)) {
      finding.anchors = appended(finding.anchors, anchor);
      anchor.attachments = appended(anchor.attachments, finding);
    }
  }
  if (outlasts) finding.outlasts = outlasts.flatMap(find);
  if (partOf === undefined) return;
  finding.whole = find(partOf).find((whole) => whole !== finding);
  finding.leaving ||= finding.whole
    ? finding.whole.resource.leaving === true
    : !finding.kind.blockedBy?.some((kind) => failedKinds.has(kind));
}

function hold(user: Finding, used: Finding): void {
  if (user === used) return;
  user.uses = appended(user.uses, used);
  used.usedBy = appended(used.usedBy, user);
}

function leadTo(finding: Finding, references: readonly Reference[] | undefined, graph: Graph): boolean {
  return references?.some((reference) => graph.find(reference).includes(finding)) === true;
}

/** The user's hold on it rests on a name. */
export function holdsByName(user: Finding, finding: Finding, graph: Graph): boolean {
  return leadTo(finding, user.resource.mayUse, graph);
}

/** Those that are known to use it, and not only may. */
export function knownUsers(finding: Finding, graph: Graph): Finding[] {
  return finding.usedBy.filter(
    (user) => !holdsByName(user, finding, graph) || leadTo(finding, user.resource.uses, graph),
  );
}
