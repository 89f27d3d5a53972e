import { idOf } from '../correlate/finding.js';
import type { Decision } from '../decide/case.js';
import { objectsToDelete, resourcesToDelete } from '../decide/tally.js';
import { isUndecided } from '../decide/verdict.js';
import type { Step } from '../execute/job.js';
import { dueStamps } from '../execute/write-stamps.js';
import type { Pending } from '../execute/wait.js';
import { objectId } from '../model/object.js';
import { listSome } from '../words.js';
import { leftToDestroy } from './destroy-stage.js';
import { confirmedAt } from './judge.js';
import type { RunState } from './run-state.js';

/** The first of these that has work to do: stamp, drain, delete resources, strip finalizers. */
export function nextStep({ ledger }: Pick<RunState, 'ledger'>, decision: Decision): Step | undefined {
  const objects = objectsToDelete(decision);
  const steps: Step[] = [
    { type: 'stamp', keys: dueStamps(decision, ledger).map(([finding]) => idOf(finding)) },
    { type: 'drain', keys: objects.map(({ uid }) => uid).filter((uid) => !ledger.drained.has(uid)) },
    { type: 'delete', keys: resourcesToDelete(decision).map(idOf) },
    { type: 'release', keys: objects.filter(({ leftToController }) => !leftToController).map(({ uid }) => uid) },
  ];
  return steps.find(({ keys }) => keys.length > 0);
}

/** Something outside the run that may yet let more go. */
export interface Awaited extends Pending {
  /** Its parts, in words, by ID. Each one that goes is progress. */
  readonly parts: ReadonlyMap<string, string>;
}

/** What is worth waiting for when there is no step to take. `listedKinds` are the kinds of object first listed. */
export function awaitedBy(state: RunState, decision: Decision, listedKinds: readonly string[]): Awaited | undefined {
  const { snapshot, survey, circumstances } = decision;
  const { inventory, whereabouts, takenAt } = snapshot;
  const patienceMs = state.request.graceMs;
  const upToGrace = (goal: string, parts: ReadonlyMap<string, string>): Awaited | undefined =>
    parts.size > 0 ? { what: `${goal} (${listSome([...parts.values()], 2)})`, parts, patienceMs } : undefined;

  // An API server that has just started fails some listings.
  const lost = inventory?.failures?.length ? listedKinds.filter((kind) => !inventory.listedKinds.includes(kind)) : [];
  const unlisted = upToGrace('the API server to list again', new Map(lost.map((kind) => [kind, kind])));
  if (unlisted ?? circumstances.halt) return unlisted;

  const due = [...state.orphanedAt.keys()].map((id) => confirmedAt(state, id)).filter((time) => time > takenAt);
  if (due.length > 0) {
    const pauseMs = due.reduce((one, other) => Math.min(one, other)) - takenAt;
    return { what: 'a second look at orphans of unknown age', parts: new Map(), pauseMs };
  }
  // A database takes many minutes to go, and nothing shows its progress, so only the deadline ends this wait.
  const handedOver = objectsToDelete(decision)
    .filter(({ leftToController }) => leftToController)
    .map((object) => [object.uid, objectId(object)] as const);
  const finalizing = upToGrace('their controllers to delete what --also-drain names', new Map(handedOver));
  if (finalizing) return { ...finalizing, patienceMs: undefined };
  if (state.destroy) {
    const destroy = upToGrace('the cluster to go down', leftToDestroy(decision));
    return destroy && { ...destroy, moved: survey.life.signs.some(({ ending }) => ending) };
  }
  // The interfaces of a load balancer that was just deleted go by themselves. Unlisted storage never shows up.
  const unseen = [...decision.objects].flatMap(([object, verdict]) =>
    whereabouts.get(object)?.type === 'unseen' && !object.storage && isUndecided(verdict) ? object : [],
  );
  return upToGrace('the remains of a resource to go', new Map(unseen.map((object) => [object.uid, objectId(object)])));
}
