import { groupBy, unique } from '../collections.js';
import { describe, type Finding } from '../correlate/finding.js';
import { exposedBehind, outstandingBehind } from '../decide/by-controller.js';
import { CloudError, ExpiredError, isRetryable, messageOf } from '../errors.js';
import type { Cluster } from '../model/cluster.js';
import type { Context } from '../model/context.js';
import { objectId, type KubeObject } from '../model/object.js';
import { refresh } from '../observe/listing.js';
import { withRetries } from '../observe/retry.js';
import { readCluster } from '../observe/snapshot.js';
import { count, formatDuration, listSome } from '../words.js';
import { finalizerRemoval, objectDeletion, type Change } from './planned-change.js';
import { Guard, type GuardedContext } from './guard.js';
import type { Job } from './job.js';
import type { OpenLedger } from './ledger.js';
import { API_SERVER_AWAY, waitWhile, whenReachable } from './wait.js';

/** With its finalizers stripped, an object has only Kubernetes' own controllers to wait for. */
const RELEASE_PATIENCE_MS = 10_000;

/** Deletes the objects of one listing, or strips their finalizers, and waits for them to go. */
export class Drain {
  readonly #job: Job;
  readonly #cluster: Cluster;
  readonly #ledger: OpenLedger;
  readonly #context: Context;
  readonly #guard: Guard;
  readonly #children: ReadonlyMap<string | undefined, KubeObject[]>;
  /** The UIDs of the objects whose verdict has expired. The next listing judges them. */
  readonly #expired = new Set<string>();

  constructor(job: Job, cluster: Cluster, ledger: OpenLedger, context: Context) {
    this.#job = job;
    this.#cluster = cluster;
    this.#ledger = ledger;
    this.#context = context;
    this.#guard = new Guard(job, ledger.gone, context);
    this.#children = groupBy(job.decision.objects.keys(), ({ parent }) => parent);
  }

