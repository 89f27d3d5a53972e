import { firstOf } from '../collections.js';
import type { Finding } from '../correlate/finding.js';
import { objectId, type Dependent, type KubeObject, type ObjectName } from '../model/object.js';
import { STAMP } from '../stamps.js';
import { flagWith, plural } from '../words.js';
import type { Case, Snapshot } from './case.js';
import { leftOutBehind } from './coverage.js';
import { HELD_FOR_LAST, stoppedByRun } from './timing.js';
import { keep, undecided, type Keep, type Verdict } from './verdict.js';

/** Why the user wants this object to stay, if they do. */
export function markOn(object: ObjectName & { readonly keptBy?: string }, { survey }: Case): Keep | undefined {
  if (object.keptBy !== undefined) return keep('marked', `${STAMP.keep} is set on ${object.keptBy}`);
  return survey.keeps.object(object) ? keep('marked', 'named by --keep') : undefined;
}

/** A teardown's verdict on an object by itself. What stands behind it may still spare it. */
export function judgeObject(object: KubeObject, behind: readonly Finding[], facts: Case): Verdict {
  const reason =
    object.drain === 'follow' ? 'it goes with its owner' : 'deleting it has its controller release what it made';
  return (
    markOn(object, facts) ??
    inState(object, facts) ??
    holdsData(object, behind, facts) ??
    ownsWhatStays(object, facts) ??
    notAllSeen(object, facts) ??
    outsideRun(object, facts) ??
    namesUnseen(object, facts) ??
    stoppedByRun(object.uid, facts) ??
    notYet(object, facts) ?? { action: 'delete', reason }
  );
}

/** No listing shows what `--also-drain` has a controller delete, so the object's own word is compared with the state. */
function inState({ leftToController, standsFor = [], handles = [] }: KubeObject, facts: Case): Keep | undefined {
  const id = leftToController && [...standsFor, ...handles].find((it) => facts.circumstances.managed?.has(it));
  return id ? keep('state', `Terraform manages ${id}`) : undefined;
}

function holdsData(object: KubeObject, behind: readonly Finding[], { snapshot }: Case): Keep | undefined {
  const { storage, handles } = object;
  if (!storage) return undefined;
  const volume = handles?.[0] ?? 'its data';
  if (storage.imported) return keep('retained', `the cluster imported ${volume} and did not make it`);
  if (storage.reclaim === 'Retain') return keep('retained', `its policy is Retain, so ${volume} stays`);
  if (snapshot.request.data === 'keep') return keep('data', 'it holds data; --data delete would delete it');
  if (object.leftToController || behind.length > 0 || !hasUnknownDriver(object, snapshot)) return undefined;
  const fix = storage.driver
    ? `; ${flagWith('also-drain', `PersistentVolumeClaim.${storage.driver}`)} would leave it to that driver`
    : '';
  return keep('data', `its data is with ${storage.driver ?? 'an unknown driver'}, which unmoor cannot check${fix}`);
}

/** It is bound to storage that none of the provider's kinds covers. */
export function hasUnknownDriver({ storage, handles }: KubeObject, { knowledge }: Snapshot): boolean {
  if (storage?.driver !== undefined) return !knowledge.storageDrivers?.includes(storage.driver);
  return storage !== undefined && Boolean(handles?.length);
}

/** Its controller would delete what the run was told to skip, or cannot see. */
function outsideRun(object: KubeObject, { snapshot }: Case): Keep | undefined {
  const kind = leftOutBehind(object, snapshot);
  return kind && keep('skipped', `its controller would delete ${plural(kind.label)}, which this run does not read`);
}

/** The garbage collector deletes what has an owner reference to a deleted object. */
function ownsWhatStays({ dependents = [] }: KubeObject, facts: Case): Keep | undefined {
  return firstOf(dependents, (dependent) => {
    const loss = describeLoss(dependent);
    const mark = markOn(dependent, facts);
    if (mark) return keep(dependent.pod ? 'blocked' : 'marked', `${loss}, which stays: ${mark.reason}`);
    if (dependent.mustStay === undefined) return undefined;
    return keep('blocked', `${loss}, which ${dependent.mustStay}; delete that, or its owner reference, first`);
  });
}

/** How a dependent would come to be deleted. */
export function describeLoss({ pod, ...dependent }: Dependent): string {
  const collection = `the garbage collector would also delete ${objectId(dependent)}`;
  if (!pod) return collection;
  const eviction = `deleting it means deleting ${objectId(pod)}`;
  return objectId(pod) === objectId(dependent) ? eviction : `${eviction}, so ${collection}`;
}

/** A finalizer is the last record of a resource that no listing shows. */
function namesUnseen(object: KubeObject, { snapshot, circumstances }: Case): Keep | undefined {
  const unseen = snapshot.whereabouts.get(object);
  const isDrained = [object.uid, object.parent ?? ''].some((uid) => circumstances.drained?.has(uid));
  if (!unseen || isDrained) return undefined;
  return undecided('disputed', `${unseen.detail}; run again once that is gone`, [flagWith('keep', objectId(object))]);
}

/** Deleting an object deletes whatever stands behind it, seen or not. */
function notAllSeen(object: KubeObject, { snapshot, survey }: Case): Keep | undefined {
  const gap = snapshot.inventory?.listedKinds.includes(object.kind)
    ? survey.gapIn(({ madeFor }) => madeFor?.includes(object.kind) === true)
    : `not all is known of the ${object.kind} objects`;
  return gap === undefined ? undefined : keep('unreadable', `${gap}, so deleting it might delete what must stay`);
}

function notYet(object: KubeObject, { circumstances: { holdLast, drained, takingOver } }: Case): Keep | undefined {
  if (holdLast && object.drain === 'last') return HELD_FOR_LAST;
  return takingOver && !drained?.has(object.uid) ? keep('waiting', 'it appeared after the drain') : undefined;
}
