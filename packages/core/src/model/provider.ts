import type { Context } from './context.js';
import type { Controller, Surroundings } from './evidence.js';
import type { KubeObject } from './object.js';
import type { Reference, Resource, Scope, Tags } from './resource.js';

/** What {@link Kind.delete} is handed. */
export interface DeleteContext<Details = unknown> extends Context {
  /** The user allowed switching deletion protection off. */
  readonly disableProtection: boolean;
  /** Resources in the plan that this one holds and that hold it in turn. Let go of them first. */
  readonly cycle: readonly Resource<Details>[];
}

/**
 * One kind of cloud resource. Every method rejects with a {@link CloudError}, and none hides a failed read.
 * Core records `delete`, `stamp` and `detach` as mutations; any further change goes through {@link Context.mutate}.
 */
export interface Kind<Details = unknown> {
  /** As reports show it: `security-group`. */
  readonly name: string;
  /** For sentences: "security group". */
  readonly label: string;
  /** It holds data, so it goes only under `--data`. */
  readonly data?: boolean;
  /** It goes after everything else, and only if everything else went. */
  readonly last?: boolean;
  /** It can show that a cluster is alive. If it cannot be listed, no cluster counts as dead. */
  readonly showsLife?: boolean;
  /** It is a managed cluster. If one is `protected`, its cluster is not torn down. */
  readonly controlPlane?: boolean;
  /** It never lies in a network, so its failed listing hides no twin cluster. Implied by `data` and `last`. */
  readonly outsideNetworks?: boolean;
  /** Listed only to explain what holds a network: for `why`, and with `--network`. */
  readonly background?: boolean;
  /** A `background` kind that every run lists all the same, since controllers look at it. */
  readonly alwaysListed?: boolean;
  /** It goes only when named by this selector. Unless it is, a denied listing of it is a note, not a problem. */
  readonly selector?: string;
  /** No network waits for it, so a destroy goes on with a warning where it may not be listed. */
  readonly optional?: boolean;
  /** It is only reported, unless `--include` names it. A failed listing is then a note. */
  readonly optIn?: boolean;
  /** The only storage drivers that make it. Default: any. */
  readonly drivers?: readonly string[];
  /** The kinds that can use it, or that it hangs off. If one of them cannot be listed, it stays. */
  readonly blockedBy?: readonly string[];
  /** The kinds of object whose controllers delete it. If it cannot be listed, those are not drained. */
  readonly madeFor?: readonly string[];
  /** How many changes it puts into one call, if they are asked for together. So many are checked and asked at once. */
  readonly batchSize?: { readonly delete?: number; readonly stamp?: number };
  /**
   * Every resource of the kind in the account and region, with tags. Calls grow with pages, not with resources.
   * `named` has the values given for the provider's {@link Provider.selectors}. What is missing counts as gone, so a
   * listing that leaves some out must still show those whose IDs are `known`.
   */
  list(
    context: Context,
    named?: Readonly<Record<string, readonly string[]>>,
    known?: ReadonlySet<string>,
  ): Promise<Resource<Details>[]>;
  /**
   * The control planes or machines that carry one of these cluster names, as `list` would return them, in few calls.
   * It may return others too. A kind that has it is polled while changes are sent.
   */
  listSignsOfLife?(names: readonly string[], context: Context): Promise<Resource<Details>[]>;
  /**
   * Those that carry one of these cluster names and are not `known`, as `list` would return them, in few calls. It may
   * return others too. In a large account, the check at the end of a sweep uses it and `refresh` in place of `list`.
   */
  listNew?(names: readonly string[], known: ReadonlySet<string>, context: Context): Promise<Resource<Details>[]>;
  /**
   * Reads what costs a call per resource (protection, targets), for those that matter to the run. Returns them filled
   * in, or marked `unreadable`; one that is left out has vanished. May add holders that no listing shows.
   */
  inspect?(resources: readonly Resource<Details>[], context: Context): Promise<Resource[]>;
  /** Reads {@link Resource.needs}, if that costs a call. Asked only of what is to be kept. A denial is a note. */
  readNeeds?(resource: Resource<Details>, context: Context): Promise<Reference[]>;
  /** It is not inspected again before `delete`, since the cloud itself enforces most of what `inspect` reads. */
  inspectOnce?(resource: Resource<Details>): boolean;
  /**
   * Those of the given resources that still exist, as `list` would return them now, in as few calls as the API allows.
   * Used to re-check before a deletion and to poll after it. It may return others too. Default: `list`.
   */
  refresh?(resources: readonly Resource<Details>[], context: Context): Promise<Resource<Details>[]>;
  /**
   * Asks once for the deletion. `pending` has it polled until it is gone; what was already gone is `gone`.
   * A kind without this method is never deleted.
   */
  delete?(resource: Resource<Details>, context: DeleteContext<Details>): Promise<'gone' | 'pending'>;
  /**
   * Rejects with a `denied` {@link CloudError} if the deletion would be. Only where the cloud can tell without deleting.
   * Without a resource, it asks about one that does not exist.
   */
  checkDelete?(resource: Resource<Details> | undefined, context: Context): Promise<void>;
  /** Sets these tags and leaves the others. */
  stamp?(resource: Resource<Details>, tags: Tags, context: Context): Promise<void>;
  /** Takes it off what it is attached to, and changes nothing else. Repeatable. Needed for `exposed` evidence. */
  detach?(resource: Resource<Details>, context: Context): Promise<void>;
  /** What it costs in US dollars a month, as an estimate. */
  monthlyCost?(resource: Resource<Details>): number | undefined;
  /** What frees one that unmoor will not delete, or that stays busy: "only the cloud's operator can reset it". */
  remedy?(resource: Resource<Details>): string | undefined;
}

