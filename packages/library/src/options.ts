import type { Consent, Controls, RequestInput, Veto } from '@unmoor/core';
import type { CloudOptions, ClusterOptions } from './clouds/list.js';

export type { CloudOptions, ClusterOptions };

/** What every operation takes. */
export interface CommonOptions extends CloudOptions, Controls {
  /** For the whole run. Default: 20 minutes. */
  readonly timeoutMs?: number;
}

/** What every operation that can change something takes. */
export interface ChangeOptions extends CommonOptions, ClusterOptions {
  /** `true` goes ahead; a function is shown the plan and asked. Without it nothing is changed. */
  readonly consent?: Consent;
  /** `true` plans and changes nothing, whatever `consent` says. */
  readonly dryRun?: boolean;
  /** A file to which each change is appended, before and after it is made. What cannot be recorded is not done. */
  readonly log?: string;
}

/** What to spare, beyond what is spared anyway. */
export interface VetoOptions {
  /** Terraform state files, or `-` for standard input. Nothing in them is deleted or stamped. */
  readonly state?: readonly string[];
  /** More IDs to treat as Terraform's. */
  readonly managedIds?: Iterable<string>;
  /** The IDs in states that a destroy under way leaves. They also keep what holds or serves them. */
  readonly outlastingIds?: readonly string[];
  /** The last word on each resource that would be deleted. */
  readonly veto?: Veto;
}

/** The options of {@link sweep}. */
export interface SweepOptions
  extends
    ChangeOptions,
    VetoOptions,
    Readonly<Omit<RequestInput, 'operation' | 'explicitMinAge' | keyof ChangeOptions>> {
  /** The run is a stage of a destroy that is under way: it waits for signs of life to end, or steps aside. */
  readonly duringDestroy?: boolean;
}

/** The options of {@link teardown}. */
export type TeardownOptions = SweepOptions;

/** The options of {@link plan}. */
export interface PlanOptions extends Omit<SweepOptions, 'consent' | 'log' | 'duringDestroy'> {
  /** What to plan. Default: `sweep`. */
  readonly operation?: 'sweep' | 'teardown';
}

/** The options of {@link apply}. The cloud, the login and the context default to the plan's; `keep` adds to its list. */
export interface ApplyOptions
  extends
    Omit<ChangeOptions, 'cluster'>,
    VetoOptions,
    Pick<SweepOptions, 'keep' | 'maxDeletions' | 'graceMs' | 'skip' | 'strict'> {
  /** Holds if it is longer than the plan's. */
  readonly minAgeMs?: number;
  /** Holds if it spares more than the plan's. */
  readonly data?: 'keep' | 'delete' | 'force';
}

/** The options of {@link scan}. */
export interface ScanOptions extends CommonOptions {
  /** Several regions, read side by side. Default: `region` alone. */
  readonly regions?: readonly string[] | 'all';
}

/** The options of {@link prune}. `maxDeletions` bounds all the clusters together. */
export interface PruneOptions
  extends
    Omit<ChangeOptions, keyof ClusterOptions>,
    ScanOptions,
    VetoOptions,
    Pick<SweepOptions, 'data' | 'keep' | 'skip' | 'include' | 'strict'>,
    Pick<SweepOptions, 'minAgeMs' | 'maxDeletions' | 'disableProtection'> {
  /** Patterns with `*`, `?`, `[a-z]` and `{a,b}`. A dead cluster is swept if its name matches one. Required. */
  readonly match?: readonly string[];
  /** Patterns for the names to leave alone. Case is ignored. */
  readonly except?: readonly string[];
  /** A cluster stays if it has a newer resource. 0 is off. Default: one hour. */
  readonly olderThanMs?: number;
}

/** The options of {@link unstick}. A cloud's finalizer is stripped only if `provider` is given. */
export interface UnstickOptions extends ChangeOptions, Pick<SweepOptions, 'keep'> {
  /** Default: every namespace in Terminating. */
  readonly namespaces?: readonly string[];
  /** What to remove although its backend is installed: `apiservice/NAME`. */
  readonly remove?: readonly string[];
  /** Finalizers to strip from what is stuck. */
  readonly stripFinalizers?: readonly string[];
  /** Go on without proof that the cluster is in the provider's account and region. */
  readonly trustContext?: boolean;
}

/** The options of {@link leftovers}. Without `app`, `apps`, `groups` or `adopt` it only lists. */
export interface LeftoversOptions extends ChangeOptions, Pick<SweepOptions, 'keep'> {
  /** The Helm release, Juju model or app whose remains go. */
  readonly app?: string;
  /** More of them, for the same run. */
  readonly apps?: readonly string[];
  /** Undecided objects that go, by the IDs that the report gives them. */
  readonly adopt?: string[];
  /** Pass over Helm's and Juju's own keep marks, never over `unmoor/keep`. */
  readonly ignoreResourcePolicy?: boolean;
  /** API groups whose unlabelled CRDs go. */
  readonly groups?: readonly string[];
  /** With `force`, CRDs that still have instances go too. Default: `keep`. */
  readonly data?: 'keep' | 'delete' | 'force';
}

/** The options of {@link doctor}. The cluster is checked only if the options name one. */
export interface DoctorOptions extends CommonOptions, Omit<ClusterOptions, 'backupDir'> {
  /** A network that must exist. */
  readonly network?: string;
}

/** The options of {@link destroy}. `timeoutMs` and `maxDeletions` bound each stage, and never the command. */
export interface DestroyOptions extends Omit<SweepOptions, 'duringDestroy'>, Pick<HookOptions, 'otherStates'> {
  /** Runs a program, with exactly this environment, where the user can see and answer it. Resolves to its exit code. */
  readonly run: (invocation: {
    readonly argv: readonly string[];
    readonly env: Readonly<Record<string, string | undefined>>;
  }) => Promise<number>;
}

/** The options of {@link hook}. */
export interface HookOptions extends Omit<SweepOptions, 'consent' | 'duringDestroy'> {
  /** Asked as well as the guard. Default: the guard alone decides. */
  readonly consent?: Consent;
  /** Plans and changes nothing, and so needs no guard. */
  readonly dryRun?: boolean;
  /** unmoor's Terraform module is the caller, so there is a state even where its process cannot be seen. */
  readonly fromModule?: boolean;
  /** The files or directories of states that this destroy leaves. Their resources are spared too. */
  readonly otherStates?: readonly string[];
  /** The stages that run. Any other steps aside. Default: both. */
  readonly stages?: readonly string[];
}

/** The options of {@link external}. */
export type ExternalOptions = Omit<SweepOptions, 'consent'>;

/** The options of {@link thaw}. A plan that exceeds `maxDeletions`, or changes what `keep` names, is refused. */
export interface ThawOptions extends ChangeOptions, Pick<SweepOptions, 'keep' | 'maxDeletions'> {}

/** The options of {@link why}. */
export type WhyOptions = CommonOptions;
