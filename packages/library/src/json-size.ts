/** A real plan of 64 MiB has fewer. A file of `{},` has 22 million, which take gigabytes to parse. */
const MAX_VALUES = 3_000_000;
/** A large object is slow to parse, and the validator reports every fault in one. An item's tags are the largest. */
const MAX_KEYS = 1000;

/** Which limit a plan's JSON passes, if any. It is found without parsing, and so before the memory is spent. */
export function excessIn(text: string): string | undefined {
  const outerKeys: number[] = [];
  let [values, keys] = [0, 0];
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === ',' || character === '[') values++;
    else if (character === ':') keys++;
    else if (character === '}') keys = outerKeys.pop() ?? 0;
    else if (character === '{') {
      outerKeys.push(keys);
      [values, keys] = [values + 1, 0];
    }
    if (values > MAX_VALUES) return `more than the limit of ${MAX_VALUES / 1e6} million JSON values`;
    if (keys > MAX_KEYS) return `an object with more than the limit of ${MAX_KEYS} keys`;
  }
  return undefined;
}
