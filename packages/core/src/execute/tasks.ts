import { reachable, unique } from '../collections.js';
import type { Finding } from '../correlate/finding.js';
import { isActiveDeletion, type Verdict } from '../decide/verdict.js';

/** One resource that has to go, and what has to go before it. */
export interface Task {
  readonly finding: Finding;
  /** The cloud removes it; unmoor only waits. */
  readonly passive: boolean;
  /** It cannot go unless these have gone. */
  readonly blockers: readonly Finding[];
  /** What is attached to it, or what it outlasts, is tried first, and may fail. */
  readonly attachments: readonly Finding[];
  /** It holds these, and they hold it. */
  readonly cycle: readonly Finding[];
}

/** Orders the deletions. The result has no cycles, and every blocker and attachment has a task of its own. */
export function planTasks(verdicts: ReadonlyMap<Finding, Verdict>): Task[] {
  const deletions = [...verdicts].flatMap(([finding, { action }]) => (action === 'delete' ? [finding] : []));
  const isActive = (finding: Finding): boolean => isActiveDeletion(verdicts.get(finding));
  const goesByItself = ({ leaving, whole }: Finding): boolean => leaving || (whole !== undefined && isActive(whole));
  const going = new Set([...deletions, ...deletions.flatMap(({ usedBy }) => usedBy.filter(goesByItself))]);

  const usersOf = (finding: Finding): Finding[] =>
    finding.usedBy.filter((user) => going.has(user) && user.whole !== finding);
  // An attachment stays until nothing else uses the resource that it is attached to.
  const blockersOf = (finding: Finding): Finding[] => {
    if (!isActive(finding)) return finding.whole && going.has(finding.whole) ? [finding.whole] : [];
    const anchorsUsers = finding.anchors.flatMap((anchor) =>
      usersOf(anchor).filter((user) => !anchor.attachments.includes(user)),
    );
    return [...usersOf(finding), ...anchorsUsers];
  };
  const attachmentsOf = (finding: Finding): Finding[] =>
    isActive(finding) ? [...finding.attachments, ...finding.outlasts].filter(isActive) : [];
  const predecessorsOf = (finding: Finding): Finding[] => [...blockersOf(finding), ...attachmentsOf(finding)];
  const upstream = new Map([...going].map((finding) => [finding, reachable([finding], predecessorsOf)]));

  return [...going].map((finding) => {
    const circle = [...(upstream.get(finding) ?? [])].filter((other) => upstream.get(other)?.has(finding));
    const isOutside = (other: Finding): boolean => !circle.includes(other);
    return {
      finding,
      passive: !isActive(finding),
      blockers: unique(circle.flatMap(blockersOf)).filter(isOutside),
      attachments: attachmentsOf(finding).filter(isOutside),
      cycle: circle.filter((other) => other !== finding && other.kind === finding.kind),
    };
  });
}
