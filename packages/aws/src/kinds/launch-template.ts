import type { LaunchTemplate, ResponseLaunchTemplateData } from '@aws-sdk/client-ec2';
import { unique, type Kind, type Reference, type Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { ec2Stamping, type Operated } from './ec2.js';
import { KIND } from './names.js';
import { present, required, toTags } from './shapes.js';

const PAGE = 200;
const GONE = ['InvalidLaunchTemplateId.NotFound', 'InvalidLaunchTemplateName.NotFound'];

export function toLaunchTemplate(template: LaunchTemplate): Resource<Operated> {
  return {
    id: required(template.LaunchTemplateId),
    kind: KIND.launchTemplate,
    name: template.LaunchTemplateName,
    tags: toTags(template.Tags),
    createdAt: template.CreateTime?.getTime(),
    details: { operated: template.Operator?.Managed },
  };
}

function referencesIn(data: ResponseLaunchTemplateData = {}): Reference[] {
  const { SecurityGroupIds = [], NetworkInterfaces = [], BlockDeviceMappings = [], IamInstanceProfile } = data;
  return present([
    ...SecurityGroupIds,
    ...NetworkInterfaces.flatMap(({ Groups = [], NetworkInterfaceId }) => [...Groups, NetworkInterfaceId]),
    ...BlockDeviceMappings.map(({ Ebs }) => Ebs?.SnapshotId),
    IamInstanceProfile?.Arn,
    IamInstanceProfile?.Name,
  ]);
}

export function launchTemplates(aws: Aws): Kind<Operated> {
  const { ec2 } = aws;
  return {
    name: KIND.launchTemplate,
    label: 'launch template',
    outsideNetworks: true,
    madeFor: ['EC2NodeClass'],
    list: (context) =>
      ec2.list('DescribeLaunchTemplates', { MaxResults: PAGE }, context, (page) =>
        page.LaunchTemplates?.map(toLaunchTemplate),
      ),
    async readNeeds({ id }, context) {
      // An Auto Scaling group can be pinned to any version.
      const request = { LaunchTemplateId: id, MaxResults: PAGE };
      const read = ec2.list('DescribeLaunchTemplateVersions', request, context, (page) =>
        page.LaunchTemplateVersions?.flatMap(({ LaunchTemplateData }) => referencesIn(LaunchTemplateData)),
      );
      return unique((await unlessGone(read, ...GONE)) ?? []);
    },
    async delete({ id }, context) {
      const call = ec2.call('DeleteLaunchTemplate', { LaunchTemplateId: id }, context);
      await unlessGone(call, ...GONE);
      return 'gone';
    },
    ...ec2Stamping(aws),
  };
}
