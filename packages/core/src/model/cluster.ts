import type { Context } from './context.js';
import type { Mutation } from './events.js';
import type { Inventory, KubeObject, ObjectName } from './object.js';

/**
 * A live cluster, as a sweep and a teardown use it. Every change goes through {@link Context.mutate}, saves the
 * manifest first, applies only to the object with that UID, and counts an object that is gone as done.
 */
export interface Cluster {
  /**
   * Rejects with {@link UnreachableError} if the API server does not answer; a failed listing is in `failures`. Owner
   * references are followed only `forDrain`: otherwise each object has the dependents that were last found.
   */
  inventory(
    context: Context,
    options?: { readonly forDrain?: boolean; readonly withIds?: boolean },
  ): Promise<Inventory>;
  /**
   * Reads these objects by name, as `inventory` would describe them now, with the marks on them and their namespaces.
   * One that is left out does not exist. Rejects unless that is certain: 403 is not absence. Default: `inventory`.
   */
  find?(names: readonly ObjectName[], context: Context): Promise<KubeObject[]>;
  /** The subject of the freeze that is in place now, if one is, in few calls. Default: `inventory`. */
  readFreeze?(context: Context): Promise<string | undefined>;
  /** The changes that `freeze`, and `pause` and `drain` for these objects, would make besides deleting them. Only reads. */
  preview?(objects: readonly KubeObject[], context: Context): Promise<Mutation[]>;
  /** The same cluster, whose inventory also has the objects of these kinds, named as `KIND.GROUP`, to drain. */
  including?(kinds: readonly string[]): Cluster;
  /** What the credentials are known to lack in order to freeze the cluster and drain these objects. Only reads. */
  missingRights?(objects: readonly KubeObject[], context: Context): Promise<string[]>;
  /** Rejects with a {@link UsageError} if a change would fail for a local reason, such as an unwritable directory. */
  checkReady?(context: Context): Promise<void>;
  /**
   * Refuses new objects that would make cloud resources, and resolves once the refusal bites. Repeatable.
   * `subject` is stored with the freeze, and comes back as {@link Inventory.frozenFor} until a thaw.
   */
  freeze(context: Context, subject: string): Promise<void>;
  /** Pauses the GitOps objects that manage these. A pause that fails is a warning. Repeatable. */
  pause(objects: readonly KubeObject[], context: Context): Promise<void>;
  /**
   * Asks for the object's deletion without waiting. Called again on every poll until the object is gone, to remove
   * whatever holds it inside the cluster by then: the pods of a claim.
   */
  drain(object: KubeObject, context: Context): Promise<void>;
  /**
   * Finishes a deletion whose cloud resources are confirmed gone: deletes the object if nobody has, and strips these
   * finalizers, getting past a dead webhook if it must.
   */
  release(object: KubeObject, finalizers: readonly string[], context: Context): Promise<void>;
  /** Why these objects hang, a sentence each: Warning events, a disruption budget. Never rejects. */
  explain(objects: readonly KubeObject[], context: Context): Promise<string[]>;
}
