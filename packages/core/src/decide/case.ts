import type { Correlation } from '../correlate/correlate.js';
import type { Finding, Link } from '../correlate/finding.js';
import type { Inventory, KubeObject } from '../model/object.js';
import type { Kind } from '../model/provider.js';
import type { Request } from '../model/request.js';
import type { Resource, Scope, Tags } from '../model/resource.js';
import type { KeepMatcher } from './keep-flag.js';
import type { Life, LifeOf } from './life.js';
import type { Keep, Verdict } from './verdict.js';

/** What kind of run it is. */
export interface Mode {
  /** It is about one cluster. Otherwise it selects by tag alone. */
  readonly named: boolean;
  /** It reads the cluster's objects. Otherwise only a dead cluster's resources go. */
  readonly readsCluster: boolean;
  /** It deletes objects too: a teardown. */
  readonly drains: boolean;
  /** It is a stage of a destroy that is under way. */
  readonly duringDestroy: boolean;
}

/** One look at the cloud and the cluster, with what was asked. */
export interface Snapshot extends Correlation {
  readonly request: Request;
  readonly scope: Scope;
  readonly mode: Mode;
  /** The cluster's name, then its aliases. */
  readonly names: readonly string[];
  readonly inventory?: Inventory | undefined;
  /** The kinds that the credentials may not list. */
  readonly deniedKinds: ReadonlySet<string>;
  /** The optional ones among those, which a destroy goes on without, each with the reason. They are no `failedKinds`. */
  readonly forbidden: ReadonlyMap<string, string>;
  /** The API server did not answer at all. */
  readonly unreachable?: boolean | undefined;
  /** The inspected resources as their listing showed them. */
  readonly asListed?: ReadonlyMap<string, Resource>;
  readonly takenAt: number;
  /** How far the cloud's clock is ahead of `takenAt`. */
  readonly clockOffsetMs: number;
}

/** The facts about the account as a whole on which single verdicts depend. */
export interface Survey {
  readonly selected: ReadonlySet<Finding>;
  /** Everything that carries the cluster's name; in a sweep by tag, the name of any selected resource's cluster. */
  readonly members: readonly Finding[];
  readonly networks: readonly string[];
  /** The life of the cluster; in a sweep by tag, of all the selected clusters taken as one. */
  readonly life: Life;
  readonly lifeOf: LifeOf;
  /** The names that more than one cluster may have, each with the reason. */
  readonly contested: ReadonlyMap<string, string>;
  /** What shows that another cluster of the name may run in the same network. */
  readonly twin: string | undefined;
  /** Whether any machine is known to be one of the context's Nodes. */
  readonly knowsNodes: boolean;
  /** The machines that the cluster's load balancers send traffic to. */
  readonly served: ReadonlySet<Finding>;
  /** The namespaces that the API server does not show although they seem to be at work, each with the reason. */
  readonly hiddenNamespaces: ReadonlyMap<string, string>;
  readonly keeps: KeepMatcher;
  /** Says what could not be read, if the cluster may have resources of a matching kind that were not seen. */
  gapIn(matches: (kind: Kind) => boolean): string | undefined;
  /** Says what could not be read, if another cluster of the name may have gone unseen. */
  readonly namesakeGap: string | undefined;
}

/** What the run knows besides. Resources go by ID, objects by UID. */
export interface Circumstances {
  readonly managed?: ReadonlySet<string> | undefined;
  /** Those of the managed that the destroy under way leaves. */
  readonly outlasting?: ReadonlySet<string> | undefined;
  /** The caller's vetoes, with their reasons. */
  readonly vetoed?: ReadonlyMap<string, string>;
  /** What was tried and will not work. */
  readonly failed?: ReadonlyMap<string, string>;
  /** Resources that needed a protecting stamp and did not get it. */
  readonly unstamped?: ReadonlyMap<string, string>;
  /** If set, nothing else may go. */
  readonly approved?: ReadonlySet<string> | undefined;
  /** Everything that the agreed plan showed, kept items too. */
  readonly reviewed?: ReadonlySet<string> | undefined;
  /** What the plan's reader took out of it. Unlike what is new since the plan, it leaves nothing undone. */
  readonly withdrawn?: ReadonlySet<string> | undefined;
  /** The networks in which an earlier listing showed the cluster's resources. */
  readonly networks?: readonly string[];
  /** Whether a resource of unknown age has been an orphan for long enough. Default: yes, as a plan assumes. */
  readonly isConfirmed?: (id: string) => boolean;
  /** The objects whose deletion is under way. */
  readonly drained?: ReadonlySet<string>;
  /** The drain is over: an object that it did not reach stays, and so do its resources. */
  readonly takingOver?: boolean;
  /** What must go last has to wait. */
  readonly holdLast?: boolean;
  /** During a destroy: the cluster has been seen to shrink. */
  readonly goingDown?: boolean;
  /** A safety check stops everything. */
  readonly halt?: Keep | undefined;
}

/** Everything that a verdict may rest on. */
export interface Case {
  readonly snapshot: Snapshot;
  readonly survey: Survey;
  readonly circumstances: Circumstances;
}

/** A reason to keep a resource. A resource goes only if no rule has one. */
export type Rule = (finding: Finding, facts: Case) => Keep | undefined;

/** A resource that stands behind an object, and how it is linked to it. */
export interface Backing {
  readonly finding: Finding;
  readonly via: Link['via'];
}

/** Every verdict of one snapshot. A resource without one has nothing to do with the cluster, and stays. */
export interface Decision extends Case {
  readonly resources: Map<Finding, Verdict>;
  /** The resources that are proven to be the cluster's, whether or not they go. */
  readonly proven: ReadonlySet<Finding>;
  /** Only a teardown has verdicts on objects. */
  readonly objects: Map<KubeObject, Verdict>;
  readonly behind: ReadonlyMap<KubeObject, readonly Backing[]>;
  /** Set where it unites the decisions on several clusters, each of which has worked out its own stamps. */
  readonly stamps?: ReadonlyMap<Finding, Tags>;
}

/** Whether Terraform's state has one of the resource's names. */
export function isListedIn(ids: ReadonlySet<string> | undefined, { resource }: Finding): boolean {
  return ids !== undefined && (ids.has(resource.id) || (resource.handles?.some((handle) => ids.has(handle)) ?? false));
}

export function namesOf({ cluster, aliases }: Request): string[] {
  return cluster === undefined ? [] : [cluster, ...aliases];
}

/** The names that count as this resource's own cluster in this run. */
export function ownNames(finding: Finding, { mode, names }: Snapshot): readonly string[] {
  return mode.named ? names : finding.clusters;
}

/** The managed IDs that are to go on existing. The state that is being destroyed must not block its own destroy. */
export function lastingIds({ snapshot, circumstances }: Case): ReadonlySet<string> | undefined {
  return snapshot.mode.duringDestroy ? circumstances.outlasting : circumstances.managed;
}

/** Where the cluster's resources lie, or lay before the run deleted them. */
export function networksSeen({ survey, circumstances }: Case): readonly string[] {
  return circumstances.networks ?? survey.networks;
}
