import { unique } from '../collections.js';
import { buildCorrelation, type Observations } from '../correlate/correlate.js';
import { carriesName, evidenceOf, liesOutside, type Finding } from '../correlate/finding.js';
import type { Memory } from '../correlate/memory.js';
import { namesOf, type Snapshot } from '../decide/case.js';
import { kindsToList } from '../decide/coverage.js';
import { keepMatcher } from '../decide/keep-flag.js';
import { isOfAnyCluster } from '../decide/life.js';
import { mayBeAnyClusters } from '../decide/namesakes.js';
import { isSelected } from '../decide/selection.js';
import { whereLifeCounts } from '../decide/survey.js';
import { messageOf, UnreachableError } from '../errors.js';
import type { Cluster } from '../model/cluster.js';
import type { Context } from '../model/context.js';
import type { Environment } from '../model/environment.js';
import type { Inventory, KubeObject } from '../model/object.js';
import type { Request } from '../model/request.js';
import type { Resource } from '../model/resource.js';
import { correlateInDetail } from './inspection.js';
import { listKinds } from './listing.js';
import { withNeeds } from './needs.js';
import type { Recheck } from './recheck.js';
import { rethrowIfFinal } from './retry.js';

interface Focus {
  /** Picks the resources whose details are read. */
  readonly matters?: (snapshot: Snapshot) => Iterable<Finding>;
  readonly recheck?: Recheck | undefined;
}

/** Looks at the cloud, and then at the cluster: in that order, a resource that was just made has its object. */
export async function takeSnapshot(
  request: Request,
  { provider, cluster, managed, outlasting, duringDestroy = false }: Environment,
  memory: Memory,
  context: Context,
  { matters = whatMatters, recheck }: Focus = {},
): Promise<Snapshot> {
  const takenAt = context.clock.now();
  const kinds = kindsToList(request, provider.kinds);
  const listing = await listKinds(recheck ? kinds.map(recheck) : kinds, context, request.named, new Set(memory.keys()));
  const { deniedKinds } = listing;
  const isExcused = ([name]: readonly [string, string]): boolean =>
    duringDestroy && deniedKinds.has(name) && kinds.some((kind) => kind.name === name && kind.optional);
  const forbidden = new Map([...listing.failedKinds].filter(isExcused));
  const failedKinds = new Map([...listing.failedKinds].filter(([name]) => !forbidden.has(name)));
  const wishes = { keeps: keepMatcher(request.keep, provider), lasting: duringDestroy ? outlasting : managed };
  const resources = await withNeeds(listing.resources, kinds, wishes, context);
  const drains = request.operation === 'teardown';
  const wanted = { forDrain: drains, withIds: provider.idSelector !== undefined };
  const { inventory, unreachable } = cluster ? await readCluster(cluster, context, wanted) : {};
  const names = namesOf(request);
  const mode = {
    named: names.length > 0,
    readsCluster: !!cluster,
    drains,
    duringDestroy,
  };
  const clockOffsetMs = provider.clockOffsetMs?.() ?? 0;
  const { scope } = provider;
  const frame = { request, scope, mode, names, inventory, unreachable, takenAt, clockOffsetMs, forbidden, deniedKinds };
  const inspected = await correlateInDetail(
    {
      ...selectionIn(request),
      knowledge: provider,
      resources,
      failedKinds,
      inventory,
      objects: inventory?.objects,
      memory,
    },
    (correlation) => matters({ ...frame, ...correlation }),
    context,
    { guessFirst: true },
  );
  return { ...frame, ...inspected };
}

/** The snapshot as it would be if its listings had shown these resources and objects. */
export function reviseSnapshot(
  snapshot: Snapshot,
  resources: readonly Resource[],
  objects: readonly KubeObject[],
  memory: Memory,
): Snapshot {
  const { request, knowledge, failedKinds, inventory } = snapshot;
  const live = inventory && { inventory, objects };
  const correlation = buildCorrelation({ ...selectionIn(request), knowledge, resources, failedKinds, ...live, memory });
  return { ...snapshot, ...correlation, inventory: inventory && { ...inventory, objects } };
}

export function selectionIn(request: Request): Pick<Observations, 'names' | 'network' | 'named' | 'adopt'> {
  return { names: namesOf(request), network: request.network, named: request.named, adopt: request.adopt };
}

/** A cluster that cannot be read has an inventory in which nothing is listed, never an empty one. */
export async function readCluster(
  cluster: Cluster,
  context: Context,
  options?: Parameters<Cluster['inventory']>[1],
): Promise<{ inventory: Inventory; unreachable: boolean }> {
  try {
    return { inventory: await cluster.inventory(context, options), unreachable: false };
  } catch (error) {
    rethrowIfFinal(error, context);
    const inventory = { objects: [], listedKinds: [], failures: [messageOf(error)] };
    return { inventory, unreachable: error instanceof UnreachableError };
  }
}

function whatMatters(snapshot: Snapshot): Finding[] {
  const { graph, request, inventory } = snapshot;
  const inScope = graph.findings.filter((finding) => !liesOutside(finding, request.network));
  const chosen = inScope.filter((finding) => finding.links.length > 0 || isSelected(finding, snapshot));
  const asked = snapshot.mode.named ? chosen.filter(({ identity }) => identity === 'adopted') : chosen;
  const others = unique(asked.flatMap(({ clusters }) => clusters)).filter((name) => !snapshot.names.includes(name));
  // Another managed cluster's endpoint can show that the context is the wrong one.
  const mayBeContext = (finding: Finding): boolean =>
    inventory !== undefined && !finding.resource.machine && !finding.kind.data && !!evidenceOf(finding, 'life');
  const witnesses = graph.findings
    .filter((finding) => finding.kind.showsLife && !liesOutside(finding, whereLifeCounts(snapshot)))
    .filter((finding) => carriesName(finding, snapshot.names) || mayBeContext(finding));
  const asksOfAll = !snapshot.mode.named && chosen.some((finding) => mayBeAnyClusters(finding, snapshot.knowledge));
  const ofOthers = asksOfAll ? graph.findings.filter(isOfAnyCluster) : snapshot.membersOf(others);
  return [...chosen, ...witnesses, ...ofOthers.filter(({ kind }) => kind.showsLife)];
}
