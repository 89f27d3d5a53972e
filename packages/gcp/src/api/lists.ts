import { CloudError, listSome, unique, type Context } from '@unmoor/core';
import { z } from 'zod';
import type { Api, Request } from './client.js';

const PAGE_SIZE = '500';

const warningSchema = z.object({ code: z.string() }).optional();
/** Every list of Compute Engine has a `kind`, so that no other answer passes for an empty one. */
const pageSchema = z.object({
  kind: z.string(),
  nextPageToken: z.string().optional(),
  warning: warningSchema,
  unreachables: z.array(z.string()).default([]),
});

/** All pages of an answer, each reduced at once. */
export async function readPages<Page extends { readonly nextPageToken?: string | undefined }, Item>(
  api: Api,
  request: Request,
  schema: z.ZodType<Page>,
  itemsOf: (page: Page) => Item[],
  context: Context,
): Promise<Item[]> {
  const pages: Item[][] = [];
  const tokens = new Set<string>();
  for (let pageToken: string | undefined; ;) {
    const page = await api.send({ ...request, query: { ...request.query, pageToken } }, schema, context);
    pages.push(itemsOf(page));
    pageToken = page.nextPageToken;
    if (!pageToken) return pages.flat();
    if (tokens.has(pageToken)) throw new CloudError('fatal', `the pages of ${request.path} go round in a circle`);
    tokens.add(pageToken);
  }
}

/** A list can succeed although a zone has failed. What lies there is unknown, not absent. */
export function requireWhole(path: string, missing: readonly string[]): void {
  if (missing.length > 0) throw new CloudError('fatal', `${path} did not reach ${listSome(unique(missing))}`);
}

const isComplete = (warning: z.output<typeof warningSchema>): boolean =>
  warning === undefined || warning.code === 'NO_RESULTS_ON_PAGE';

/** A list of one scope, or of a group's members. */
export function listPlain<Item>(api: Api, request: Request, item: z.ZodType<Item>, context: Context): Promise<Item[]> {
  return readPages(
    api,
    { ...request, query: { maxResults: PAGE_SIZE } },
    pageSchema.extend({ items: z.array(item).default([]) }),
    ({ items, warning, unreachables }) => {
      requireWhole(request.path, isComplete(warning) ? unreachables : [`all of it (${warning?.code ?? ''})`]);
      return items;
    },
    context,
  );
}

/** A collection in every zone and region. */
export function listAggregated<Item>(
  api: Api,
  [project, collection]: readonly [string, string],
  item: z.ZodType<Item>,
  context: Context,
): Promise<Item[]> {
  const path = `projects/${project}/aggregated/${collection}`;
  const scopeSchema = z
    .looseObject({})
    .transform(({ warning, [collection]: items }): unknown => ({ warning, items }))
    .pipe(z.object({ warning: warningSchema, items: z.array(item).optional() }));
  return readPages(
    api,
    { path, query: { maxResults: PAGE_SIZE, includeAllScopes: 'true' } },
    pageSchema.extend({ items: z.record(z.string(), scopeSchema).default({}) }),
    ({ items, warning, unreachables }) => {
      const scopes = Object.entries<(typeof items)[string]>({ ...items, 'every scope': { warning } });
      requireWhole(path, [...unreachables, ...scopes.flatMap(([scope, it]) => (isComplete(it.warning) ? [] : scope))]);
      return scopes.flatMap(([, scope]) => scope.items ?? []);
    },
    context,
  );
}
