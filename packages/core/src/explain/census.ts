import { groupBy, sortBy, unique } from '../collections.js';
import type { Correlation } from '../correlate/correlate.js';
import type { Finding } from '../correlate/finding.js';
import { hostsOf } from '../correlate/traffic.js';
import { askAboutLife, type Life } from '../decide/life.js';
import { contestOver, hasOwnProof, networksOf, placeOf } from '../decide/namesakes.js';
import { isLeakable } from './leaks.js';

/** One cluster, as its resources show it. */
export interface SeenCluster {
  readonly name: string;
  readonly network: string | undefined;
  readonly life: Life;
  readonly made: readonly Finding[];
}

const UNPLACED: Life = {
  state: 'unknown',
  reason: 'more than one cluster may have this name, and nothing says which one made these',
  signs: [],
};

/** Every cluster in a region. Clusters that share a name are told apart by their networks. */
export function takeCensus(correlation: Correlation): SeenCluster[] {
  const lifeOf = askAboutLife(correlation);
  const names = unique(correlation.graph.findings.flatMap(({ clusters }) => clusters));
  return sortBy(names, String).flatMap((name) => {
    const members = correlation.membersOf([name]);
    const networks = networksOf(members);
    const [first] = networks;
    const isContested = contestOver(name, first, correlation) !== undefined;
    const placeByTies = (finding: Finding): string | undefined => {
      const served = networks.filter((network) => hasOwnProof(finding, [name], network, correlation));
      const hosts = finding.kind.data ? networksOf(hostsOf(finding, correlation.graph)) : [];
      const [only, ...others] = unique([...served, ...hosts]);
      return others.length === 0 ? only : undefined;
    };
    const places = groupBy(members, (finding) => placeOf(finding) ?? (isContested ? placeByTies(finding) : first));
    return sortBy(places, ([network]) => network ?? '').flatMap(([network, findings]) => {
      const made = findings.filter(isLeakable);
      const life = isContested && network === undefined ? UNPLACED : lifeOf([name], network);
      return life.state === 'alive' || made.length > 0 ? { name, network, life, made } : [];
    });
  });
}
