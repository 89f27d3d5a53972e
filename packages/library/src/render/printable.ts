// Controls, and the invisible characters that reorder or hide text. The joiners stay: scripts and emoji need them.
const UNPRINTABLE = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

function escaped(character: string): string {
  const units = character.split('').map((unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'));
  return units.map((unit) => `\\u${unit}`).join('');
}

/** Other people's text as one line that a terminal or a browser can only show. */
export function printable(text: string): string {
  return text.replace(/[\t\n\r]+/g, ' ').replace(UNPRINTABLE, escaped);
}

/** JSON that parses to exactly the same value, and is safe to `cat`. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNPRINTABLE, (found) => (found === '\n' ? found : escaped(found)));
}

/** A copy in which every string is printable. Renderers start from one, so none of them can forget a field. */
export function printableCopy<Value>(value: Value): Value {
  if (typeof value === 'string') return printable(value) as Value;
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value)) return value.map(printableCopy) as Value;
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  return Object.fromEntries(members.map(([key, member]) => [printable(key), printableCopy(member)])) as Value;
}
