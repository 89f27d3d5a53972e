import type { Controls } from '../create-context.js';
import type { Cluster } from './cluster.js';
import type { ObjectName } from './object.js';
import type { Provider } from './provider.js';
import type { Report } from './report.js';
import type { Resource } from './resource.js';

/** `true` goes ahead. A function is shown the plan and asked. Absent or `false`, nothing is changed. */
export type Consent = boolean | ((plan: Report) => boolean | Promise<boolean>);

/** What a veto is asked about: the resource as it was listed, and what unmoor has found out about it. */
export interface ResourceToDelete extends Resource {
  /** Absent if it names no cluster, or several. */
  readonly cluster?: string;
  readonly region?: string;
  /** The Kubernetes objects that it was made for, whether or not they still exist. */
  readonly owners?: readonly ObjectName[];
  /** It holds data, which is lost when it is deleted. */
  readonly data?: boolean;
  /** An estimate, in US dollars. */
  readonly monthlyCost?: number;
}

/** The last word on each resource that would be deleted: `true`, or a reason, keeps it and what it uses. */
export type Veto = (resource: ResourceToDelete) => boolean | string | undefined | Promise<boolean | string | undefined>;

/** What a sweep or a teardown works with. */
export interface Environment extends Controls {
  readonly provider: Provider;
  /** Makes a sweep one of a live cluster. A teardown needs it. */
  readonly cluster?: Cluster;
  /** The name by which the user chose the cluster's context, for the report. */
  readonly contextName?: string;
  /** The flags for the login, the context and the state, quoted for a shell, that a suggested command must repeat. */
  readonly flags?: readonly string[];
  /** The IDs that Terraform manages. None is deleted or stamped. */
  readonly managed?: ReadonlySet<string>;
  /** Those of them that the destroy under way leaves, since they are in other states. */
  readonly outlasting?: ReadonlySet<string>;
  readonly veto?: Veto;
  readonly consent?: Consent;
  /** How much of the request's timeout has gone already, as on logging in. */
  readonly spentMs?: number;
  /**
   * The run is a stage of a destroy that is under way. A sweep then waits for signs of life to end, and steps aside if
   * nothing moves. A teardown steps aside if the API server does not answer.
   */
  readonly duringDestroy?: boolean;
}
