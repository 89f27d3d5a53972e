import { describe } from '../correlate/finding.js';
import { wishOn, type Wishes } from '../decide/wishes.js';
import { isDenied, messageOf } from '../errors.js';
import type { Context } from '../model/context.js';
import type { Kind } from '../model/provider.js';
import type { Resource } from '../model/resource.js';
import { rethrowIfFinal, withRetries } from './retry.js';

/** Fills in `needs` where that costs a call, and so only for what someone has said to keep. */
export async function withNeeds(
  resources: readonly Resource[],
  kinds: readonly Kind[],
  wishes: Wishes,
  context: Context,
): Promise<Resource[]> {
  const read = async (kind: Kind, resource: Resource): Promise<Resource> => {
    try {
      return { ...resource, needs: await withRetries(context, async () => kind.readNeeds?.(resource, context)) };
    } catch (error) {
      rethrowIfFinal(error, context);
      const message = messageOf(error);
      if (!isDenied(error)) return { ...resource, unreadable: message };
      // A policy that was written for an earlier release does not allow this read.
      context.emit({ type: 'note', message: `what ${describe({ kind, resource })} needs is not kept: ${message}` });
      return resource;
    }
  };
  const reads = kinds
    .filter((kind) => kind.readNeeds !== undefined)
    .flatMap((kind) =>
      resources.filter((it) => it.kind === kind.name && wishOn(it, wishes)).map((it) => read(kind, it)),
    );
  const filled = new Map((await Promise.all(reads)).map((resource) => [resource.id, resource]));
  return resources.map((resource) => filled.get(resource.id) ?? resource);
}
