// How each tool is asked to remove what cluster `prod` made, as its own manual advises.
import type { Lab } from '../../support/index.js';
import type { Ending } from '../endings.js';
import { runProgram } from '../programs.js';

/** The access key of whichever tool is measured. */
export const KEY = 'contender';
const REGION = 'us-east-1';
/** The controllers in the scene write one of these. */
const TAGS = { 'kubernetes.io/cluster/prod': 'owned', 'elbv2.k8s.aws/cluster': 'prod' };

const run = (lab: Lab, program: string, args: string[], env = {}) => runProgram(lab, program, args, { key: KEY, env });

function unmoor(lab: Lab, ending: Ending) {
  const command = ending === 'gone' ? ['sweep'] : ['teardown', '--eks'];
  const env = { AWS_ACCESS_KEY_ID: KEY, AWS_SECRET_ACCESS_KEY: KEY };
  return lab.unmoor([...command, '--cluster', 'prod', '--data', 'delete', '--yes'], { env });
}

/** It edits the kubeconfig, so it gets one of its own. */
const eksctl = (lab: Lab) =>
  run(lab, 'eksctl', ['delete', 'cluster', '--name=prod', `--region=${REGION}`, '--wait'], {
    KUBECONFIG: lab.path('eksctl-kubeconfig'),
  });

/** `--external`, for a cluster that kOps did not make, crashes. So its store gets the least that it would have written. */
function kops(lab: Lab) {
  const spec = { cloudProvider: 'aws', subnets: [{ name: 'a', zone: `${REGION}a`, type: 'Public' }] };
  lab.write('kops/prod/config', {
    apiVersion: 'kops.k8s.io/v1alpha2',
    kind: 'Cluster',
    metadata: { name: 'prod' },
    spec,
  });
  const args = ['delete', 'cluster', 'prod', `--state=file://${lab.path('kops')}`, '--yes'];
  return run(lab, 'kops', args, { KUBECONFIG: lab.path('kops-kubeconfig') });
}

function cloudNuke(lab: Lab) {
  const types = {
    elb: 'ELBv1',
    elbv2: 'ELBv2',
    'security-group': 'SecurityGroup',
    ebs: 'EBSVolume',
    'ebs-snapshot': 'Snapshots',
  };
  const tags = Object.fromEntries(Object.entries(TAGS).map(([key, value]) => [key, `^${value}$`]));
  const filters = Object.fromEntries(Object.values(types).map((type) => [type, { include: { tags } }]));
  const chosen = Object.keys(types).map((type) => `--resource-type=${type}`);
  const config = `--config=${lab.write('cloud-nuke.yaml', filters)}`;
  return run(lab, 'cloud-nuke', ['aws', `--region=${REGION}`, config, ...chosen, '--force']);
}

/** Its filters say what stays, and any one is enough. So each tag takes a run of its own. */
async function awsNuke(lab: Lab) {
  const services = ['ec2', 'elb', 'elbv2'].map((service) => ({ service, url: lab.env.AWS_ENDPOINT_URL }));
  const includes = ['ELB', 'ELBv2', 'ELBv2TargetGroup', 'EC2SecurityGroup', 'EC2Volume', 'EC2Snapshot'];
  const runs = [];
  for (const [key, value] of Object.entries(TAGS)) {
    const filters = { __global__: [{ property: `tag:${key}`, value, invert: true }] };
    const config = lab.write('aws-nuke.yaml', {
      regions: [REGION],
      endpoints: [{ region: REGION, services }],
      blocklist: ['999999999999'],
      'resource-types': { includes },
      accounts: { [`account-id-of-custom-region-${REGION}`]: { filters } },
    });
    runs.push(
      await run(lab, 'aws-nuke', ['run', `--config=${config}`, '--no-dry-run', '--no-prompt', '--prompt-delay=3']),
    );
  }
  return { exitCode: Math.max(...runs.map(({ exitCode }) => exitCode)), all: runs.map(({ all }) => all).join('\n') };
}

export const TOOLS = { unmoor, eksctl, kops, 'cloud-nuke': cloudNuke, 'aws-nuke': awsNuke };
export const PEERS = ['eksctl', 'kops', 'cloud-nuke', 'aws-nuke'];
