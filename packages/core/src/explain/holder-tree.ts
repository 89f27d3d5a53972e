import { sortBy, unique } from '../collections.js';
import { evidenceOf, type Finding } from '../correlate/finding.js';
import { ownersOf } from '../correlate/owners.js';
import type { LifeOf } from '../decide/life.js';
import type { Holder } from '../model/report.js';
import { adviceOn } from './advice.js';
import { isLeakable } from './leaks.js';

export interface Pruning {
  /** Leaves it out, with whatever holds it. */
  isGone?(finding: Finding): boolean;
  /** Shows it only on the way to something that is not expected. */
  isExpected?(finding: Finding): boolean;
}

/** What keeps a resource from being deleted, directly. Parts come first, so that their wholes appear beneath them. */
export function directHolders(finding: Finding): Finding[] {
  const users = finding.usedBy.filter(({ whole }) => whole !== finding);
  const rank = ({ kind, whole, resource }: Finding): string =>
    `${Number(!kind.background)}${Number(!whole)}${resource.id}`;
  return unique(sortBy(finding.whole ? [...users, finding.whole] : users, rank));
}

/** The tree from a resource to everything that holds it. What holds a resource is shown once, where it first comes up. */
export function holderTree(root: Finding, lifeOf: LifeOf, pruning: Pruning = {}): Holder {
  const shownAt = new Map<Finding, number>();
  const path = new Set<Finding>();
  let step = 0;

  const visit = (finding: Finding): Holder => {
    const repeated = shownAt.has(finding);
    const enteredAt = ++step;
    shownAt.set(finding, enteredAt);
    path.add(finding);
    const heldBy = (repeated ? [] : directHolders(finding)).flatMap((direct) => {
      // Once a balancer's interfaces have been shown, the balancer stands for them.
      const other = direct.whole && shownAt.has(direct) ? direct.whole : direct;
      const isShownBeneath = (shownAt.get(other) ?? 0) > enteredAt;
      if (path.has(other) || isShownBeneath || pruning.isGone?.(other)) return [];
      const holder = visit(other);
      return holder.heldBy.length === 0 && pruning.isExpected?.(other) ? [] : [holder];
    });
    path.delete(finding);
    const [cluster] = finding.clusters;
    const state = cluster === undefined ? 'unknown' : lifeOf([cluster], finding.resource.network).state;
    return {
      ...holderOf(finding, lifeOf),
      cluster,
      clusterAlive: state === 'unknown' ? undefined : state === 'alive',
      heldBy,
    };
  };
  // What frees the resource that was asked about is the tree itself.
  return { ...visit(root), remedy: undefined };
}

function holderOf(finding: Finding, lifeOf: LifeOf): Omit<Holder, 'heldBy'> {
  const { id, kind, name, network } = finding.resource;
  const subject = finding.whole ?? finding;
  const removable = isLeakable(subject) && subject.clusters.length === 1;
  return {
    id,
    kind,
    name,
    what: evidenceOf(finding, 'foreign')?.detail ?? finding.kind.label,
    network,
    owners: ownersOf(finding),
    removable,
    remedy:
      removable || finding.whole
        ? undefined
        : (wishToKeep(finding) ?? adviceOn(finding, lifeOf) ?? plainRemedy(finding)),
  };
}

/** Nobody should be told to delete what somebody has marked to stay. */
function wishToKeep(finding: Finding): string | undefined {
  const wish = evidenceOf(finding, 'marked') ?? evidenceOf(finding, 'retained');
  return wish && !finding.leaving ? `it is meant to stay (${wish.detail}); ask its owner` : undefined;
}

function plainRemedy(finding: Finding): string | undefined {
  if (finding.leaving) return 'wait: the cloud is removing it';
  if (finding.controller === undefined || evidenceOf(finding, 'exempt')) return undefined;
  if (finding.clusters.length > 0) return 'several clusters use it; remove it once none does';
  return `${finding.controller} made it, but it names no cluster; tear its cluster down, or delete it by hand once that is gone`;
}
