import { isDeepStrictEqual } from 'node:util';
import { unique } from '../collections.js';
import { describe, idOf, type Finding } from '../correlate/finding.js';
import { listedKindOf } from '../correlate/objects.js';
import { ownersOf } from '../correlate/owners.js';
import { trafficPath } from '../correlate/traffic.js';
import type { Decision } from '../decide/case.js';
import { outstandingBehind } from '../decide/by-controller.js';
import { stampsFor } from '../decide/stamping.js';
import { isActiveDeletion } from '../decide/verdict.js';
import { objectId, type KubeObject, type ObjectName } from '../model/object.js';
import type { Tags } from '../model/resource.js';

/** A change that is about to be sent, with the facts that its verdict rests on. */
export interface Change {
  /** For sentences. */
  readonly label: string;
  /** Changes of one kind share their reads, and a limit on how many are in flight. */
  readonly kind: string;
  /** Set where the kind puts so many changes into one call. */
  readonly batchSize?: number | undefined;
  readonly resources: readonly Finding[];
  /** Those of the resources whose details count too: targets, listeners, protection. */
  readonly inspected: readonly Finding[];
  /** Besides the objects that the resources stand behind. */
  readonly objects: readonly KubeObject[];
  /** An object of any name could come to need the resource, so all objects are read. */
  readonly readsAllObjects?: boolean;
  /** Whether these verdicts still call for it. */
  isDue(decision: Decision): boolean;
}

/** `cycle` holds the resource and is held by it. `gone` is what the run has deleted. */
export function resourceDeletion(finding: Finding, cycle: readonly Finding[], gone: ReadonlySet<string>): Change {
  // Deleting an address or a record also cuts off what it is attached to.
  const path = [finding, ...finding.anchors].flatMap((each) => [...trafficPath(each)]);
  // A target group's targets were read before its load balancer was deleted.
  const wasRead = finding.resource.targets !== undefined && finding.usedBy.some((user) => gone.has(idOf(user)));
  const dataParts = [...finding.uses, ...finding.usedBy].filter(({ whole, kind }) => whole === finding && kind.data);
  return {
    label: describe(finding),
    kind: finding.kind.name,
    batchSize: finding.kind.batchSize?.delete,
    resources: [...path, ...cycle, ...dataParts],
    inspected: wasRead ? [] : path.filter(({ kind, resource }) => !kind.inspectOnce?.(resource)),
    objects: [],
    readsAllObjects: !!finding.kind.data || !!finding.resource.machine || ownersOf(finding).length === 0,
    isDue({ resources, snapshot }) {
      const now = snapshot.graph.get(idOf(finding));
      return now !== undefined && isActiveDeletion(resources.get(now));
    },
  };
}

export function stamping(finding: Finding, stamps: Tags): Change {
  return {
    label: describe(finding),
    kind: finding.kind.name,
    batchSize: finding.kind.batchSize?.stamp,
    resources: [finding],
    inspected: [],
    objects: [],
    isDue(decision) {
      const now = decision.snapshot.graph.get(idOf(finding));
      return now !== undefined && isDeepStrictEqual(stampsFor(now, decision), stamps);
    },
  };
}

/** `family` is its owner and all that goes with it. A controller may switch protection off, so all details count. */
export function objectDeletion(object: KubeObject, family: readonly KubeObject[], { behind }: Decision): Change {
  const objects = [object, ...family];
  const direct = objects.flatMap((each) => behind.get(each) ?? []).map(({ finding }) => finding);
  const resources = direct.filter(({ whole, kind }) => !whole || kind.data).flatMap((each) => [...trafficPath(each)]);
  return {
    label: objectId(object),
    kind: 'object',
    resources,
    inspected: resources,
    objects,
    isDue: (decision) => goingObject(object, decision) !== undefined,
  };
}

export function finalizerRemoval(object: KubeObject): Change {
  return {
    label: objectId(object),
    kind: 'object',
    resources: [],
    inspected: [],
    objects: [object],
    isDue(decision) {
      const now = goingObject(object, decision);
      return now !== undefined && outstandingBehind(now, decision).length === 0;
    },
  };
}

function goingObject(object: KubeObject, { objects, snapshot }: Decision): KubeObject | undefined {
  return snapshot.objects.named(object).find((now) => objects.get(now)?.action === 'delete');
}

/** The reads of objects that these changes need, by what their resources say now. Undefined stands for all objects. */
export function objectsBehind(changes: readonly Change[], { snapshot }: Decision): (ObjectName[] | undefined)[] {
  const { listedKinds = [], namespaces } = snapshot.inventory ?? {};
  const ids = unique(changes.flatMap(({ resources }) => resources.map(idOf)));
  const findings = ids.flatMap((id) => snapshot.graph.get(id) ?? []);
  const names = [...changes.flatMap(({ objects }) => objects), ...findings.flatMap(ownersOf)];
  // Only a read by name tells a namespace that is gone from one that a proxy hides. Any name will do for that.
  const unshown = findings
    .flatMap(({ owners }) => owners.map(({ kind, namespace = '', name = 'any' }) => ({ kind, namespace, name })))
    .filter(({ namespace }) => namespace !== '' && namespaces?.includes(namespace) === false);
  const readable = (some: readonly ObjectName[]): ObjectName[] => [
    ...new Map(some.filter(({ kind }) => listedKinds.includes(kind)).map((name) => [objectId(name), name])).values(),
  ];
  // An Ingress group has no object of its own.
  const needsAll = changes.some((it) => it.readsAllObjects) || names.some((name) => listedKindOf(name) !== name.kind);
  return needsAll ? [undefined, readable(unshown)] : [readable(names)];
}
