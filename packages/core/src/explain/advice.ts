import { evidenceOf, remedyFor, type Finding } from '../correlate/finding.js';
import type { LifeOf } from '../decide/life.js';

/** A subnet or a route table that nothing else holds is no news to anyone. */
export function isPlainInfrastructure(finding: Finding): boolean {
  return finding.kind.background === true && !evidenceOf(finding, 'foreign');
}

/** What frees a holder that unmoor leaves. It never says to delete a machine, or anything of a cluster that may live. */
export function adviceOn(holder: Finding, lifeOf: LifeOf): string | undefined {
  const { clusters, controller, kind, resource } = holder;
  const [cluster] = clusters;
  if (resource.machine ?? kind.controlPlane) {
    return cluster === undefined ? 'ask the owner of that machine' : `it goes with cluster ${cluster}`;
  }
  const remedy = remedyFor(holder);
  if (remedy === undefined || controller !== undefined || isPlainInfrastructure(holder)) return remedy;
  const user = clusters.find((name) => lifeOf([name], resource.network).state !== 'dead');
  return user === undefined ? `if its owner agrees, ${remedy}` : `it stays for as long as cluster ${user} needs it`;
}
