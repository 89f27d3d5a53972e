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
