// The part of an account on which the verdicts for one cluster can rest.
import { groupBy, reachable } from '../collections.js';
import type { Correlation } from './correlate.js';
import { evidenceOf, type Finding } from './finding.js';
import { sourcesOf } from './inherit.js';

/** With more users than this, what no controller made is shared infrastructure, such as a company's security group. */
const MOST_USERS = 20;

/** Gives the findings that are tied to these by any chain of references, and all of each cluster that is met on the way. */
export function neighbourhoods({ graph, membersOf }: Correlation): (start: readonly Finding[]) => Set<Finding> {
  const parts = groupBy(
    graph.findings.filter(({ whole }) => whole),
    ({ whole }) => whole,
  );
  const referredToBy = (finding: Finding): Finding[] => {
    const { hosts = [], targets = [], needs = [] } = finding.resource;
    const references = [...hosts, ...needs, ...targets.map(({ reference }) => reference)];
    const named = references.flatMap((reference) => graph.find(reference));
    return [...finding.uses, ...finding.anchors, ...finding.outlasts, ...sourcesOf(finding, graph), ...named];
  };
  const referringTo = (finding: Finding): Finding[] => [
    ...[...finding.usedBy, ...finding.neededBy, ...finding.attachments],
    ...(parts.get(finding) ?? []),
  ];
  return (start) => {
    const own = new Set(start);
    const met = new Set<string>();
    // It is never deleted, so its other users bear on no verdict.
    const isShared = (finding: Finding): boolean =>
      finding.kind.background === true ||
      (!own.has(finding) && isNameless(finding) && !finding.controller && finding.usedBy.length > MOST_USERS);
    return reachable(own, (finding) => {
      if (isShared(finding)) return referredToBy(finding);
      const clusters = finding.clusters.filter((name) => !met.has(name));
      for (const name of clusters) met.add(name);
      return [...referredToBy(finding), ...referringTo(finding), ...membersOf(clusters)];
    });
  };
}

/** What names no cluster, yet has one of these names in its text. A controller that is told the name may claim it. */
export function findMentions(findings: readonly Finding[], names: readonly string[]): Map<string, Finding[]> {
  const texts = findings.filter(isNameless).map((finding) => {
    const { id, name, description, tags } = finding.resource;
    return { finding, text: [id, name, description, ...Object.entries(tags).flat()].join(' ').toLowerCase() };
  });
  const mentioning = (name: string): Finding[] =>
    texts.filter(({ text }) => text.includes(name)).map(({ finding }) => finding);
  return new Map(names.map((name) => [name, mentioning(name.toLowerCase())]));
}

/** Gives what names no cluster and lies in a network. Where clusters share one, only what a controller may have made. */
export function namelessIn({ graph }: Correlation): (network: string | undefined) => Finding[] {
  const isSuspect = (finding: Finding): boolean =>
    (finding.controller ?? evidenceOf(finding, 'suspect') ?? evidenceOf(finding, 'notice')) !== undefined;
  const byNetwork = [...groupBy(graph.findings, ({ resource }) => resource.network)].map(([network, findings]) => {
    const isShared = new Set(findings.flatMap(({ clusters }) => clusters)).size > 1;
    return [network, findings.filter((finding) => isNameless(finding) && (!isShared || isSuspect(finding)))] as const;
  });
  const found = new Map(byNetwork);
  return (network) => (network === undefined ? [] : (found.get(network) ?? []));
}

function isNameless({ clusters }: Finding): boolean {
  return clusters.length === 0;
}
