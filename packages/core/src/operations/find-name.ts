import { buildCorrelation } from '../correlate/correlate.js';
import type { Context } from '../model/context.js';
import type { Provider } from '../model/provider.js';
import type { Resource } from '../model/resource.js';
import { listKinds } from '../observe/listing.js';

/** Whether it is certain that nothing in the region carries one of these cluster names. It tries the few calls first. */
export async function isUnknownName(provider: Provider, names: readonly string[], context: Context): Promise<boolean> {
  const hasNone = (resources: readonly Resource[]): boolean =>
    buildCorrelation({ knowledge: provider, resources }).membersOf(names).length === 0;
  const signs = await Promise.all(provider.kinds.map(async (kind) => kind.listSignsOfLife?.(names, context) ?? []));
  if (!hasNone(signs.flat())) return false;
  const kinds = provider.kinds.filter(({ background, optional, selector }) => !background && !optional && !selector);
  const { resources, failedKinds } = await listKinds(kinds, context);
  return failedKinds.size === 0 && hasNone(resources);
}
