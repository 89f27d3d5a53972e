// A mark, --keep or Terraform's state also keeps what holds or serves the thing that it names.
import { firstOf } from '../collections.js';
import { describe } from '../correlate/finding.js';
import type { Resource } from '../model/resource.js';
import { STAMP } from '../stamps.js';
import { lastingIds, type Rule } from './case.js';
import type { KeepMatcher } from './keep-flag.js';
import { keep, type Keep } from './verdict.js';

export interface Wishes {
  readonly keeps: KeepMatcher;
  /** What Terraform manages, and is not about to destroy. */
  readonly lasting: ReadonlySet<string> | undefined;
}

type Named = Pick<Resource, 'id' | 'name' | 'handles' | 'tags'>;

/** What `--keep` can call it. */
export function namesOn({ id, name, handles = [], tags }: Named): string[] {
  return [id, ...(name ? [name] : []), ...handles, ...Object.entries(tags).map(([key, value]) => `${key}=${value}`)];
}

/** What someone has said to keep exactly this. */
export function wishOn(thing: Named, { keeps, lasting }: Wishes): Keep | undefined {
  const { id, handles = [], tags } = thing;
  if (tags[STAMP.keep] !== undefined) return keep('marked', `is marked ${STAMP.keep}`);
  if (keeps.anyOf(namesOn(thing))) return keep('marked', 'is named by --keep');
  return [id, ...handles].some((each) => lasting?.has(each)) ? keep('state', "is in Terraform's state") : undefined;
}

/** Someone wants what would go with this resource, or what would not work without it. */
export const wishByProxy: Rule = ({ resource, neededBy }, facts) => {
  const wishes = { keeps: facts.survey.keeps, lasting: lastingIds(facts) };
  const about = (subject: string, wish: Keep | undefined): Keep | undefined =>
    wish && keep(wish.cause, `${subject} ${wish.reason}`);
  // A part must not keep its whole for this: an address is kept so that it outlives its load balancer.
  const users = resource.partOf === undefined ? neededBy : [];
  return (
    firstOf(resource.contents ?? [], (content) => about(`its ${content.label}`, wishOn(content, wishes))) ??
    firstOf(users, (user) => about(`${describe(user)} needs it, and`, wishOn(user.resource, wishes)))
  );
};

/** What a kept resource needs could not be read, so it may be this one. */
export const needsUnread: Rule = ({ kind }, { snapshot }) => {
  const user = snapshot.unreadable.find((it) => it.kind.readNeeds && kind.blockedBy?.includes(it.kind.name));
  return user && keep('unreadable', `${describe(user)} could not be read, and may need it`);
};
