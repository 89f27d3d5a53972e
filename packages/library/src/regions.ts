import * as core from '@unmoor/core';
import { chooseCloud } from './clouds/choose.js';
import { connectProvider } from './connect.js';
import type { ScanOptions } from './options.js';

export interface Login {
  readonly region: string;
  readonly provider?: core.Provider;
  readonly connect: () => Promise<core.Provider>;
}

/** A region that cannot be entered is a problem in the report. If none can, the fault is the caller's to hear. */
export async function logInToRegions(options: ScanOptions, context: core.Context): Promise<Login[]> {
  const logins = await Promise.all(
    (await regionsOf(options, context)).map(async (region): Promise<Login> => {
      const attempt = connectProvider({ ...options, region }, context);
      const provider = await attempt.catch(() => undefined);
      return { region: provider?.scope.region ?? region ?? '', provider, connect: () => attempt };
    }),
  );
  if (!logins.some(({ provider }) => provider)) await logins[0]?.connect();
  return logins;
}

async function regionsOf(options: ScanOptions, context: core.Context): Promise<(string | undefined)[]> {
  if (options.regions === undefined || typeof options.provider === 'object') return [options.region];
  const regions =
    options.regions === 'all' ? await chooseCloud(options).listRegions?.(options, context) : options.regions;
  if (!regions) return [options.region];
  if (regions.length === 0) throw new core.UsageError('there is no region to scan; name one with --region');
  return core.unique(regions);
}
