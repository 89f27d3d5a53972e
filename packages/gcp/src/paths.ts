// A resource's ID is its path: projects/PROJECT/{global, regions/REGION, zones/ZONE}/COLLECTION/NAME.

export const projectOf = (path: string): string => path.split('/')[1] ?? '';
export const collectionOf = (path: string): string => path.split('/').at(-2) ?? '';
export const nameOf = (path: string): string => path.split('/').at(-1) ?? '';
export const parentOf = (path: string): string => path.split('/').slice(0, -2).join('/');

/** Its region or zone. Undefined for a global resource. */
export function locationOf(path: string): string | undefined {
  const [, , scope, location] = path.split('/');
  return scope === 'global' ? undefined : location;
}

export const regionOf = (location: string): string => location.replace(/-[a-z]$/, '');

export const inProject = (path: string, project: string): string =>
  path.replace(/^projects\/[^/]+/, `projects/${project}`);

export const WHOLE_PROJECT = 'global';

const LINK =
  /^(?:https?:\/\/[^/]+(?:\/compute)?\/\w+|\/\/[\w.]+)?\/?(projects\/[^/]+\/(?:global|(?:regions|zones|locations)\/[^/]+)\/\w+\/[^/]+)$/;

/** A link from `projects/` on. Its host and version differ with who wrote it. */
export function pathIn(link: string): string | undefined {
  return LINK.exec(link)?.[1];
}

/** Whether a run's region or zone takes in this location. */
export function covers(region: string, location: string): boolean {
  return [WHOLE_PROJECT, location, regionOf(location)].includes(region);
}
