import type { Filter } from '@aws-sdk/client-ec2';
import { isDenied, type Context, type Kind, type Resource } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { among } from './reading.js';
import { chunks, toTagList } from './shapes.js';

/** The largest page of most EC2 listings. */
export const EC2_PAGE = 1000;
export const VALUES_PER_REQUEST = 200;

/** Set on what an AWS service runs in the account, as EKS Auto Mode does. Only that service can delete it. */
export interface Operated {
  readonly operated?: boolean;
}

/** A filter that matches these values and no others: EC2 would take `*` and `?` for wildcards. */
export function exactly(Name: string, values: readonly string[]): Filter {
  return { Name, Values: values.map((value) => value.replaceAll(/[*?\\]/g, '\\$&')) };
}

/** Reads resources again by a filter, since a list of IDs fails as a whole when one of them is gone. */
export async function readByIds<Details>(
  resources: readonly Resource[],
  idFilter: string,
  read: (filters: Filter[]) => Promise<Resource<Details>[]>,
): Promise<Resource<Details>[]> {
  const ids = resources.map(({ id }) => id);
  const batches = await Promise.all(chunks(ids, VALUES_PER_REQUEST).map((batch) => read([exactly(idFilter, batch)])));
  return among(resources, batches.flat());
}

/** `list` and `refresh` of a kind whose listing can be filtered by ID. */
export function filterable<Details>(
  idFilter: string,
  read: (context: Context, filters?: Filter[]) => Promise<Resource<Details>[]>,
): Pick<Kind<Details>, 'list' | 'refresh'> {
  return {
    list: (context) => read(context),
    refresh: (resources, context) => readByIds(resources, idFilter, (filters) => read(context, filters)),
  };
}

export function ec2Stamp({ ec2 }: Aws): NonNullable<Kind['stamp']> {
  return async ({ id }, tags, context) => {
    await ec2.call('CreateTags', { Resources: [id], Tags: toTagList(tags) }, context);
  };
}

/** `checkDelete` by EC2's dry run, which answers with an error either way. No resource has an ID of zeros. */
export function dryRun(
  prefix: string,
  call: (id: string, context: Context) => Promise<unknown>,
): NonNullable<Kind['checkDelete']> {
  return async (resource, context) => {
    await call(resource?.id ?? `${prefix}-${'0'.repeat(17)}`, context).catch((error: unknown) => {
      if (isDenied(error)) throw error;
    });
  };
}
