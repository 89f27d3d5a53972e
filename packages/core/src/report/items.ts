import { groupBy, unique } from '../collections.js';
import { describeLink, shownEvidence } from '../correlate/attribution.js';
import { describe, idOf, type Finding } from '../correlate/finding.js';
import { isListedIn, type Decision } from '../decide/case.js';
import { isUndecidedInNetwork } from '../decide/doubts.js';
import { stampsFor } from '../decide/stamping.js';
import { isUndecided, isUnfinished, type Verdict } from '../decide/verdict.js';
import { objectId, type KubeObject } from '../model/object.js';
import type { Item } from '../model/report.js';
import { inPieces } from '../pieces.js';
import { STAMP } from '../stamps.js';
import { clusterOf, factsOf } from './facts.js';
import { shownTags } from './shown-tags.js';

/** Each item repeats its command, so one command for thousands would make a report grow with their square. */
const MOST_ITEMS_PER_COMMAND = 50;

/** An item, with what a report needs to know of it besides. */
export interface Entry {
  /** A resource's ID, or an object's UID. */
  readonly key: string;
  /** For sentences. */
  readonly label: string;
  readonly verdict: Verdict;
  readonly item: Item;
  /** It is undecided, and lies in the run's network. */
  readonly holdsNetwork?: boolean;
  /** Undecided entries with the same one are decided by one command. */
  readonly group?: string;
}

/** The objects, and then the resources. */
export function entriesOf(decision: Decision): Entry[] {
  const resources = [...decision.resources].filter(([finding, verdict]) => isWorthShowing(finding, verdict, decision));
  return [
    ...[...decision.objects].map(([object, verdict]) => objectEntry(object, verdict, decision)),
    ...resources.map(([finding, verdict]) => resourceEntry(finding, verdict, decision)),
  ];
}

/** A node's own disk and interface say nothing that the node does not. */
function isWorthShowing({ whole, links }: Finding, verdict: Verdict, { proven }: Decision): boolean {
  return !whole || proven.has(whole) || links.some(({ via }) => via !== 'name') || isUnfinished(verdict);
}

function verdictFields(verdict: Verdict): Pick<Item, 'action' | 'reason' | 'cause' | 'because' | 'passive'> {
  const { action, reason } = verdict;
  return verdict.action === 'keep'
    ? { action, reason, cause: verdict.cause, because: verdict.because }
    : { action, reason, passive: verdict.passive };
}

function objectEntry(object: KubeObject, verdict: Verdict, { behind, snapshot }: Decision): Entry {
  const { kind, name, uid } = object;
  const facts = { cluster: snapshot.request.cluster, owners: [], data: object.storage !== undefined };
  const id = objectId(object);
  const evidence = (behind.get(object) ?? []).map(({ finding, via }) => ({
    type: 'owner',
    detail: `${describe(finding)}: ${describeLink({ object, via })}`,
  }));
  return {
    key: uid,
    label: id,
    verdict,
    item: { id, kind, name, uid, ...verdictFields(verdict), ...facts, evidence },
  };
}

function resourceEntry(finding: Finding, verdict: Verdict, decision: Decision): Entry {
  const { id, kind, name, network, tags } = finding.resource;
  const blocks = unique([...finding.uses.map(idOf).sort(), ...(network === undefined ? [] : [network])]);
  const item = {
    id,
    kind,
    name,
    ...verdictFields(verdict),
    managed: isListedIn(decision.circumstances.managed, finding) || undefined,
    cluster: clusterOf(finding, decision.snapshot.names),
    ...factsOf(finding),
    ...shownTags(tags),
    evidence: shownEvidence(finding),
    blocks: blocks.length > 0 ? blocks : undefined,
    stamps: stampsFor(finding, decision),
  };
  // Each piece of data is a decision of its own. So is what may be any namesake's, for an object of the same name.
  const mayBeAnys = network === undefined && finding.clusters.some((cluster) => decision.survey.contested.has(cluster));
  const [owner] = finding.kind.data === true || mayBeAnys ? [] : item.owners;
  const group = owner && `${objectId(owner)} ${network ?? ''} ${finding.clusters.join(' ')}`;
  return {
    key: id,
    label: describe(finding),
    verdict,
    item,
    group,
    holdsNetwork: isUndecidedInNetwork(finding, decision),
  };
}

/** The items, each undecided one with the command that decides it and the rest of its group. */
export function itemsOf(entries: readonly Entry[], commandWith: (flags: readonly string[]) => string): Item[] {
  const flagsOf = ({ verdict }: Entry): readonly string[] =>
    verdict.action === 'keep' ? (verdict.decidedBy ?? []) : [];
  const open = entries.filter(({ verdict }) => isUndecided(verdict));
  const groups = [...groupBy(open, ({ group, key }) => group ?? key).values()];
  const commands = new Map(
    groups
      .flatMap((group) => inPieces(group, MOST_ITEMS_PER_COMMAND))
      .flatMap((piece) => {
        const command = commandWith(unique(piece.flatMap(flagsOf)));
        return piece.map((entry) => [entry, command] as const);
      }),
  );
  return entries.map((entry) => {
    const command = commands.get(entry);
    return command === undefined ? entry.item : { ...entry.item, undecided: true, command };
  });
}

export function unhandledObjectItems({ snapshot: { inventory, mode } }: Decision): Item[] {
  if (!mode.drains) return [];
  return (inventory?.bystanders ?? []).map((object) => {
    const { kind, name, keptBy } = object;
    const reason = keptBy === undefined ? object.reason : `${STAMP.keep} is set on ${keptBy}`;
    return { id: objectId(object), kind, name, action: 'keep', reason, cause: 'exempt', owners: [], evidence: [] };
  });
}
