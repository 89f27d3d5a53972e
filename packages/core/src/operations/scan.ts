import pMap from 'p-map';
import { describe, evidenceOf, type Finding } from '../correlate/finding.js';
import { possibleWitnesses } from '../decide/life.js';
import { messageOf, UsageError } from '../errors.js';
import { takeCensus } from '../explain/census.js';
import { isLeakable } from '../explain/leaks.js';
import type { Context } from '../model/context.js';
import type { Provider } from '../model/provider.js';
import type { ScanReport } from '../model/scan-schema.js';
import { correlateInDetail } from '../observe/inspection.js';
import { listKinds } from '../observe/listing.js';
import { readNetworkNames } from '../observe/network-names.js';
import { regionScanOf } from '../report/region-scan.js';
import { reportOnScan, type RegionScan } from '../report/scan-report.js';
import { ask, type ReadOptions } from './read-only.js';

export const REGIONS_AT_ONCE = 8;

/** One region to scan. */
export interface ScanSource {
  readonly region: string;
  connect(context: Context): Promise<Provider>;
}

export interface ScanOptions extends ReadOptions {
  /** Flags, without their dashes, that the suggested commands need in order to log in as this scan did. */
  readonly login?: Readonly<Record<string, string>> | undefined;
}

/** Finds every cluster that has resources in these regions, alive or dead. Changes nothing. */
export function scan(sources: readonly ScanSource[], options: ScanOptions = {}): Promise<ScanReport> {
  return ask(options, async (context, notes) => {
    const results = await pMap(
      sources,
      (source) => scanRegion(source, context).catch((error: unknown) => ({ region: source.region, error })),
      { concurrency: REGIONS_AT_ONCE },
    );
    const regions = results.filter((result) => 'provider' in result);
    const failures = results.filter((result) => 'error' in result);
    const [first] = failures;
    if (regions.length === 0 && first?.error instanceof UsageError) throw first.error;
    const problems = failures.map(({ region, error }) => ({ message: `${region}: ${messageOf(error)}` }));
    return reportOnScan(regions, { problems, notes: notes(), login: options.login }, context.clock);
  });
}

async function scanRegion(source: ScanSource, context: Context): Promise<RegionScan> {
  const provider = await source.connect(context);
  for (const message of provider.notes ?? []) context.emit({ type: 'note', message });
  // What goes only when it is asked for is no leak that a sweep would remove.
  const kinds = provider.kinds.filter(
    ({ background, alwaysListed, optIn, selector }) => (alwaysListed ?? !background) && !optIn && !selector,
  );
  const [listing, networkNames] = await Promise.all([listKinds(kinds, context), readNetworkNames(provider, context)]);
  const inspected = await correlateInDetail(
    { knowledge: provider, ...listing },
    (correlation) => possibleWitnesses(correlation, () => true),
    context,
  );
  for (const message of inspected.graph.findings.flatMap(warningAbout).sort()) context.emit({ type: 'note', message });
  return regionScanOf(provider, inspected, takeCensus(inspected), networkNames);
}

/** What belongs to no cluster and is worth a word all the same, such as a DNS record whose balancer is gone. */
function warningAbout(finding: Finding): string[] {
  const notice = evidenceOf(finding, 'notice');
  if (!notice || finding.clusters.length > 0 || finding.whole || isLeakable(finding)) return [];
  return [`${describe(finding)}: ${notice.detail}`];
}
