/**
 * Names a resource: its ID, or one of its {@link Resource.handles}.
 * A reference that matches nothing in a complete listing points at something that is gone.
 */
export type Reference = string;

/** Tags or metadata. A bare tag has the empty string as its value. */
export type Tags = Readonly<Record<string, string>>;

/** Where a run looks. A saved plan is bound to it. */
export interface Scope {
  readonly provider: string;
  /** The ID of the account or project. */
  readonly account: string;
  readonly region: string;
  readonly network?: string;
}

/** Somewhere a balancer sends traffic. */
export interface Target {
  /** The machine, or an interface of it. */
  readonly reference: Reference;
  /** With `unknown`, the target is a sign of life if it is a running machine. */
  readonly health: 'healthy' | 'unhealthy' | 'unknown';
}

/** Something with an ID and tags that exists only inside a resource: a rule of a security group, a listener. */
export interface Content {
  readonly id: string;
  /** For sentences: "listener on port 443". */
  readonly label: string;
  readonly tags: Tags;
}

/** One thing in a cloud, as it was listed. It states facts; whose it is follows from evidence. */
export interface Resource<Details = unknown> {
  /** The cloud's ID for it, unique within the scope. */
  readonly id: string;
  /** The name of its {@link Kind}. */
  readonly kind: string;
  readonly name?: string;
  readonly description?: string;
  readonly tags: Tags;
  /** Its network. Absent for what lies outside any. */
  readonly network?: string;
  /** Milliseconds since the epoch. */
  readonly createdAt?: number;
  readonly sizeGiB?: number;
  /**
   * Other exact strings by which resources, objects, `--keep` or Terraform state name it: a DNS name, an address, a
   * qualified name. Qualify those that are not unique by themselves.
   */
  readonly handles?: readonly string[];
  /** What it holds. Those stay while it stays, and go after it. */
  readonly uses?: readonly Reference[];
  /**
   * Like `uses`, for a link by a name that another cluster's resource can have too. It does not hold what records the
   * UID of a drained object, and proves nothing unless it is in `uses` as well.
   */
  readonly mayUse?: readonly Reference[];
  /** What it relies on without holding it. Those stay if it is marked, named by `--keep` or in Terraform's state. */
  readonly needs?: readonly Reference[];
  /** What vanishes with it. It stays if one of these is marked, named by `--keep` or in Terraform's state. */
  readonly contents?: readonly Content[];
  /** The reverse of `uses`, for links that only this side records. */
  readonly usedBy?: readonly Reference[];
  /** What it hangs off without holding it, as a DNS record off a balancer. It stays while they stay, and goes first. */
  readonly attachedTo?: readonly Reference[];
  /** What only it ties to a cluster. Where both go, these go first, so that an interrupted run can resume. */
  readonly outlasts?: readonly Reference[];
  /** The resource with which the cloud itself removes it. unmoor only waits for a part, and never deletes one. */
  readonly partOf?: Reference;
  /** The cloud is already removing it. */
  readonly leaving?: boolean;
  /** The cloud's name for the state in which a failed operation has left it. */
  readonly errorState?: string | undefined;
  /** Deletion protection is on. */
  readonly protected?: boolean;
  /** Set, even if empty, on whatever sends traffic. */
  readonly targets?: readonly Target[];
  /** Set on an instance, or on what stands for a server. */
  readonly machine?: { readonly running: boolean };
  /**
   * The machines that it is attached to, by what the cloud calls them, even if no listing shows them. An attachment
   * that names no machine is the empty string.
   */
  readonly hosts?: readonly Reference[];
  /** Why its tags or details could not be read. Such a resource is always kept. */
  readonly unreadable?: string;
  /** Whatever else its kind and the controllers need. It never reaches a report. */
  readonly details?: Details;
}