  /** Deletes the objects, and gives their controllers the grace period to clean up. */
  async drain(objects: readonly KubeObject[]): Promise<void> {
    const context = this.#context;
    const { decision } = this.#job;
    const { graceMs } = decision.snapshot.request;
    await this.#guard.watch();
    await whenReachable(context, () => this.#cluster.pause(objects, context));
    await Promise.all(objects.map((object) => this.#detachExposed(object)));
    const accepted = await this.#askForDeletion(objects);

    const behind = (some: readonly KubeObject[]): Finding[] =>
      unique(some.flatMap((object) => outstandingBehind(object, decision)));
    const finalized = new Set(behind(accepted.filter(({ finalizers }) => finalizers?.length)));
    const left = await this.#awaitGone(accepted, behind(accepted), finalized, graceMs);
    const stuck = left.filter(({ leftToController }) => !leftToController);
    for (const object of accepted) if (!this.#isStopped(object)) this.#ledger.drained.add(object.uid);
    if (stuck.length === 0) return;
    const message = `no progress on ${listSome(stuck.map(objectId))} for ${formatDuration(graceMs)}, so unmoor took over`;
    context.emit({ type: 'note', message });
    for (const why of await this.#cluster.explain(stuck, context)) context.emit({ type: 'warning', message: why });
  }

  /** Strips the cloud's finalizers from drained objects whose resources are confirmed gone. */
  async release(objects: readonly KubeObject[]): Promise<void> {
    const { failed, refusals } = this.#ledger;
    const strip = async (object: KubeObject): Promise<void> => {
      const [remaining] = outstandingBehind(object, this.#job.decision);
      if (remaining) throw new CloudError('held', `its finalizers stay for as long as ${describe(remaining)} does`);
      const finalizers = object.finalizers?.filter((name) => this.#job.provider.ownsFinalizer(name)) ?? [];
      await withRetries(this.#context, () =>
        this.#send(finalizerRemoval(object), (context) => this.#cluster.release(object, finalizers, context)),
      );
    };
    await this.#ownersFirst(objects, (object) => strip(object).catch(this.#recordFailure([object.uid])));

    const released = objects.filter(({ uid }) => !failed.has(uid) && !this.#expired.has(uid));
    for (const { uid, finalizers = [] } of await this.#awaitGone(released, [], new Set(), RELEASE_PATIENCE_MS)) {
      const held = `it is still held by the finalizer ${finalizers.join(', ')}, which is not unmoor's to strip`;
      failed.set(uid, refusals.get(uid) ?? (finalizers.length > 0 ? held : 'it does not go away'));
    }
  }

  /** Detaches what must stay and the object's controller would delete. If that fails, the object and its owner stay. */
  async #detachExposed(object: KubeObject): Promise<void> {
    for (const finding of exposedBehind(object, this.#job.decision)) {
      const danger = `its controller would delete ${describe(finding)}, which could not be detached: `;
      await withRetries(this.#context, () => this.#send(this.#deletionOf(object), (it) => detach(finding, it))).catch(
        this.#recordFailure([object.uid, object.parent ?? object.uid], danger),
      );
    }
  }

  /** Does not wait. Returns the objects that were neither refused for good nor have to be judged again. */
  async #askForDeletion(objects: readonly KubeObject[], { again = false } = {}): Promise<KubeObject[]> {
    const { refusals } = this.#ledger;
    await this.#ownersFirst(objects, async (object) => {
      if (object.drain === 'follow' || this.#isStopped(object)) return;
      try {
        // Asking again mostly changes nothing, so the check is left to `mutate`.
        const checkFirst = !again || !object.deleting;
        await this.#send(this.#deletionOf(object), (context) => this.#cluster.drain(object, context), checkFirst);
        refusals.delete(object.uid);
      } catch (error) {
        if (isRetryable(error)) refusals.set(object.uid, messageOf(error));
        // Once its deletion is under way, its controller gets the whole grace period whatever has changed.
        else if (!(again && object.deleting && error instanceof ExpiredError)) this.#recordFailure([object.uid])(error);
      }
    });
    return objects.filter((object) => !this.#isStopped(object));
  }

  /**
   * Waits for as long as anything moves, and returns the objects that are left. It also waits for those `resources`
   * that are not `finalized`: no finalizer keeps their object until they are gone.
   */
  async #awaitGone(
    deleted: readonly KubeObject[],
    behind: readonly Finding[],
    finalized: ReadonlySet<Finding>,
    patienceMs: number,
  ): Promise<readonly KubeObject[]> {
    let [objects, resources] = [deleted, behind];
    let before: string | undefined;
    await waitWhile(this.#context, async () => {
      if (before !== undefined) {
        const [objectsLeft, resourcesLeft] = await Promise.all([this.#left(objects), this.#resourcesLeft(resources)]);
        resources = resourcesLeft;
        // The controllers cannot work meanwhile, so this does not use up their time.
        if (!objectsLeft) return API_SERVER_AWAY;
        await this.#guard.watch();
        objects = await this.#askForDeletion(objectsLeft, { again: true });
      }
      const awaited = resources.filter((finding) => !finalized.has(finding));
      if (objects.length + awaited.length === 0) return undefined;
      const now = JSON.stringify([resources.length, objects.map(({ uid, finalizers }) => [uid, finalizers])]);
      const moved = now !== before;
      before = now;
      const subject = objects.length > 0 ? listSome(objects.map(objectId), 2) : count(awaited.length, 'resource');
      return { what: `the controllers to clean up ${subject}`, moved, patienceMs };
    });
    return objects;
  }

  /** The objects that still exist, as they are now. Undefined if the API server does not answer. */
  async #left(objects: readonly KubeObject[]): Promise<KubeObject[] | undefined> {
    if (objects.length === 0) return [];
    const { inventory, unreachable } = await readCluster(this.#cluster, this.#context);
    if (unreachable) return undefined;
    const current = new Map(inventory.objects.map((object) => [object.uid, object]));
    return objects.flatMap((object) => {
      const now = current.get(object.uid);
      if (now || !inventory.listedKinds.includes(object.kind)) return now ?? object;
      this.#ledger.gone.add(object.uid);
      this.#context.emit({ type: 'gone', kind: object.kind, id: objectId(object) });
      return [];
    });
  }

  async #resourcesLeft(findings: readonly Finding[]): Promise<Finding[]> {
    const { named } = this.#job.decision.snapshot.request;
    const poll = async ([kind, ofKind]: [Finding['kind'], Finding[]]): Promise<void> => {
      const resources = ofKind.map(({ resource }) => resource);
      // A failed read is no progress. The listing after the drain reports it.
      const current = await refresh(kind, resources, this.#context, named).catch(() => undefined);
      for (const { id, name } of resources.filter((resource) => current?.has(resource.id) === false)) {
        this.#ledger.gone.add(id);
        this.#context.emit({ type: 'gone', kind: kind.name, id, name });
      }
    };
    await Promise.all([...groupBy(findings, ({ kind }) => kind)].map(poll));
    return findings.filter(({ resource }) => !this.#ledger.gone.has(resource.id));
  }

  /** Deleting an object would also delete a dependent that was stopped. */
  #isStopped({ uid, parent = uid, dependents = [] }: KubeObject): boolean {
    const uids = [uid, parent, ...dependents.map((dependent) => dependent.uid)];
    return uids.some((each) => this.#ledger.failed.has(each) || this.#expired.has(each));
  }

  #deletionOf({ uid, parent }: KubeObject): Change {
    const { decision } = this.#job;
    const [object, ...owners] = [uid, parent].flatMap((it) => decision.snapshot.objects.named({ kind: '', uid: it }));
    if (!object) throw new ExpiredError('it is not in the listing');
    const withChildren = (each: KubeObject): KubeObject[] => [each, ...(this.#children.get(each.uid) ?? [])];
    const family = withChildren(object);
    const owned = family
      .flatMap(({ dependents = [] }) => dependents)
      .flatMap((it) => decision.snapshot.objects.named(it));
    const others = unique([...owners, ...family, ...owned.filter(({ drain }) => drain).flatMap(withChildren)]);
    return objectDeletion(
      object,
      others.filter((other) => other !== object),
      decision,
    );
  }

  #send(change: Change, send: (context: GuardedContext) => Promise<void>, checkFirst = true): Promise<void> {
    return whenReachable(this.#context, () =>
      this.#guard.run(change, async (context) => {
        if (checkFirst) await context.beforeSend();
        await send(context);
      }),
    );
  }

  /** An owner goes first, or it would make its child again. */
  async #ownersFirst(objects: readonly KubeObject[], act: (object: KubeObject) => Promise<void>): Promise<void> {
    const uids = new Set<string | undefined>(objects.map(({ uid }) => uid));
    await Promise.all(objects.filter(({ parent }) => !uids.has(parent)).map(act));
    await Promise.all(objects.filter(({ parent }) => uids.has(parent)).map(act));
    this.#context.signal.throwIfAborted();
  }

  #recordFailure(uids: readonly string[], prefix = ''): (error: unknown) => void {
    return (error) => {
      for (const uid of this.#context.signal.aborted ? [] : uids) {
        if (error instanceof ExpiredError) this.#expired.add(uid);
        else this.#ledger.failed.set(uid, prefix + messageOf(error));
      }
    };
  }
}

function detach({ kind, resource }: Finding, context: Context): Promise<void> {
  return context.mutate({ action: 'detach', kind: kind.name, id: resource.id, detail: resource.name }, () => {
    if (!kind.detach) throw new CloudError('fatal', `a ${kind.label} cannot be detached`);
    return kind.detach(resource, context);
  });
}
