/** Which Google Cloud project to work on, and how to log in. The variables of Terraform and gcloud fill in the rest. */
export interface GcpOptions {
  readonly project?: string | undefined;
  /** The host project of the Shared VPC, which has the firewall rules and routes. */
  readonly hostProject?: string | undefined;
  /** A region or zone. Nothing outside it is deleted. Default: `global`, the whole project. */
  readonly region?: string | undefined;
  readonly impersonateServiceAccount?: string | undefined;
  /** The content of a credentials file, such as a service account's key. */
  readonly credentials?: object | undefined;
  readonly accessToken?: string | undefined;
  /** Stands in for the process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>> | undefined;
}

/** `account` names the project where nothing else does. */
export type Settings = GcpOptions & { readonly account?: string | undefined };

export const ID_SELECTOR = 'cluster-id';
