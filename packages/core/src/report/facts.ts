// What a reviewer needs to know of a resource besides its verdict.
import { unique } from '../collections.js';
import { evidenceOf, type Finding } from '../correlate/finding.js';
import { ownersOf } from '../correlate/owners.js';
import type { Leak } from '../model/scan-schema.js';

/** Its objects, whether it holds data, and its size, age and cost. */
export function factsOf(finding: Finding): Omit<Leak, 'id' | 'kind' | 'name'> {
  const { kind, resource } = finding;
  const createdAt = finite(resource.createdAt);
  return {
    owners: ownersOf(finding),
    data: holdsData(finding),
    sizeGiB: finite(resource.sizeGiB),
    createdAt: createdAt === undefined ? undefined : new Date(createdAt).toISOString(),
    monthlyCost: finite(kind.monthlyCost?.(resource)),
  };
}

/** A machine's own disk goes with the machine. A claim's volume that is set to go with one is exempt, and is data. */
function holdsData(finding: Finding): boolean {
  const isMachineDisk = finding.resource.partOf !== undefined && !evidenceOf(finding, 'exempt');
  return finding.kind.data === true && !isMachineDisk;
}

/** JSON has no NaN, so one from an adapter would make a saved plan unreadable. */
const finite = (value: number | undefined): number | undefined => (Number.isFinite(value) ? value : undefined);

/** The one cluster that it names. `names` are those of the run's cluster, and an alias stands for the first. */
export function clusterOf({ clusters }: Finding, names: readonly string[]): string | undefined {
  const [only, ...others] = unique(clusters.map((name) => (names.includes(name) ? names[0] : name)));
  return others.length === 0 ? only : undefined;
}
