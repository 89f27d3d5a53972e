import { sortBy } from '../collections.js';
import type { Correlation } from '../correlate/correlate.js';
import { idOf } from '../correlate/finding.js';
import type { SeenCluster } from '../explain/census.js';
import { isLeakable } from '../explain/leaks.js';
import type { Provider } from '../model/provider.js';
import { listingFailures } from './problems.js';
import type { RegionScan } from './scan-report.js';

/** A region's clusters, with what names no cluster and what could not be read. */
export function regionScanOf(
  provider: Provider,
  { graph, failedKinds, unreadable }: Correlation,
  clusters: readonly SeenCluster[],
  networkNames: RegionScan['networkNames'],
): RegionScan {
  const nameless = graph.findings.filter((finding) => finding.clusters.length === 0 && isLeakable(finding));
  const failures = [
    ...listingFailures(provider.kinds, failedKinds).map(({ message }) => message),
    ...unreadable.map(({ resource }) => `${resource.id} could not be read: ${resource.unreadable ?? ''}`),
  ];
  const problems = failures.map((message) => ({ message: `${provider.scope.region}: ${message}` }));
  return { provider, clusters, networkNames, unattributed: sortBy(nameless, idOf), problems };
}
