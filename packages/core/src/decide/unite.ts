import { unique } from '../collections.js';
import { idOf, type Finding } from '../correlate/finding.js';
import type { Tags } from '../model/resource.js';
import type { Decision, Snapshot } from './case.js';
import { stampsFor } from './stamping.js';
import { hasDeletions } from './tally.js';
import type { Verdict } from './verdict.js';

/** The deletions of several sweeps as one decision on the whole account, for one scheduler to carry out. */
export function unite(account: Snapshot, decisions: readonly [Decision, ...Decision[]]): Decision {
  const resources = new Map<Finding, Verdict>();
  const stamps = new Map<Finding, Tags>();
  for (const decision of decisions) {
    for (const [own, verdict] of decision.resources) {
      const finding = verdict.action === 'delete' ? account.graph.get(idOf(own)) : undefined;
      if (!finding) continue;
      resources.set(finding, verdict);
      const due = stampsFor(own, decision);
      if (due) stamps.set(finding, due);
    }
  }
  // These are the names whose signs of life are watched while changes are sent.
  const names = unique(decisions.filter(hasDeletions).flatMap(({ snapshot }) => snapshot.names));
  return { ...decisions[0], snapshot: { ...account, names }, resources, stamps, proven: new Set(resources.keys()) };
}
