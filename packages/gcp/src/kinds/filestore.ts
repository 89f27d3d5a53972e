import type { Kind, Resource } from '@unmoor/core';
import { z } from 'zod';
import { readPages, requireWhole } from '../api/lists.js';
import type { Session } from '../api/project.js';
import { tagsFrom } from '../labels.js';
import { locationOf, nameOf } from '../paths.js';
import { unlessDisabled } from './disabled.js';
import { KIND } from './names.js';
import { linkSchema } from './record.js';

const instanceSchema = z.object({
  name: linkSchema,
  labels: z.record(z.string(), z.string()).default({}),
  fileShares: z.array(z.object({ name: z.string(), capacityGb: z.coerce.number().optional() })).default([]),
});
const pageSchema = z.object({
  instances: z.array(instanceSchema).default([]),
  unreachable: z.array(z.string()).default([]),
  nextPageToken: z.string().optional(),
});

function toResource({ name: id, labels, fileShares }: z.output<typeof instanceSchema>): Resource {
  return {
    ...{ id, kind: KIND.filestore, name: nameOf(id), tags: tagsFrom(labels), sizeGiB: fileShares[0]?.capacityGb },
    handles: fileShares.map(({ name }) => `modeInstance/${locationOf(id) ?? ''}/${nameOf(id)}/${name}`),
  };
}

export function filestoreInstances({ api, project }: Session): Kind {
  const path = `projects/${project.id}/locations/-/instances`;
  return {
    ...{ name: KIND.filestore, label: 'Filestore instance', data: true, optional: true },
    async list(context) {
      const itemsOf = ({ instances, unreachable }: z.output<typeof pageSchema>): Resource[] => {
        requireWhole(path, unreachable);
        return instances.map(toResource);
      };
      return (
        (await unlessDisabled(readPages(api, { service: 'file', path }, pageSchema, itemsOf, context), project)) ?? []
      );
    },
  };
}
