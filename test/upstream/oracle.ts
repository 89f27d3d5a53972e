import { isDeepStrictEqual } from 'node:util';

/** Everything in the cloud, by ID. */
type Inventory = Record<string, { partOf?: string; tags: Record<string, string> }>;

export interface Observed {
  /** The IDs of what the calls of the cluster's controllers created. */
  created: string[];
  before: Inventory;
  after: Inventory;
  report: { items: { id: string; name?: string }[] };
}

/**
 * Judges a run by who created what, and by no rule of unmoor's. `left` is what the controllers created and is still
 * there; `unreported` is what of that the report names neither by itself nor by what it is in;
 * `touched` is anything else that went or was retagged.
 */
export function judge({ created, before, after, report }: Observed) {
  const isOurs = new Set(created);
  const names = new Set(report.items.flatMap(({ id, name }) => [id, name]));
  // A report spells a DNS record's name without Route 53's last dot and escapes.
  const isNamed = (id: string) => names.has(id.replace('. ', ' ').replace('\\052', '*'));
  // A listener or a rule that stays with its load balancer or group needs no line of its own.
  const left = [...isOurs].filter((id) => id in after && !isOurs.has(after[id].partOf)).sort();
  const isIntact = (id: string) => isDeepStrictEqual(before[id].tags, after[id]?.tags);
  return {
    left,
    unreported: left.filter((id) => !isNamed(id) && !isNamed(after[id].partOf ?? '')),
    touched: Object.keys(before).filter((id) => !isOurs.has(id) && !isIntact(id)),
  };
}
