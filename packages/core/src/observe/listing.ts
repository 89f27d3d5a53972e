import { isDenied, messageOf } from '../errors.js';
import type { Context } from '../model/context.js';
import type { Kind } from '../model/provider.js';
import type { Request } from '../model/request.js';
import type { Resource } from '../model/resource.js';
import { rethrowIfFinal, withRetries } from './retry.js';

export interface Listing {
  readonly resources: readonly Resource[];
  /** The kinds that could not be listed, each with the reason. */
  readonly failedKinds: ReadonlyMap<string, string>;
  /** Those of them that the credentials may not list. */
  readonly deniedKinds: ReadonlySet<string>;
}

/** Lists the kinds side by side. One that fails is unknown, and does not stop the others. */
export async function listKinds(
  kinds: readonly Kind[],
  context: Context,
  named: Request['named'] = {},
  known?: ReadonlySet<string>,
): Promise<Listing> {
  context.signal.throwIfAborted();
  const failedKinds = new Map<string, string>();
  const deniedKinds = new Set<string>();
  const lists = await Promise.all(
    kinds.map((kind) =>
      withRetries(context, () => kind.list(context, named, known)).catch((error: unknown) => {
        rethrowIfFinal(error, context);
        const unasked = kind.selector !== undefined && !named[kind.selector]?.length;
        if (unasked && isDenied(error)) {
          context.emit({ type: 'note', message: `no ${kind.label} is pointed out: ${error.message}` });
          return [];
        }
        failedKinds.set(kind.name, messageOf(error));
        if (isDenied(error)) deniedKinds.add(kind.name);
        return [];
      }),
    ),
  );
  return { resources: lists.flat(), failedKinds, deniedKinds };
}

/** Those of the resources that still exist, by ID, as they are now. */
export async function refresh(
  kind: Kind,
  resources: readonly Resource[],
  context: Context,
  named: Request['named'] = {},
): Promise<Map<string, Resource>> {
  const current = await (kind.refresh?.(resources, context) ??
    kind.list(context, named, new Set(resources.map(({ id }) => id))));
  return new Map(current.map((resource) => [resource.id, resource]));
}
