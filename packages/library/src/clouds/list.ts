// The one list of clouds, and the public types of the options that they add. `--help` loads this file.
import type { AwsOptions } from '@unmoor/aws';
import { awsCloud } from '@unmoor/aws/descriptor';
import type { Cloud, Cluster, Controller, Kind, Provider } from '@unmoor/core';
import type { GcpOptions } from '@unmoor/gcp';
import { gcpCloud } from '@unmoor/gcp/descriptor';
import type { KubernetesOptions } from '@unmoor/kubernetes';
import type { OpenStackOptions } from '@unmoor/openstack';
import { openStackCloud } from '@unmoor/openstack/descriptor';

export const CLOUDS: readonly Cloud[] = [awsCloud, openStackCloud, gcpCloud];

/** Which cloud to work on, and how to log in. Each ecosystem's usual files and variables fill in the rest. */
export interface CloudOptions {
  /** A cloud's name, or a provider of your own. Default: the one cloud that the options or the variables point to. */
  readonly provider?: 'aws' | 'openstack' | 'gcp' | Provider;
  /** The descriptor of a cloud that unmoor does not come with. It is used unless `provider` says otherwise. */
  readonly cloud?: Cloud;
  readonly region?: string;
  /** Refuse any other account or project. */
  readonly account?: string;
  /** The AWS profile. */
  readonly profile?: string;
  /** An AWS role to assume. */
  readonly roleArn?: string;
  /** The cloud in `clouds.yaml`. */
  readonly osCloud?: string;
  /** The Google Cloud project. */
  readonly project?: string;
  /** The host project of its Shared VPC. */
  readonly hostProject?: string;
  /** A Google service account to act as. */
  readonly impersonateServiceAccount?: string;
  /** Your own Google credentials or endpoints. */
  readonly gcp?: Omit<GcpOptions, 'region' | 'project' | 'hostProject' | 'impersonateServiceAccount'>;
  /** Your own AWS credentials or SDK clients. */
  readonly aws?: Omit<AwsOptions, 'region' | 'profile' | 'roleArn'>;
  /** Your own OpenStack client. */
  readonly openstack?: Omit<OpenStackOptions, 'region' | 'cloud'>;
  /** Resource kinds of your own, beside the provider's. */
  readonly kinds?: readonly Kind[];
  /** Controllers of your own, beside the provider's. */
  readonly controllers?: readonly Controller[];
}

/** Which Kubernetes cluster to reach. None is touched unless `context`, `eks` or `gke` names it. */
export interface ClusterOptions {
  /** The cluster's exact name. */
  readonly cluster?: string;
  /** The kubeconfig's context; the current one is never used. A sweep or a teardown also takes a cluster of your own. */
  readonly context?: string | Cluster;
  /** A path, or a loaded `KubeConfig`. Default: `$KUBECONFIG`, then `~/.kube/config`. */
  readonly kubeconfig?: KubernetesOptions['kubeconfig'];
  /** Reach the EKS cluster called `cluster` with the AWS credentials, and no kubeconfig. */
  readonly eks?: boolean;
  /** Reach the GKE cluster called `cluster` with the Google credentials, and no kubeconfig. */
  readonly gke?: boolean;
  /** Where manifests are saved before an object is changed. */
  readonly backupDir?: string;
}
