import * as core from '@unmoor/core';
import type { CommonOptions, ScanOptions } from './options.js';

/** Why these credentials are not the ones that `account` asks for, if they are not. */
export function wrongAccount({ scope }: core.Provider, { account }: CommonOptions): string | undefined {
  if (account === undefined || account === scope.account) return undefined;
  return `the credentials are for ${scope.account}, not for ${account}; check the login and --account`;
}

function wrongRegion({ scope }: core.Provider, { regions = 'all' }: ScanOptions): string | undefined {
  if (regions === 'all' || [regions].flat().includes(scope.region)) return undefined;
  return `the login is for ${scope.region}, which regions leaves out; only scan and prune take several, so set region`;
}

/** The report that refuses another account or region. It is due before anything else is looked up there. */
export function refusalOf(command: string, provider: core.Provider, options: ScanOptions): core.Report | undefined {
  const message = wrongAccount(provider, options) ?? (command === 'scan' ? undefined : wrongRegion(provider, options));
  if (message === undefined) return undefined;
  const { clock = core.systemClock } = options;
  return core.createReport({ command, outcome: 'refused', scope: provider.scope, problems: [{ message }] }, clock);
}
