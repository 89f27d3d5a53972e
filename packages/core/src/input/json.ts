import { messageOf, UsageError } from '../errors.js';
import { countLines } from './text.js';

export const MAX_NESTING = 200;

/** A file of `{},` has a value in every three bytes, and takes twenty times its size to parse. */
export interface JsonLimits {
  readonly values: number;
  /** In one object. */
  readonly keys: number;
}

/** These are for the largest input, a Terraform state. */
const LIMITS: JsonLimits = { values: 10_000_000, keys: 1_000_000 };

/** Parses a user's JSON. An error gives the line, never the content, which may be a secret. */
export function parseJson(text: string, source: string, limits = LIMITS): unknown {
  if (text.trim() === '') throw new UsageError(`${source} is empty`);
  // A log that was passed by mistake has many colons, and is better called "not JSON".
  const depth = /^\s*[[{]/.test(text) ? finalDepth(text, source, limits) : 0;
  try {
    return JSON.parse(text);
  } catch (error) {
    // The parser's message quotes the input, so it is not passed on as a cause.
    if (depth > 0) throw new UsageError(`${source} is truncated: its JSON ends before it is complete`);
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const line = position === undefined ? '' : ` (line ${countLines(text.slice(0, Number(position)))})`;
    throw new UsageError(`${source} is not valid JSON${line}`);
  }
}

/** How many brackets are still open at the end. Refuses on the way what passes a limit, before memory is spent on it. */
function finalDepth(text: string, source: string, limits: JsonLimits): number {
  const refuse = (excess: string): never => {
    throw new UsageError(`${source} ${excess}`);
  };
  const outerKeys: number[] = [];
  let [values, keys] = [0, 0];
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (inString) {
      if (character === '\\') index++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === '}' || character === ']') keys = outerKeys.pop() ?? 0;
    else if (character === ':') {
      if (++keys > limits.keys) refuse(`has an object with more than the limit of ${limits.keys} keys`);
    } else if (character === ',' || character === '{' || character === '[') {
      if (++values > limits.values) refuse(`has more than the limit of ${limits.values / 1e6} million JSON values`);
      if (character === ',') continue;
      if (outerKeys.push(keys) > MAX_NESTING) refuse(`nests deeper than the limit of ${MAX_NESTING} levels`);
      keys = 0;
    }
  }
  return outerKeys.length;
}
