import { unique } from '../collections.js';
import { idOf } from '../correlate/finding.js';
import type { Memory } from '../correlate/memory.js';
import type { Case, Circumstances, Decision, Snapshot, Survey } from '../decide/case.js';
import { recheckSafety } from '../decide/checks.js';
import { decide, decideInOrder } from '../decide/policy.js';
import { takeSurvey } from '../decide/survey.js';
import { activeDeletions, resourcesToDelete } from '../decide/tally.js';
import { CONFIRMATION_MS, needsConfirmation } from '../decide/timing.js';
import { keep, type Keep } from '../decide/verdict.js';
import { record } from '../report/journal.js';
import { followDestroy, isGoingDown } from './destroy-stage.js';
import type { RunState } from './run-state.js';
import { askVeto, vetoedIn } from './vetoes.js';

export type Listed = Pick<Case, 'snapshot' | 'survey'>;

/** Decides what may go now. That becomes what the report says, unless a later listing is judged. */
export async function judgeListing(
  before: RunState,
  snapshot: Snapshot,
  takingOver: boolean,
): Promise<{ state: RunState; decision: Decision }> {
  const survey = takeSurvey(snapshot);
  const { duringDestroy, drains } = snapshot.mode;
  const destroy = duringDestroy && !drains ? followDestroy(before.destroy, survey.life, snapshot) : undefined;
  const { state } = await makePlan({ ...before, destroy }, { snapshot, survey });
  const decision = decideNow(state, { snapshot, survey }, takingOver);
  const ledger = { ...state.ledger, gone: new Set<string>() };
  return { state: { ...state, ledger, journal: record(state.journal, decision) }, decision };
}

/** Everything that is to go in the end, and the state that remembers it. */
export async function makePlan(
  before: RunState,
  { snapshot, survey }: Listed,
): Promise<{ state: RunState; plan: Decision }> {
  let state: RunState = { ...before, networks: unique([...before.networks, ...survey.networks]) };
  let plan: Decision;
  do {
    plan = decide({ snapshot, survey, circumstances: circumstancesOf(state, survey) });
    state = await askVeto(state, plan);
  } while (vetoedIn(state).size > (plan.circumstances.vetoed?.size ?? 0));

  const orphans = resourcesToDelete(plan).filter((finding) => needsConfirmation(finding, plan));
  const orphanedAt = new Map(orphans.map(idOf).map((id) => [id, before.orphanedAt.get(id) ?? snapshot.takenAt]));
  const counted = new Set([...state.counted, ...activeDeletions(plan)]);
  return { state: { ...state, memory: remember(state.memory, plan), orphanedAt, counted }, plan };
}

/** What may go right now. With `takingOver`, an object that was not drained stays. */
export function decideNow(state: RunState, { snapshot, survey }: Listed, takingOver: boolean): Decision {
  const isConfirmed = (id: string): boolean => confirmedAt(state, id) <= snapshot.takenAt;
  const facts = { snapshot, survey, circumstances: { ...circumstancesOf(state, survey), takingOver, isConfirmed } };
  return decideInOrder({ ...facts, circumstances: { ...facts.circumstances, halt: haltOn(facts, state) } });
}

/** Why the run has planned too much, if it has. */
export function excessIn({ counted, request: { maxDeletions = Infinity } }: RunState): string | undefined {
  if (counted.size <= maxDeletions) return undefined;
  return `the plan has ${counted.size} deletions, more than --max-deletions ${maxDeletions}; narrow it, or raise the limit`;
}

/** From when a listing confirms that this resource of unknown age is an orphan. */
export function confirmedAt({ orphanedAt }: RunState, id: string): number {
  return (orphanedAt.get(id) ?? -Infinity) + CONFIRMATION_MS;
}

function circumstancesOf(state: RunState, { life }: Survey): Circumstances {
  const { failed, unstamped, drained } = state.ledger;
  const { managed, outlasting } = state.environment;
  const goingDown = state.destroy && isGoingDown(state.destroy, life);
  const { networks, bounds } = state;
  return { managed, outlasting, failed, unstamped, drained, goingDown, networks, vetoed: vetoedIn(state), ...bounds };
}

function haltOn(facts: Case, state: RunState): Keep | undefined {
  if (facts.snapshot.inventory?.listedKinds.length === 0) return keep('unreadable', 'the cluster could not be read');
  const message = recheckSafety(facts)?.message ?? excessIn(state);
  return message === undefined ? undefined : keep('failed', message);
}

function remember(earlier: Memory, { resources, proven }: Decision): Memory {
  const memory = new Map(earlier);
  for (const [finding, verdict] of resources) {
    const { resource, evidence } = finding;
    if (verdict.action === 'keep' && verdict.cause === 'twin') memory.delete(resource.id);
    else if (proven.has(finding)) memory.set(resource.id, { resource, evidence });
  }
  return memory;
}
