// A stage of a destroy that fails leaves the cluster frozen and half drained, so it first asks what it may do.
import { groupBy, unique } from '../collections.js';
import type { Finding } from '../correlate/finding.js';
import type { Decision } from '../decide/case.js';
import { objectsToDelete } from '../decide/tally.js';
import { isActiveDeletion } from '../decide/verdict.js';
import { isDenied } from '../errors.js';
import type { Cluster } from '../model/cluster.js';
import type { Context } from '../model/context.js';
import { plural } from '../words.js';

/** The rights that this teardown is known to need and to lack. A question that gets no answer counts as a yes. */
export async function missingRights(plan: Decision, cluster: Cluster, context: Context): Promise<string[]> {
  const { knowledge, deniedKinds, forbidden, inventory } = plan.snapshot;
  const reads = knowledge.kinds.flatMap(({ name, label, background }) =>
    !background && deniedKinds.has(name) && !forbidden.has(name) ? `${plural(label)} may not be listed` : [],
  );
  const [inCluster = [], inCloud] = await Promise.all([
    cluster.missingRights?.(objectsToDelete(plan), context).catch(() => []),
    deniedDeletions(plan, context),
  ]);
  context.signal.throwIfAborted();
  return unique([...reads, ...(inventory?.denials ?? []), ...inCluster, ...inCloud]);
}

/** What stands behind an object is its controller's to delete, which needs none of unmoor's rights. */
async function deniedDeletions({ resources }: Decision, context: Context): Promise<string[]> {
  const going = [...resources].flatMap(([finding, verdict]) => (isActiveDeletion(verdict) ? finding : []));
  const hasObject = ({ links }: Finding): boolean => links.length > 0;
  const atWork = new Set(going.filter(hasObject).map(({ controller }) => controller));
  // A controller that has objects also deletes what serves them all, such as a shared security group.
  const isOrphan = (finding: Finding): boolean =>
    !hasObject(finding) && (finding.owners.length > 0 || !atWork.has(finding.controller));
  const asked = [...groupBy(going.filter(isOrphan), ({ kind }) => kind)].map(async ([kind, [first]]) => {
    try {
      await kind.checkDelete?.(first?.resource, context);
      return [];
    } catch (error) {
      return isDenied(error) ? [error.message] : [];
    }
  });
  return (await Promise.all(asked)).flat();
}
