import type { AccessPointDescription } from '@aws-sdk/client-efs';
import type { Kind, Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { HANDLE, KIND } from './names.js';
import { present, required, toTagList, toTags } from './shapes.js';

export const EFS_DRIVER = 'efs.csi.aws.com';

export interface AccessPointDetails {
  /** The idempotency token that it was made with. */
  readonly token?: string;
}

export function toAccessPoint(point: AccessPointDescription): Resource<AccessPointDetails> {
  const id = required(point.AccessPointId);
  return {
    id,
    kind: KIND.accessPoint,
    name: point.Name,
    tags: toTags(point.Tags),
    handles: present([point.AccessPointArn, point.FileSystemId && HANDLE.partsOfFileSystem(point.FileSystemId)]),
    leaving: point.LifeCycleState === 'deleting',
    details: { token: point.ClientToken },
  };
}

export function accessPoints({ efs }: Aws): Kind<AccessPointDetails> {
  return {
    name: KIND.accessPoint,
    label: 'EFS access point',
    data: true,
    optional: true,
    drivers: [EFS_DRIVER],
    madeFor: ['PersistentVolumeClaim', 'PersistentVolume'],
    list: (context) =>
      efs.list('DescribeAccessPoints', {}, context, (page) =>
        page.AccessPoints?.filter(({ LifeCycleState }) => LifeCycleState !== 'deleted').map(toAccessPoint),
      ),
    delete: async ({ id }, context) =>
      (await unlessGone(efs.call('DeleteAccessPoint', { AccessPointId: id }, context), 'AccessPointNotFound'))
        ? 'pending'
        : 'gone',
    async stamp({ id }, tags, context) {
      await efs.call('TagResource', { ResourceId: id, Tags: toTagList(tags) }, context);
    },
  };
}