/** One account and region of one cloud, already logged in. */
export interface Provider {
  readonly scope: Omit<Scope, 'network'>;
  readonly kinds: readonly Kind[];
  readonly controllers: readonly Controller[];
  /** Names that controllers use when given none, and that therefore identify nothing by themselves. */
  readonly defaultClusterNames?: readonly string[];
  /** The keys that {@link Request.named} may have; each is also a flag: `dns-owner`, `container`. */
  readonly selectors?: readonly string[];
  /** The selector that takes a cluster's IDs, where resources carry those in place of its name. */
  readonly idSelector?: string;
  /** A tag may be a bare word. */
  readonly bareTags?: boolean;
  /** The CSI drivers and provisioners whose volumes its kinds cover. */
  readonly storageDrivers?: readonly string[];
  /** Where the figures of {@link Kind.monthlyCost} come from, with their date. */
  readonly priceBasis?: string;
  /** What every report should say of it: "the catalog has no share service, so shares were skipped". */
  readonly notes?: readonly string[];
  /** Whether this finalizer guards nothing but resources that its kinds cover. */
  ownsFinalizer(finalizer: string): boolean;
  hasNetwork(id: string, context: Context): Promise<boolean>;
  /**
   * The one spelling of an ID that has several, such as upper and lower case. Any other text comes back unchanged. IDs
   * from the user and from Terraform are compared with a resource's in this spelling. Pure.
   */
  normaliseId?(id: string): string;
  /** Whether resources that show the first name may be those of a cluster with the second, as when it was cut. Pure. */
  mayStandFor?(shown: string, name: string): boolean;
  /** The IDs of the networks that have exactly this name. */
  findNetworks?(name: string, context: Context): Promise<string[]>;
  /** The names of the networks by their IDs, where an ID alone tells people nothing. */
  nameNetworks?(context: Context): Promise<ReadonlyMap<string, string>>;
  /** How far the cloud's clock is ahead of this machine's, by its latest answer. Undefined before the first. */
  clockOffsetMs?(): number | undefined;
  /** Says so if the object names a resource of its own that this provider's listing cannot account for. Pure. */
  locate?(object: KubeObject, around: Surroundings): Whereabouts | undefined;
}

/** Why an object's resource is not in the listing, although it may exist. */
export interface Whereabouts {
  /** `elsewhere`: it is in another region or account. `unseen`: parts of it remain, or no kind could list it. */
  readonly type: 'elsewhere' | 'unseen';
  /** A clause about the object: "its status names a load balancer in eu-west-1". */
  readonly detail: string;
}

/** The part of a provider that decisions rest on. None of it does I/O. */
export type Knowledge = Pick<
  Provider,
  | 'kinds'
  | 'controllers'
  | 'defaultClusterNames'
  | 'storageDrivers'
  | 'locate'
  | 'normaliseId'
  | 'idSelector'
  | 'mayStandFor'
>;

/** Whether resources of this kind can lie in a network. */
export function liesInNetworks({ outsideNetworks, data, last }: Kind): boolean {
  return !(outsideNetworks ?? data ?? last);
}
