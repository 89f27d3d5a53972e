import type { KubeObject, Whereabouts } from '@unmoor/core';
import type { Place } from './api/project.js';
import { pathIn, projectOf } from './paths.js';

/** A Node, or a disk that the cluster made, in another project shows that the cluster is not in this one. */
export function locate({ kind, storage, handles = [] }: KubeObject, { project }: Place): Whereabouts | undefined {
  if (kind !== 'Node' && (!storage || storage.imported)) return undefined;
  const here = [project.id, project.number, 'UNSPECIFIED'];
  const other = handles.flatMap((handle) => pathIn(handle) ?? []).find((path) => !here.includes(projectOf(path)));
  if (other !== undefined) return { type: 'elsewhere', detail: `it names ${other}` };
  const spread = handles.find((handle) => handle.includes('/zones/multi-zone/'));
  return spread === undefined ? undefined : { type: 'unseen', detail: `${spread} stands for disks in several zones` };
}
