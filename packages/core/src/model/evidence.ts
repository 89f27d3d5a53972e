import type { Inventory, KubeObject, ObjectName, ReclaimPolicy } from './object.js';
import type { Reference, Resource } from './resource.js';

/** The object that a resource was made for, as far as the resource records it. */
export interface OwnerHint extends Partial<ObjectName> {
  readonly kind: string;
  /** The object's UID, with or without dashes, or at least its first 31 digits. It tells a namesake from the owner. */
  readonly uid?: string;
}

/** One fact about a resource. `detail` says in a few words where it was read: "tag kubernetes.io/service-name=a/b". */
export type Evidence = { readonly detail: string } &
  // A controller inside a cluster made it.
  (
    | { readonly type: 'fingerprint'; readonly controller: string }
    // It has part of a controller's fingerprint: too little to delete it, too much to call the cluster clean.
    // `decidedBy` is a flag that would settle whose it is, and with it all else that has the same one.
    | { readonly type: 'suspect'; readonly decidedBy?: { readonly flag: string; readonly value: string } }
    // It names this cluster as its owner. If only the user or the context is `vouching`, it proves no context.
    | { readonly type: 'cluster'; readonly cluster: string; readonly vouching?: boolean }
    // It carries this ID of its cluster. The run adds it to the provider's `idSelector`, so that it outlasts its proof.
    | { readonly type: 'cluster-id'; readonly id: string }
    // Its cluster is one of several called `name`, and was not picked. `id` would pick it.
    | { readonly type: 'namesake'; readonly name: string; readonly id: string }
    // This cluster uses it without owning it.
    | { readonly type: 'user'; readonly cluster: string }
    // It was made for this object.
    | { readonly type: 'owner'; readonly owner: OwnerHint }
    // If it names no cluster, it belongs where these do.
    | { readonly type: 'inherits'; readonly from: readonly Reference[] }
    // The user named it exactly, which stands for identity and fingerprint.
    | { readonly type: 'named' }
    // Its cluster is alive, or `ending`: alive, but being deleted. If it is `doubtful`, the cluster may be.
    | { readonly type: 'life'; readonly ending?: boolean; readonly doubtful?: boolean }
    // It serves the whole cluster, so no object's absence makes it an orphan.
    | { readonly type: 'cluster-wide'; readonly until: 'teardown' | 'death' }
    // What the cluster's reclaim policy says of this data.
    | { readonly type: 'reclaim'; readonly policy: ReclaimPolicy }
    // Someone marked it to be kept. No object is drained whose controller would delete it.
    | { readonly type: 'marked' }
    // It is to outlive its object: `keep-floatingip`. A teardown stamps it. If it is `exposed`, its controller would
    // delete it all the same, so a teardown detaches it before the drain.
    | { readonly type: 'retained'; readonly exposed?: boolean }
    // The controller of this live object deletes it along with the object, whoever's it is and whatever uses it.
    | { readonly type: 'collateral'; readonly object: ObjectName }
    // Some releases of this live object's controller delete it along with the object. A teardown warns, and goes on.
    | { readonly type: 'at-risk'; readonly object: ObjectName }
    // The controller of this live object revokes it along with the object, even if others still need it.
    | { readonly type: 'revoked'; readonly object: ObjectName }
    // Never unmoor's, whatever else it carries: a backup, a node's group, the credential in use. If it is
    // `adoptable`, `--adopt` takes it once its cluster is dead.
    | { readonly type: 'exempt'; readonly adoptable?: boolean }
    // Report it, with `detail` as the reason, even though it is not proven ours.
    | { readonly type: 'notice' }
    // It belongs to another service, which `detail` names. `remedy` is the step that frees it.
    | { readonly type: 'foreign'; readonly remedy: string }
  );

/** What a controller may look at besides the resource itself. */
export interface Surroundings {
  /** The cluster's name and aliases. Empty in a scan, and in a sweep by tag alone. */
  readonly clusterNames: readonly string[];
  /** The network that bounds the run, if one does. */
  readonly network?: string | undefined;
  /** Everything that was listed, for identities that only a chain of resources gives. */
  readonly resources?: readonly Resource[];
  /** What is known of the live cluster as a whole, if the run has one. */
  readonly live?: Pick<Inventory, 'endpoint' | 'clusterIds' | 'objects'> | undefined;
  /** The listed resources that have this ID or handle. */
  find(reference: Reference): readonly Resource[];
  /** Whether every resource of this kind was listed, so that one which cannot be found is gone. */
  listed(kind: string): boolean;
  /** The live objects that have this handle. */
  objectsAt(handle: string): readonly KubeObject[];
  /** The live objects that this hint names. */
  objectsNamed(owner: OwnerHint): readonly KubeObject[];
  /** The values given for one of the provider's {@link Provider.selectors}. */
  named(selector: string): readonly string[];
}

/** Recognises the work of one controller, or of one convention. Pure. */
export interface Controller {
  readonly name: string;
  /** The kinds that it looks at. Default: all. */
  readonly kinds?: readonly string[];
  recognise(resource: Resource, around: Surroundings): readonly Evidence[];
}
