import { unique } from '../collections.js';
import { allEvidenceOf } from '../correlate/finding.js';
import { risksOfDrain } from '../decide/by-controller.js';
import type { Decision } from '../decide/case.js';
import { ambiguousName, checkSafety, type Objection } from '../decide/checks.js';
import { decide } from '../decide/policy.js';
import { takeSurvey } from '../decide/survey.js';
import { hasDeletions, hasStamps, objectsToDelete } from '../decide/tally.js';
import { keep } from '../decide/verdict.js';
import { caveatsOn } from '../decide/coverage.js';
import { strictObjection } from '../decide/strict.js';
import { caveatsOnObjects } from '../decide/unhandled.js';
import { UsageError } from '../errors.js';
import type { Context } from '../model/context.js';
import type { Provider } from '../model/provider.js';
import type { Request } from '../model/request.js';
import { readNetworkNames } from '../observe/network-names.js';
import { withRetries } from '../observe/retry.js';
import { NOTHING_REPORTED, readReported, type Reported } from '../observe/reported.js';
import { takeSnapshot } from '../observe/snapshot.js';
import { EMPTY_JOURNAL, record } from '../report/journal.js';
import { remarksOn } from '../report/remarks.js';
import { STAMP } from '../stamps.js';
import { listSome } from '../words.js';
import { excessIn, makePlan, type Listed } from './judge.js';
import { missingRights } from './rights.js';
import { cutShort, withProblem, type RunState } from './run-state.js';

/** How a run begins. It may go on only if there is a `plan`. */
export interface Opening {
  readonly state: RunState;
  readonly plan?: Decision;
  readonly refusal?: string;
}

/** Takes the first listing, runs the safety checks and makes the plan. Changes nothing. */
export async function open(start: RunState, context: Context): Promise<Opening> {
  const { environment } = start;
  const { provider, consent } = environment;
  const { account, network, operation } = start.request;
  if (account !== undefined && account !== provider.scope.account) {
    const refusal = `the credentials are for ${provider.scope.account}, not for --account ${account}; log in to that one`;
    return { state: start, refusal };
  }
  context.emit({ type: 'phase', phase: 'observe' });
  if (consent && operation === 'teardown') await environment.cluster?.checkReady?.(context);
  const networkId = network && (await withRetries(context, () => findNetwork(network, provider, context)));
  const request = networkId ? { ...start.request, network: networkId } : start.request;

  const endsCluster = request.cluster !== undefined && (!environment.cluster || operation === 'teardown');
  const [snapshot, reported] = await Promise.all([
    takeSnapshot(request, environment, start.memory, context),
    endsCluster ? readReported(request, environment, context) : NOTHING_REPORTED,
  ]);
  const isStamped = snapshot.graph.findings.some(({ resource }) => resource.tags[STAMP.network] === network);
  if (network !== undefined && networkId === undefined && !isStamped) {
    const { region, account: own } = provider.scope;
    throw new UsageError(`there is no network ${network} in ${own}, ${region}; check --network and --region`);
  }
  const survey = takeSurvey(snapshot);
  const remarks = remarksOn({ snapshot, survey, circumstances: {} });
  for (const message of provider.notes ?? []) context.emit({ type: 'note', message });
  for (const remark of remarks) context.emit({ type: 'note', ...remark });
  return openWith({ ...start, request }, { snapshot, survey }, reported, context);
}

/** Makes the plan from a first listing, and runs the safety checks. */
export async function openWith(
  start: RunState,
  listed: Listed,
  reported: Reported,
  context: Context,
): Promise<Opening> {
  const { request, environment } = start;
  const { provider, consent, duringDestroy } = environment;
  const { snapshot } = listed;
  const drained = request.operation === 'teardown' ? environment.cluster : undefined;
  const { state: planned, plan } = await makePlan(start, listed);
  const state = { ...planned, journal: record(EMPTY_JOURNAL, plan), reported: reported.itemsOf(snapshot.names) };
  const unread = new Map([...snapshot.forbidden, ...reported.unread]);
  const objection = checkSafety(plan, ambiguousName(plan) && (await readNetworkNames(provider, context)));
  const laxity =
    request.strict && objection?.type !== 'refusal' ? strictObjection(plan, [...unread.keys()]) : undefined;
  if (laxity !== undefined) return { state, refusal: laxity };
  if (objection) return stopAt(objection, plan, state, context);
  for (const note of [
    ...caveatsOn(request, unread, provider.kinds),
    ...caveatsOnObjects(plan),
    ...risksOfDrain(plan),
  ]) {
    context.emit({ type: note.code === 'caveat' ? 'note' : 'warning', ...note });
  }
  // The plan stays in the report, for the user to see what it is that is too much.
  const refusal = excessIn(state);
  if (refusal !== undefined) return { state, refusal };
  try {
    const asksFirst = drained && consent && (duringDestroy === true || request.strict === true);
    const lacking = asksFirst ? await missingRights(plan, drained, context) : [];
    if (lacking.length > 0) return { state: withProblem(state, `nothing was changed, since ${lacking.join('; ')}`) };
    const changes = await drained?.preview?.(objectsToDelete(plan), context);
    return { state: { ...state, request: withClusterIds(plan), journal: { ...state.journal, changes } }, plan };
  } catch (error) {
    return { state: cutShort(state, error, context) };
  }
}

/** A run deletes the very resources that tie its cluster's IDs to its name, so it keeps the IDs in its request. */
function withClusterIds({ snapshot: { request, knowledge, mode }, survey }: Decision): Request {
  const { idSelector } = knowledge;
  const found = mode.named ? survey.members.flatMap((it) => allEvidenceOf(it, 'cluster-id')).map(({ id }) => id) : [];
  if (idSelector === undefined || found.length === 0) return request;
  const ids = unique([...(request.named[idSelector] ?? []), ...found.sort()]);
  return { ...request, named: { ...request.named, [idSelector]: ids } };
}

/** The ID of the network that has this ID or this name. */
async function findNetwork(network: string, provider: Provider, context: Context): Promise<string | undefined> {
  if (await provider.hasNetwork(network, context)) return network;
  const ids = (await provider.findNetworks?.(network, context)) ?? [];
  if (ids.length <= 1) return ids[0];
  throw new UsageError(`${ids.length} networks are named ${network}; give --network one of ${listSome(ids, 10)}`);
}

function stopAt({ type, message }: Objection, plan: Decision, planned: RunState, context: Context): Opening {
  const { snapshot, survey, circumstances } = plan;
  if (type === 'unproven' && !hasDeletions(plan) && !hasStamps(plan)) {
    context.emit({ type: 'note', message: 'nothing proves which cluster the context is, but there is nothing to do' });
    return { state: planned };
  }
  const isDrainStage = snapshot.mode.duringDestroy && snapshot.mode.drains;
  const hasNothingToDrain = type === 'unproven' ? objectsToDelete(plan).length === 0 : snapshot.unreachable === true;
  const steppedAside = isDrainStage && hasNothingToDrain;
  const refuses = type !== 'unknown' && !steppedAside;
  const halt = refuses ? keep('refused', 'the run was refused') : keep('unreadable', message);
  const journal = record(EMPTY_JOURNAL, decide({ snapshot, survey, circumstances: { ...circumstances, halt } }));
  const state = { ...planned, journal, steppedAside };
  if (refuses) return { state, refusal: message };
  const warning = 'nothing was drained; the sweep stage removes what the cluster leaves';
  if (steppedAside) context.emit({ type: 'warning', message: warning });
  return { state: snapshot.unreachable ? state : withProblem(state, message) };
}
