// Reports are pasted into pull requests and tickets, and anyone who can write to the account can write a tag.
import type { Item } from '../model/report.js';
import type { Tags } from '../model/resource.js';

/** Every cloud's own limits on tags are within these. Metadata, which some kinds have instead, can be larger. */
const MOST_TAGS = 64;
const LONGEST_TEXT = 256;

const SECRET_KEY = /secret|passw|passphrase|pwd|token|credential|(api|access|private|ssh|auth).?key/i;
const SECRET_VALUE = /PRIVATE KEY|:\/\/[^\s/]*@|(secret|password|token|signature|sig)=|^eyJ[\w-]+\./i;

/** The tags that a report holds. Decisions and a caller's veto see the resource's own, unchanged. */
export function shownTags(tags: Tags): Pick<Item, 'tags' | 'moreTags'> {
  const all = Object.entries(tags);
  const shown = all.slice(0, MOST_TAGS).map(([key, value]) => [cut(key), shownValue(key, value)] as const);
  return {
    tags: all.length > 0 ? Object.fromEntries(shown) : undefined,
    moreTags: all.length > MOST_TAGS ? all.length - MOST_TAGS : undefined,
  };
}

function shownValue(key: string, value: string): string {
  // The part that is cut off can show that the start is a secret, as the `@` of an address does.
  const mayBeSecret = SECRET_KEY.test(key) || SECRET_VALUE.test(value);
  return mayBeSecret && value !== '' ? '[hidden]' : cut(value);
}

const cut = (text: string): string => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}…` : text);
