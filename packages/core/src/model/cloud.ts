import type { Context } from './context.js';
import type { Provider } from './provider.js';

/**
 * All that the library, the command and the Terraform module know of one cloud before they log in. `--help` loads every
 * descriptor, so it is plain data, and its methods import the SDK only when they are called.
 *
 * `Options` are the caller's options as given: `region`, and those that {@link CloudLogin} names.
 */
export interface Cloud<Options = { readonly region?: string }> {
  /** The value of `--provider`, and of `provider` in the scope that {@link Cloud.connect} returns. */
  readonly name: string;
  /** Its name in sentences. */
  readonly label: string;
  /** What it calls an account: "project". Default: "account". */
  readonly accountLabel?: string;
  readonly login?: CloudLogin;
  /** A flag for each of {@link Provider.selectors}. */
  readonly selectors?: readonly CloudFlag[];
  readonly ids?: CloudIds;
  /** The finalizers of its controllers. One stays on its object unless the resource behind it is confirmed gone. */
  readonly finalizers?: readonly RegExp[];
  readonly terraform?: CloudTerraform;
  readonly managedClusters?: ManagedClusters<Options>;
  /** Logs in to one account and region. */
  connect(options: Options, context: Context): Promise<Provider>;
  /** For `scan --all-regions`. Default: the region of the login. */
  listRegions?(options: Options, context: Context): Promise<readonly string[]>;
  /** Says how Terraform's provider would log in elsewhere with the same files and variables. The hook then refuses. */
  terraformConflict?(options: Options, context: Context): Promise<string | undefined>;
  /** For `doctor`. Changes nothing. */
  check?(options: Options, context: Context): Promise<readonly CloudCheck[]>;
}

/** One finding of {@link Cloud.check}. */
export interface CloudCheck {
  readonly name: string;
  readonly status: 'ok' | 'warn' | 'fail';
  readonly detail: string;
}

/** A flag that only one cloud has. */
export interface CloudFlag {
  /** Without its dashes. */
  readonly flag: string;
  /** What `--help` calls its value. */
  readonly value: string;
  readonly help: string;
  readonly variable?: ModuleVariable;
}

/** The variable of the Terraform module that sets a flag. */
export interface ModuleVariable {
  readonly name: string;
  readonly description: string;
  /** The one stage that gets it. Default: both. */
  readonly stage?: 'drain' | 'sweep';
  /** Stored in the state when the user gives none. */
  readonly default?: string;
  /** A pattern that the value must match, and the same in words: "a duration". Default: it must not be empty. */
  readonly format?: { readonly pattern: string; readonly words: string };
}

/** How a user chooses and enters an account. */
export interface CloudLogin {
  /** Flags that name a login, each with its library option. Reports record their values, so none may be a secret. */
  readonly flags?: readonly (CloudFlag & { readonly option: string })[];
  /** Library options that may hold credentials or clients. They have no flag, and are never recorded. */
  readonly secretOptions?: readonly string[];
  /** The environment variables that show that a shell is set up for this cloud. */
  readonly variables?: RegExp;
  /** Like `variables`, but they count only where no cloud's `variables` are set. */
  readonly fallbackVariables?: RegExp;
  /** The environment variables whose values are hidden in messages. */
  readonly secretVariables?: RegExp;
  /** Defaults for environment variables that its SDK reads. The command sets them; the library does not. */
  readonly commandVariables?: Readonly<Record<string, string>>;
}

/** How the cloud writes IDs. */
export interface CloudIds {
  /** Matches the ID of a network or of a part of one. It chooses the cloud for `why`. */
  readonly network?: RegExp;
  /** Finds those IDs in the text of an error. It has the flag `g`, and the ID is its first group. */
  readonly inErrors?: RegExp;
  /** Whether this ID or host name says by itself that it is in another account or region. */
  readonly liesOutside?: (id: string, scope: Provider['scope']) => boolean;
  /** Becomes {@link Provider.normaliseId}. */
  readonly normalise?: (id: string) => string;
}

/** The attributes of one resource in a Terraform state or plan. */
export type TerraformAttributes = Readonly<Record<string, unknown>>;

/** The cloud's Terraform provider. */
export interface CloudTerraform {
  /** The types of a managed cluster. Its attribute `name` is the cluster's name. */
  readonly clusterTypes: readonly string[];
  /** The types of a network. Its attribute `id` is the network's ID. */
  readonly networkTypes: readonly string[];
  /** The types of the parts of a network that `why` explains, such as subnets. */
  readonly networkPartTypes?: readonly string[];
  /** Where a cluster or a network is, as far as its attributes tell. */
  readonly scopeOf?: (attributes: TerraformAttributes) => { readonly account?: unknown; readonly region?: unknown };
  /** Whether a run's region takes in the one that `scopeOf` gives. Default: if they are the same. */
  readonly covers?: (region: string, place: string) => boolean;
  /** The resource's own IDs other than its attribute `id`. Whatever is not a string is passed over. */
  readonly otherIds?: (type: string, attributes: TerraformAttributes) => readonly unknown[];
  /** By type, the attribute that has the ID for `why` to explain in place of the resource's own. */
  readonly explainedBy?: Readonly<Record<string, string>>;
  /** For `init`: match the sources of well-known modules that make a cluster, and a network. */
  readonly modules?: { readonly cluster: RegExp; readonly network: RegExp };
  /** The output of a network's module that tells unmoor's module where the network is. The resource then tells it too. */
  readonly networkOutput?: string;
  /** Its own words for the argument that names a network, besides `network` and `subnet`. */
  readonly networkArguments?: readonly string[];
  /** The variables that unmoor's module needs, besides `network_id`, if the network does not tell it. */
  readonly scopeVariables?: readonly string[];
}

/** The cloud's Kubernetes service, whose clusters can be reached by name, with no kubeconfig. */
export interface ManagedClusters<Options> {
  /** The switch that asks for this: a flag and a library option. Reports name the context `OPTION:CLUSTER`. */
  readonly option: string;
  /** The service's name in sentences. */
  readonly label: string;
  /** What to do when an API server rejects this token, if it is one of the service's. Never repeats the token. */
  adviceOnRejection?(token: string, principal: string | undefined): string | undefined;
  /** Rejects with a {@link UsageError} whose cause is an {@link UnreachableError} if there is no such cluster. */
  access(
    cluster: string,
    options: Options,
    context: Context,
  ): Promise<{
    readonly endpoint: string;
    readonly certificateAuthority: string;
    readonly principal?: string;
    token(): Promise<string>;
  }>;
}
