import { reachable, unique } from '../collections.js';
import { describe, type Finding } from '../correlate/finding.js';
import type { Graph } from '../correlate/graph.js';
import { askAboutLife, possibleWitnesses } from '../decide/life.js';
import { UsageError } from '../errors.js';
import { directHolders, holderTree } from '../explain/holder-tree.js';
import { liesInNetworks, type Kind, type Provider } from '../model/provider.js';
import type { Report } from '../model/report.js';
import { correlateInDetail } from '../observe/inspection.js';
import { listKinds } from '../observe/listing.js';
import { createReport } from '../report/create.js';
import { listingFailures } from '../report/problems.js';
import { listSome } from '../words.js';
import { ask, type ReadOptions } from './read-only.js';

/** Finds what holds each of these resources. Changes nothing. The answer is in the report's `holders`. */
export function why(ids: readonly string[], options: ReadOptions & { readonly provider: Provider }): Promise<Report> {
  const { provider } = options;
  const { scope, kinds } = provider;
  const find = (id: string, graph: Graph): Finding[] =>
    [id, provider.normaliseId?.(id) ?? id].flatMap((it) => graph.find(it));
  const rootsIn = (graph: Graph): Finding[] => unique(ids.flatMap((id) => find(id, graph)));
  const treeIn = (graph: Graph): Finding[] => [...reachable(rootsIn(graph), directHolders)];

  return ask(options, async (context, notes) => {
    if (ids.length === 0)
      throw new UsageError('nothing to explain; give the ID of a network, subnet or security group');
    const listing = await listKinds(kindsThatCanHold(kinds), context, {}, new Set(ids));
    const inspected = await correlateInDetail(
      { knowledge: provider, ...listing },
      (correlation) => {
        const tree = treeIn(correlation.graph);
        const clusters = new Set(tree.flatMap((finding) => finding.clusters));
        return [...tree, ...possibleWitnesses(correlation, (cluster) => clusters.has(cluster))];
      },
      context,
    );

    const { graph } = inspected;
    const missing = unique(ids).filter((id) => find(id, graph).length === 0);
    const absent = `there is no ${listSome(missing)} in ${scope.account}, ${scope.region}`;
    const problems = [
      ...listingFailures(kinds, listing.failedKinds),
      ...treeIn(graph).flatMap((finding) => {
        const { id, unreadable } = finding.resource;
        return unreadable === undefined ? [] : { id, message: `${describe(finding)} could not be read: ${unreadable}` };
      }),
    ];
    const lifeOf = askAboutLife(inspected);
    const holders = rootsIn(graph).map((root) => holderTree(root, lifeOf));
    if (holders.length + problems.length === 0)
      throw new UsageError(
        `${absent}; check the ID and --region. For a namespace see unmoor unstick, and for a CRD unmoor leftovers`,
      );
    const remarks = missing.length > 0 && problems.length === 0 ? [{ message: absent }] : [];
    const outcome =
      problems.length > 0 ? 'incomplete' : holders.some(({ heldBy }) => heldBy.length > 0) ? 'planned' : 'clean';
    return createReport(
      { scope, command: 'why', outcome, problems, notes: [...notes(), ...remarks], holders },
      context.clock,
    );
  });
}

/** What lies outside any network, and blocks nothing inside one, is not worth a call or a permission. */
function kindsThatCanHold(kinds: readonly Kind[]): Kind[] {
  const inside = kinds.filter((kind) => liesInNetworks(kind) && kind.selector === undefined);
  const blockers = inside.flatMap(({ blockedBy = [] }) => blockedBy);
  const counts = (kind: Kind): boolean => inside.includes(kind) || blockers.includes(kind.name);
  return kinds.filter((kind) => counts(kind) || kind.showsLife === true || kind.background);
}
