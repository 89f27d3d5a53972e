// The objects whose cloud resources unmoor does not handle: databases, buckets, and volumes of other drivers.
import { objectId, type KubeObject } from '../model/object.js';
import type { Problem } from '../model/report.js';
import { listSome } from '../words.js';
import type { Decision } from './case.js';
import { hasUnknownDriver, markOn } from './object-verdict.js';

/** The IDs of those that a teardown would leave to outlive the cluster, although nobody has said so. */
export function unhandledObjects(decision: Decision): string[] {
  const { snapshot, objects, behind } = decision;
  if (!snapshot.mode.drains) return [];
  const isOfOtherDriver = (object: KubeObject): boolean =>
    object.drain === 'delete' && !object.leftToController && !behind.has(object) && hasUnknownDriver(object, snapshot);
  const claims = [...objects].flatMap(([object, verdict]) =>
    verdict.action === 'keep' && verdict.cause === 'data' && isOfOtherDriver(object) ? object : [],
  );
  const others = (snapshot.inventory?.bystanders ?? []).filter((object) => !markOn(object, decision));
  return [...others, ...claims].map(objectId);
}

export function caveatsOnObjects(decision: Decision): Problem[] {
  const ids = unhandledObjects(decision);
  const message = `what was made for ${listSome(ids, 2)} may outlive the cluster`;
  return ids.length > 0 ? [{ code: 'caveat', message }] : [];
}
