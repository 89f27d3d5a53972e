import type { Cloud } from '@unmoor/core';
import { ID_SELECTOR, type GcpOptions, type Settings } from './options.js';
import { covers, pathIn } from './paths.js';

type Flagged = 'region' | 'project' | 'hostProject' | 'impersonateServiceAccount';

interface Options extends Pick<GcpOptions, Flagged> {
  readonly account?: string;
  readonly gcp?: Omit<GcpOptions, Flagged>;
}

function own({ gcp, region, project, hostProject, impersonateServiceAccount, account }: Options): Settings {
  return { ...gcp, region, project, hostProject, impersonateServiceAccount, account };
}

/** The descriptor of Google Cloud. */
export const gcpCloud: Cloud<Options> = {
  name: 'gcp',
  label: 'Google Cloud',
  accountLabel: 'project',
  login: {
    flags: [
      { flag: 'project', option: 'project', value: 'ID', help: 'the project' },
      { flag: 'host-project', option: 'hostProject', value: 'ID', help: 'the host project of its Shared VPC' },
      {
        flag: 'impersonate-service-account',
        option: 'impersonateServiceAccount',
        value: 'EMAIL',
        help: 'a service account to act as',
        variable: {
          name: 'impersonate_service_account',
          description: "a service account to act as, usually the one that Terraform's provider acts as.",
        },
      },
    ],
    secretOptions: ['gcp'],
    fallbackVariables:
      /^(CLOUDSDK_(CORE_PROJECT|ACTIVE_CONFIG_NAME|AUTH_\w+)|GOOGLE_((CLOUD_)?PROJECT|(APPLICATION_)?CREDENTIALS|OAUTH_ACCESS_TOKEN))$/,
    secretVariables: /^(CLOUDSDK_AUTH|GOOGLE_OAUTH)_ACCESS_TOKEN$/,
  },
  selectors: [
    {
      flag: ID_SELECTOR,
      value: 'ID',
      help: 'the UID of its kube-system, its ingress-uid or its node tag',
      variable: {
        name: 'cluster_ids',
        description: "the UID of the cluster's kube-system, its ingress-uid or its node tag.",
      },
    },
  ],
  ids: {
    network: /^(https:\/\/[\w.]+\/compute\/\w+\/)?projects\/[^/]+\/(global|regions|zones)\//,
    inErrors:
      /(projects\/[\w.:-]{1,80}\/(?:global\/networks|regions\/[\w-]{1,40}\/subnetworks|zones\/[\w-]{1,40}\/networkEndpointGroups(?=\/[\w-]{1,63}' is still linked))\/[\w-]{1,63})(?=['"\\\]),]|$)/g,
    normalise: (id) => pathIn(id) ?? id,
  },
  finalizers: [
    /^(gke\.networking\.io|networking\.gke\.io)\//,
    /^gateway\.finalizer\.networking\.gke\.io$/,
    /^external-attacher\/pd-csi-/,
  ],
  terraform: {
    clusterTypes: ['google_container_cluster'],
    networkTypes: ['google_compute_network'],
    networkPartTypes: ['google_compute_subnetwork'],
    modules: {
      cluster: /(^|\/)terraform-google-modules\/kubernetes-engine\/google(\/\/modules\/[\w-]+-cluster)?$/,
      network: /(^|\/)terraform-google-modules\/network\/google$/,
    },
    networkOutput: 'network_id',
    scopeOf: ({ project: account, location: region }) => ({ account, region }),
    covers,
    otherIds: (type, { self_link: link }) => (type.startsWith('google_') ? [link] : []),
  },
  managedClusters: {
    option: 'gke',
    label: 'GKE',
    access: async (name, options, context) => (await import('./index.js')).gkeAccess(name, own(options), context),
  },
  connect: async (options, context) => (await import('./index.js')).connectGcp(own(options), context),
  check: async (options, context) => (await import('./index.js')).checkGcp(own(options), context),
};
