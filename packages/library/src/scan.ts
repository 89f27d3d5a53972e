import * as core from '@unmoor/core';
import type { ScanReport } from '@unmoor/core';
import { refusalOf } from './account.js';
import { loginOf } from './login.js';
import { operate } from './operation.js';
import { checkOptions } from './option-checks.js';
import type { ScanOptions } from './options.js';
import { logInToRegions } from './regions.js';

/** Every cluster that has resources in the account or project, alive or dead, with what it leaks. Changes nothing. */
export async function scan(options: ScanOptions = {}): Promise<ScanReport> {
  options = checkOptions('scan', options);
  return operate('scan', options, async (operation) => {
    const logins = await operation.withContext((context) => logInToRegions(options, context));
    const [refusal] = logins.flatMap(({ provider }) => (provider ? (refusalOf('scan', provider, options) ?? []) : []));
    if (refusal) return { ...refusal, scopes: [], clusters: [], unattributed: [] };
    return core.scan(logins, { ...operation, spentMs: operation.elapsedMs(), login: loginOf(options) });
  });
}
