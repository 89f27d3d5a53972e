import type { Volume } from '@aws-sdk/client-ec2';
import type { Kind, Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { unlessGone } from '../api/errors.js';
import { PRICES, times } from '../prices.js';
import { dryRun, ec2Stamping, filterable, type Operated } from './ec2.js';
import { KIND } from './names.js';
import { present, required, toTags } from './shapes.js';

export interface VolumeDetails extends Operated {
  readonly type?: string;
  /** The snapshot that it was made from. */
  readonly snapshot?: string;
  /** The volume that it is a copy of. */
  readonly source?: string;
}

const PAGE = 500;

export function toVolume(volume: Volume): Resource<VolumeDetails> {
  const id = required(volume.VolumeId);
  const tags = toTags(volume.Tags);
  const attachments = (volume.Attachments ?? []).filter(({ State }) => State !== 'detached');
  const partOf = attachments.find(({ DeleteOnTermination }) => DeleteOnTermination)?.InstanceId;
  // A machine that AWS manages, such as an ECS task's, has no instance ID.
  const hosts = attachments.map(({ InstanceId = '' }) => InstanceId);
  return {
    id,
    kind: KIND.volume,
    name: tags.Name,
    tags,
    createdAt: volume.CreateTime?.getTime(),
    sizeGiB: volume.Size,
    usedBy: present(attachments.map(({ InstanceId }) => InstanceId !== partOf && InstanceId)),
    hosts: hosts.length === 0 && volume.State === 'in-use' ? [''] : hosts,
    partOf,
    leaving: volume.State === 'deleting',
    details: {
      type: volume.VolumeType,
      snapshot: volume.SnapshotId,
      source: volume.SourceVolumeId,
      operated: volume.Operator?.Managed,
    },
  };
}

export function volumes(aws: Aws): Kind<VolumeDetails> {
  const { ec2 } = aws;
  return {
    name: KIND.volume,
    label: 'volume',
    data: true,
    showsLife: true,
    // Only its snapshot shows that a disk was restored from a backup.
    blockedBy: [KIND.instance, KIND.snapshot],
    madeFor: ['PersistentVolumeClaim', 'PersistentVolume'],
    ...filterable('volume-id', (context, Filters) =>
      ec2.list('DescribeVolumes', { Filters, MaxResults: PAGE, IncludeManagedResources: true }, context, (page) =>
        page.Volumes?.filter(({ State }) => State !== 'deleted').map(toVolume),
      ),
    ),
    delete: async ({ id }, context) =>
      (await unlessGone(ec2.call('DeleteVolume', { VolumeId: id }, context), 'InvalidVolume.NotFound'))
        ? 'pending'
        : 'gone',
    checkDelete: dryRun('vol', (VolumeId, context) =>
      aws.ec2.call('DeleteVolume', { VolumeId, DryRun: true }, context),
    ),
    ...ec2Stamping(aws),
    monthlyCost: ({ sizeGiB, details }) => times(sizeGiB, PRICES.volumeGiB.get(details?.type ?? '')),
  };
}
