import type { Filter, Instance } from '@aws-sdk/client-ec2';
import { CloudError, type Context, type Kind, type Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { hasCode, unlessGone } from '../api/errors.js';
import { isKarpenterInstance } from '../controllers/karpenter.js';
import { instancePrice, times } from '../prices.js';
import { EC2_PAGE, ec2Stamping, filterable, readByClusters, type Operated } from './ec2.js';
import { KIND } from './names.js';
import { withoutProtection, type Protection } from './protection.js';
import { readEach } from './reading.js';
import { present, required, toTags } from './shapes.js';

export interface InstanceDetails extends Operated {
  readonly type?: string;
  readonly vCpus?: number;
}

const GONE = 'InvalidInstanceID.NotFound';

const TERMINATION_PROTECTION = {
  label: 'termination protection',
  attribute: 'disableApiTermination',
  field: 'DisableApiTermination',
} as const;
/** It prevents termination too. */
const STOP_PROTECTION = { label: 'stop protection', attribute: 'disableApiStop', field: 'DisableApiStop' } as const;
type Setting = typeof TERMINATION_PROTECTION | typeof STOP_PROTECTION;

export function toInstance(instance: Instance): Resource<InstanceDetails> {
  const tags = toTags(instance.Tags);
  const state = instance.State?.Name;
  const { CoreCount, ThreadsPerCore = 1 } = instance.CpuOptions ?? {};
  return {
    id: required(instance.InstanceId),
    kind: KIND.instance,
    name: tags.Name,
    tags,
    network: instance.VpcId,
    createdAt: instance.LaunchTime?.getTime(),
    uses: present([instance.IamInstanceProfile?.Arn]),
    leaving: state === 'shutting-down',
    machine: { running: state !== 'stopped' && state !== 'stopping' && state !== 'shutting-down' },
    details: {
      type: instance.InstanceType,
      vCpus: times(CoreCount, ThreadsPerCore),
      operated: instance.Operator?.Managed,
    },
  };
}

export function instances(aws: Aws): Kind<InstanceDetails> {
  const { ec2 } = aws;
  const describe = (context: Context, Filters?: Filter[]): Promise<Resource<InstanceDetails>[]> =>
    ec2.list('DescribeInstances', { Filters, MaxResults: EC2_PAGE, IncludeManagedResources: true }, context, (page) =>
      page.Reservations?.flatMap(({ Instances = [] }) => Instances)
        // They stay in the listing for about an hour.
        .filter(({ State }) => State?.Name !== 'terminated')
        .map(toInstance),
    );
  const terminate = (id: string, context: Context): Promise<unknown> =>
    unlessGone(ec2.call('TerminateInstances', { InstanceIds: [id] }, context), GONE);

  return {
    name: KIND.instance,
    label: 'instance',
    showsLife: true,
    madeFor: ['NodePool', 'NodeClaim'],
    // Only these listings show what would go with it.
    blockedBy: [KIND.volume, KIND.networkInterface],
    ...filterable('instance-id', describe),
    listSignsOfLife: (names, context) => readByClusters(names, (filters) => describe(context, filters)),
    inspectOnce: () => true,
    inspect: (resources, context) =>
      readEach(resources, [GONE], async (instance) => {
        if (!isKarpenterInstance(instance) || instance.leaving) return {};
        return { protected: (await protectionsOf(aws, instance.id, context)).length > 0 };
      }),
    async delete(instance, context) {
      try {
        await terminate(instance.id, context);
      } catch (error) {
        if (!hasCode(error, 'OperationNotPermitted')) throw error;
        // Only what is on may be switched on again afterwards.
        const protections = (await unlessGone(protectionsOf(aws, instance.id, context), GONE)) ?? [];
        if (!protections[0]) throw new CloudError('held', error.message, { cause: error });
        if (!context.disableProtection) {
          const message = `${protections[0].label} is on; --disable-protection would switch it off`;
          throw new CloudError('held', message, { cause: error });
        }
        const unprotected = ([first, ...rest]: readonly Protection[]): Promise<unknown> =>
          first
            ? withoutProtection(instance, first, context, () => unprotected(rest))
            : terminate(instance.id, context);
        await unlessGone(unprotected(protections), GONE);
      }
      return 'pending';
    },
    ...ec2Stamping(aws),
    monthlyCost: ({ machine, details }) => (machine?.running ? instancePrice(details?.type, details?.vCpus) : 0),
  };
}

async function isOn({ ec2 }: Aws, InstanceId: string, setting: Setting, context: Context): Promise<boolean> {
  const answer = await ec2.call('DescribeInstanceAttribute', { InstanceId, Attribute: setting.attribute }, context);
  return answer[setting.field]?.Value === true;
}

async function protectionsOf(aws: Aws, InstanceId: string, context: Context): Promise<Protection[]> {
  const protections: Protection[] = [];
  for (const setting of [TERMINATION_PROTECTION, STOP_PROTECTION]) {
    if (!(await isOn(aws, InstanceId, setting, context))) continue;
    const set = (Value: boolean, during: Context): Promise<unknown> =>
      aws.ec2.call('ModifyInstanceAttribute', { InstanceId, [setting.field]: { Value } }, during);
    protections.push({ label: setting.label, goneCodes: [GONE], set });
  }
  return protections;
}
