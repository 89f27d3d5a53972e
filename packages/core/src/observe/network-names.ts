import type { Context } from '../model/context.js';
import type { Provider } from '../model/provider.js';
import { rethrowIfFinal } from './retry.js';

/** No decision rests on a name, so where they cannot be read the IDs stand alone. */
export async function readNetworkNames(provider: Provider, context: Context): Promise<ReadonlyMap<string, string>> {
  try {
    return (await provider.nameNetworks?.(context)) ?? new Map();
  } catch (error) {
    rethrowIfFinal(error, context);
    return new Map();
  }
}
