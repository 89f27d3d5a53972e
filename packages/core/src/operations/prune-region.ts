// The part of a prune that works in one region.
import { unique } from '../collections.js';
import { matchesIn, wishesIn, type Census, type Exception, type WhyUntouched } from '../decide/prune-choice.js';
import { takeSurvey } from '../decide/survey.js';
import { hasDeletions } from '../decide/tally.js';
import { takeCensus, type SeenCluster } from '../explain/census.js';
import type { Context } from '../model/context.js';
import type { Environment } from '../model/environment.js';
import type { PruneReport, PruneRequest } from '../model/prune-schema.js';
import { narrowTo, type WantedIn } from '../observe/fleet.js';
import { readNetworkNames } from '../observe/network-names.js';
import { readReported, type Reported } from '../observe/reported.js';
import { boundsOf, orphansIn } from './agreed-plan.js';
import { convergeSweeps, listAccount, viewpointOf, type Tally } from './converge-sweeps.js';
import { openWith, type Opening } from './opening.js';
import { sweepRequest } from './prune-request.js';
import { initialState, type RunState } from './run-state.js';

/** A region as its first listing shows it. */
export interface Region extends Census {
  /** The state of a run that names no cluster. Each sweep starts from a copy. */
  readonly blank: RunState;
  readonly reported: Reported;
  readonly networkNames: ReadonlyMap<string, string>;
}

/** Each of its clusters is either left untouched or swept. */
export interface PlannedRegion extends Region {
  readonly exceptions: ReadonlyMap<SeenCluster, Exception>;
  readonly sweeps: ReadonlyMap<SeenCluster, Opening>;
}

interface Question {
  readonly request: PruneRequest;
  readonly whyUntouched: WhyUntouched;
  /** The plan that is being applied. */
  readonly saved: PruneReport | undefined;
}

export async function listRegion(request: PruneRequest, environment: Environment, context: Context): Promise<Region> {
  const blank = initialState(sweepRequest(request), environment);
  const wantedIn: WantedIn = (account) => {
    const [matches, wishFor] = [matchesIn(request, account), wishesIn(request, account)];
    return (name) => matches(name) && !wishFor(name);
  };
  const [account, reported, networkNames] = await Promise.all([
    listAccount(blank, new Map(), wantedIn, context),
    readReported(blank.request, blank.environment, context),
    readNetworkNames(environment.provider, context),
  ]);
  const matches = matchesIn(request, account);
  const clusters = takeCensus(account).filter(({ name }) => matches(name));
  return { blank, account, reported, networkNames, clusters };
}

/** Plans the sweep of each cluster that is due, as `sweep --cluster NAME --network ID` would. */
export async function planRegion(region: Region, question: Question, context: Context): Promise<PlannedRegion> {
  const { request, whyUntouched, saved } = question;
  const { blank, account, reported, clusters } = region;
  const exceptions = new Map<SeenCluster, Exception>();
  for (const cluster of clusters) {
    const exception = whyUntouched(cluster);
    if (exception) exceptions.set(cluster, exception);
  }
  const due = clusters.filter((cluster) => !exceptions.has(cluster));
  const snapshotFor = narrowTo(account, unique(due.map(({ name }) => name)));
  const agreed = saved && { bounds: boundsOf(saved), orphanedAt: orphansIn(saved) };
  const sweeps = new Map<SeenCluster, Opening>();
  for (const cluster of due) {
    const state = { ...blank, ...agreed, request: sweepRequest(request, cluster.name, cluster.network) };
    const snapshot = snapshotFor(viewpointOf(state));
    sweeps.set(cluster, await openWith(state, { snapshot, survey: takeSurvey(snapshot) }, reported, context));
  }
  return { ...region, exceptions, sweeps };
}

export function hasWork({ sweeps }: PlannedRegion): boolean {
  return [...sweeps.values()].some(isDue);
}

function isDue({ plan }: Opening): boolean {
  return plan !== undefined && hasDeletions(plan);
}

/** With `isFresh`, no time has passed since the region was listed. */
export async function carryOutRegion(
  region: PlannedRegion,
  bounds: RunState['bounds'],
  isFresh: boolean,
  tally: Tally,
  context: Context,
): Promise<PlannedRegion> {
  const due = [...region.sweeps].filter(([, opening]) => isDue(opening));
  if (due.length === 0) return region;
  const states = due.map(([, { state }]) => ({ ...state, bounds }));
  const ended = await convergeSweeps(region.blank, states, isFresh ? region.account : undefined, tally, context);
  const results = due.map(([cluster, { state }], index) => [cluster, { state: ended[index] ?? state }] as const);
  return { ...region, sweeps: new Map([...region.sweeps, ...results]) };
}
