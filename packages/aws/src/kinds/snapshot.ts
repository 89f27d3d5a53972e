import type { Snapshot } from '@aws-sdk/client-ec2';
import { CloudError, type Kind, type Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { hasCode, unlessGone } from '../api/errors.js';
import { SNAPSHOT_TAG } from '../controllers/ebs.js';
import { PRICES, times } from '../prices.js';
import { dryRun, EC2_PAGE, ec2Stamping, filterable } from './ec2.js';
import { HANDLE, KIND } from './names.js';
import { present, required, toTags } from './shapes.js';

export interface SnapshotDetails {
  /** The volume that it was taken of. */
  readonly volume?: string;
  /** EC2 says that it was copied from another snapshot. */
  readonly copied?: boolean;
}

export function toSnapshot(snapshot: Snapshot): Resource<SnapshotDetails> {
  const tags = toTags(snapshot.Tags);
  return {
    id: required(snapshot.SnapshotId),
    kind: KIND.snapshot,
    name: tags.Name,
    description: snapshot.Description,
    tags,
    createdAt: snapshot.StartTime?.getTime(),
    sizeGiB: snapshot.VolumeSize,
    handles: present([tags[SNAPSHOT_TAG] && HANDLE.snapshotsNamed(tags[SNAPSHOT_TAG])]),
    details: { volume: snapshot.VolumeId, copied: snapshot.TransferType !== undefined },
  };
}

export function snapshots(aws: Aws): Kind<SnapshotDetails> {
  const { ec2 } = aws;
  return {
    name: KIND.snapshot,
    label: 'snapshot',
    blockedBy: [KIND.launchTemplate],
    data: true,
    madeFor: ['VolumeSnapshot', 'VolumeSnapshotContent'],
    ...filterable('snapshot-id', (context, Filters) =>
      ec2.list('DescribeSnapshots', { Filters, OwnerIds: [aws.account], MaxResults: EC2_PAGE }, context, (page) =>
        page.Snapshots?.map(toSnapshot),
      ),
    ),
    async delete({ id }, context) {
      try {
        await unlessGone(ec2.call('DeleteSnapshot', { SnapshotId: id }, context), 'InvalidSnapshot.NotFound');
        return 'gone';
      } catch (error) {
        if (!hasCode(error, 'InvalidSnapshot.InUse')) throw error;
        throw new CloudError('held', `${error.message}; deregister that image first`, { cause: error });
      }
    },
    checkDelete: dryRun('snap', (SnapshotId, context) =>
      aws.ec2.call('DeleteSnapshot', { SnapshotId, DryRun: true }, context),
    ),
    ...ec2Stamping(aws),
    monthlyCost: ({ sizeGiB }) => times(sizeGiB, PRICES.snapshotGiB),
  };
}
