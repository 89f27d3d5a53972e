import type { Controller, Evidence, OwnerHint, Resource } from '@unmoor/core';
import { KIND } from '../kinds/names.js';
import { fieldsOf, type Fields } from './description.js';

export const PD_DRIVER = 'pd.csi.storage.gke.io';
const FOR = 'kubernetes.io/created-for';
const BARE_DESCRIPTION = /^(Regional disk|Disk) created by GCE-PD CSI Driver$/;
const UID_IN_NAME = /(?:^|-)(?:pvc|snapshot)-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/;
const OF_BACKUP_TOOL = /^(velero|kasten|ark[._]heptio|kanister|goog-gkebackup)/;

/** What the disk or snapshot was made for, if a provisioner made it. */
export function readStorage({ kind, name = '', description, tags }: Resource): Evidence[] {
  const fields = fieldsOf(description);
  const byDriver = fields['storage.gke.io/created-by'] === PD_DRIVER || BARE_DESCRIPTION.test(description ?? '');
  const volume = fields[`${FOR}/pv/name`];
  if (!byDriver && (kind !== KIND.disk || volume === undefined)) return [];

  // A backup tool copies the description of the original.
  const tool = [...Object.keys(fields), ...Object.keys(tags)].find((key) => OF_BACKUP_TOOL.test(key));
  const isCopy = volume !== undefined && (kind === KIND.snapshot || !name.endsWith(volume));
  if (tool ?? isCopy)
    return [{ type: 'exempt', detail: `it is a backup or a copy (${tool ?? `it describes ${volume}`})` }];
  const uid = UID_IN_NAME.exec(name)?.[1];
  if (uid === undefined && volume === undefined && fields[`${FOR}/volumesnapshot/name`] === undefined) {
    return [{ type: 'suspect', detail: "it has the CSI driver's description, but not one of its names" }];
  }
  const controller = byDriver ? 'the PD CSI driver' : "Kubernetes' own provisioner";
  return [
    { type: 'fingerprint', controller, detail: 'its description' },
    { type: 'owner', owner: ownerOf(kind, fields, uid), detail: 'its name and description' },
  ];
}

function ownerOf(kind: string, fields: Fields, uid: string | undefined): OwnerHint {
  const [objectKind, prefix] =
    kind === KIND.disk ? ['PersistentVolumeClaim', 'pvc'] : ['VolumeSnapshot', 'volumesnapshot'];
  return {
    kind: objectKind,
    namespace: fields[`${FOR}/${prefix}/namespace`],
    name: fields[`${FOR}/${prefix}/name`],
    uid,
  };
}

export const persistentDisks: Controller = {
  name: 'PD CSI',
  kinds: [KIND.disk, KIND.snapshot],
  recognise: readStorage,
};

export const filestore: Controller = {
  name: 'Filestore CSI',
  kinds: [KIND.filestore],
  recognise({ tags }) {
    if (tags['storage_gke_io_created-by'] === undefined) return [];
    const [namespace, name] = ['namespace', 'name'].map((key) => tags[`kubernetes_io_created-for_pvc_${key}`]);
    const detail = 'label storage_gke_io_created-by';
    return [
      { type: 'fingerprint', controller: 'the Filestore CSI driver', detail },
      { type: 'owner', owner: { kind: 'PersistentVolumeClaim', namespace, name }, detail },
      {
        type: 'notice',
        detail: 'a claim made it, and it costs money until you delete it; unmoor deletes no Filestore instance',
      },
    ];
  },
};
