import type { Filter } from '@aws-sdk/client-ec2';
import { inPieces, isDenied, type Context, type Kind, type Resource, type Tags } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { inBatches } from '../api/batch.js';
import { KEY_PREFIX } from '../controllers/cluster-tags.js';
import { among } from './reading.js';
import { toTagList } from './shapes.js';

/** The largest page of most EC2 listings. */
export const EC2_PAGE = 1000;
export const VALUES_PER_REQUEST = 200;
const RESOURCES_PER_TAGGING = 1000;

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
  const batches = await Promise.all(inPieces(ids, VALUES_PER_REQUEST).map((batch) => read([exactly(idFilter, batch)])));
  return among(resources, batches.flat());
}

/** Reads what carries one of these cluster names. A name is in a tag's key or its value, and no call asks for either. */
export async function readByClusters<Details>(
  names: readonly string[],
  read: (filters: Filter[]) => Promise<Resource<Details>[]>,
): Promise<Resource<Details>[]> {
  const keysOf = (batch: string[]): string[] => batch.map((name) => KEY_PREFIX + name);
  const filters = inPieces(names, VALUES_PER_REQUEST).flatMap((batch) => [
    exactly('tag-key', keysOf(batch)),
    exactly('tag-value', batch),
  ]);
  const found = await Promise.all(filters.map((filter) => read([filter])));
  return [...new Map(found.flat().map((resource) => [resource.id, resource])).values()];
}

/** The reads of a kind whose listing can be filtered by ID and by tag. */
export function filterable<Details>(
  idFilter: string,
  read: (context: Context, filters?: Filter[]) => Promise<Resource<Details>[]>,
): Pick<Kind<Details>, 'list' | 'listNew' | 'refresh'> {
  return {
    list: (context) => read(context),
    listNew: (names, _known, context) => readByClusters(names, (filters) => read(context, filters)),
    refresh: (resources, context) => readByIds(resources, idFilter, (filters) => read(context, filters)),
  };
}

/** Resources that get the same stamps share a call. */
export function ec2Stamping({ ec2 }: Aws): Pick<Kind, 'stamp' | 'batchSize'> {
  const stamp = inBatches<{ id: string; tags: Tags }>(RESOURCES_PER_TAGGING, (changes, context) =>
    ec2.call('CreateTags', { Resources: changes.map(({ id }) => id), Tags: toTagList(changes[0].tags) }, context),
  );
  return {
    batchSize: { stamp: RESOURCES_PER_TAGGING },
    stamp: ({ id }, tags, context) => stamp(JSON.stringify(tags), { id, tags }, context),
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
