import { isDenied, unique, type Context } from '@unmoor/core';
import { z } from 'zod';
import type { Api } from '../api/api.js';
import { NAMESPACE } from '../api/kinds.js';
import { ID_CONFIG_MAP } from '../cloud-objects.js';

const dataSchema = z.object({ data: z.record(z.string(), z.string()) });

/** The IDs that controllers put into the names of what they make. One that may not be read is a note. */
export async function readClusterIds(api: Api, context: Context): Promise<string[]> {
  const { place, keys } = ID_CONFIG_MAP;
  const unlessDenied = (error: unknown): undefined => {
    if (!isDenied(error)) throw error;
    context.emit({ type: 'note', message: `one of the cluster's IDs was not read: ${error.message}` });
  };
  const fieldSelector = `metadata.name=${place.namespace}`;
  const [namespaces = [], configMap] = await Promise.all([
    api.list(NAMESPACE, context, { fieldSelector }).catch(unlessDenied),
    api.get(place, context).catch(unlessDenied),
  ]);
  const { data = {} } = dataSchema.safeParse(configMap).data ?? {};
  const uid = namespaces.find(({ metadata }) => metadata.name === place.namespace)?.metadata.uid;
  return unique([uid, ...keys.map((key) => data[key])].flatMap((id) => (id ? [id] : [])));
}
