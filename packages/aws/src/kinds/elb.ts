import { inPieces, type Context, type Kind, type Resource, type Tags } from '@unmoor/core';
import type { Aws } from '../api/api.js';
import { hasCode } from '../api/errors.js';
import { among, asUnreadable } from './reading.js';
import { toTagList, toTags } from './shapes.js';

/** The largest page of a listing, in both versions of the API. */
export const ELB_PAGE = 400;
const TAGS_PER_REQUEST = 20;

/** The SDK's name for a missing Classic ELB is `AccessPointNotFound`. */
export const ELB_GONE = ['LoadBalancerNotFound', 'AccessPointNotFound', 'TargetGroupNotFound', 'ListenerNotFound'];

/** Gives the tags of up to 20 resources, by ID. */
export type TagReader = (ids: string[], context: Context) => Promise<Map<string | undefined, Tags>>;

/** The reads of a kind whose listing has no tags, and no filter that bears an ID that is gone. */
export function taggedApart<Details>(
  describe: (context: Context) => Promise<Resource<Details>[]>,
  readTags: TagReader,
  pick: typeof among = among,
): Required<Pick<Kind<Details>, 'list' | 'listNew' | 'refresh'>> {
  return {
    list: async (context) => withTags(await describe(context), readTags, context),
    async listNew(_names, known, context) {
      const added = (await describe(context)).filter(({ id }) => !known.has(id));
      return withTags(added, readTags, context);
    },
    refresh: async (resources, context) => withTags(pick(resources, await describe(context)), readTags, context),
  };
}

/** Leaves out what has vanished since it was listed, and marks what could not be read. */
export async function withTags<Details>(
  resources: readonly Resource<Details>[],
  readTags: TagReader,
  context: Context,
): Promise<Resource<Details>[]> {
  const inBatches = async (some: readonly Resource<Details>[], size: number): Promise<Resource<Details>[]> =>
    (await Promise.all(inPieces(some, size).map(readBatch))).flat();

  const readBatch = async (batch: Resource<Details>[]): Promise<Resource<Details>[]> => {
    try {
      const ids = batch.map(({ id }) => id);
      const found = await readTags(ids, context);
      return batch.map((resource) => {
        const tags = found.get(resource.id);
        return tags ? { ...resource, tags } : { ...resource, unreadable: 'AWS left its tags out of the answer' };
      });
    } catch (error) {
      if (!hasCode(error, ...ELB_GONE)) return batch.map((resource) => asUnreadable(resource, error));
      // One that has vanished fails the whole batch.
      return batch.length === 1 ? [] : inBatches(batch, Math.ceil(batch.length / 2));
    }
  };
  return inBatches(resources, TAGS_PER_REQUEST);
}

export function elbv2Tags({ elbv2 }: Aws): TagReader {
  return async (ResourceArns, context) => {
    const { TagDescriptions = [] } = await elbv2.call('DescribeTags', { ResourceArns }, context);
    return new Map(TagDescriptions.map(({ ResourceArn, Tags }) => [ResourceArn, toTags(Tags)]));
  };
}

export function elbv2Stamp({ elbv2 }: Aws): NonNullable<Kind['stamp']> {
  return async ({ id }, tags, context) => {
    await elbv2.call('AddTags', { ResourceArns: [id], Tags: toTagList(tags) }, context);
  };
}
