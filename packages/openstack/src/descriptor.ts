import type { Cloud } from '@unmoor/core';
import type { OpenStackOptions } from './provider.js';

interface Options {
  readonly region?: string;
  readonly osCloud?: string;
  readonly openstack?: Omit<OpenStackOptions, 'region' | 'cloud'>;
}

const own = ({ openstack, region, osCloud }: Options): OpenStackOptions => ({ ...openstack, region, cloud: osCloud });

const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';
const ID = new RegExp(`^${UUID}$`, 'i');

/** The descriptor of OpenStack. */
export const openStackCloud: Cloud<Options> = {
  name: 'openstack',
  label: 'OpenStack',
  accountLabel: 'project',
  login: {
    flags: [
      {
        flag: 'os-cloud',
        option: 'osCloud',
        value: 'NAME',
        help: 'the cloud in clouds.yaml',
        variable: { name: 'os_cloud', description: 'the cloud in clouds.yaml.' },
      },
    ],
    secretOptions: ['openstack'],
    variables: /^OS_(CLOUD|AUTH_URL)$/,
    secretVariables: /^OS_.*(SECRET|PASSWORD|TOKEN)$/,
  },
  // The cluster may use these until it is gone, so the module gives them only to the sweep.
  selectors: [
    {
      flag: 'app-credential',
      value: 'NAME',
      help: 'an application credential to remove',
      variable: {
        name: 'app_credentials',
        description: 'the names of application credentials to remove.',
        stage: 'sweep',
      },
    },
    {
      flag: 'ec2-credential',
      value: 'ACCESS_KEY',
      help: 'an EC2 credential to remove',
      variable: {
        name: 'ec2_credentials',
        description: 'the access keys of EC2 credentials to remove.',
        stage: 'sweep',
      },
    },
    {
      flag: 'container',
      value: 'NAME',
      help: 'a container to remove under --data force',
      variable: {
        name: 'containers',
        description: 'the names of containers to remove, where data is force.',
        stage: 'sweep',
      },
    },
  ],
  ids: {
    network: ID,
    // A bare UUID may be a request's or a project's, so only one that follows the name of a network resource counts.
    inErrors: new RegExp(
      `(?:network|subnet|router|router_interface|secgroup|security[ -]group)(?:_v2|s)?[ /:('"]{0,3}(${UUID})`,
      'gi',
    ),
    normalise: (id) => (ID.test(id) ? id.toLowerCase() : id),
  },
  finalizers: [/^external-attacher\/cinder-csi-/],
  terraform: {
    clusterTypes: ['openstack_containerinfra_cluster_v1'],
    networkTypes: ['openstack_networking_network_v2'],
    networkPartTypes: ['subnet', 'router', 'router_interface', 'secgroup'].map((it) => `openstack_networking_${it}_v2`),
    scopeVariables: ['account'],
    scopeOf: ({ region, project_id: account }) => ({ region, account }),
    // The `id` of a record set is ZONE/ID.
    otherIds: (type, { id }) =>
      type === 'openstack_dns_recordset_v2' && typeof id === 'string' ? id.split('/').slice(-1) : [],
    // A router interface has the ID of its port, but what holds it is found from its subnet.
    explainedBy: { openstack_networking_router_interface_v2: 'subnet_id' },
  },
  connect: async (options, context) => (await import('./index.js')).connectOpenStack(own(options), context),
  listRegions: async (options, context) => (await import('./index.js')).listOpenStackRegions(own(options), context),
  terraformConflict: async (options, context) =>
    (await import('./index.js')).openStackTerraformConflict(own(options), context),
  check: async (options, context) => (await import('./index.js')).checkOpenStack(own(options), context),
};
