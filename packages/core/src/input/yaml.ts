import { UsageError } from '../errors.js';
import { MAX_NESTING } from './json.js';

const MAX_ALIASES = 1000;
/** The parser takes some 300 bytes for each. A kubeconfig has about a hundred for each cluster. */
const MAX_TOKENS = 500_000;

/**
 * Parses a user's YAML, merge keys included. An error gives the line, never the content, which may be a secret.
 * Of a repeated key the last counts, as for kubectl and the clouds' own tools.
 * With `scalarsAsText`, `0123` and `no` stay as they were typed. With `firstOnly`, later documents are passed over.
 */
export async function parseYaml(
  given: string,
  source: string,
  { scalarsAsText = false, firstOnly = false } = {},
): Promise<unknown> {
  const { isScalar, Lexer, Parser, parseAllDocuments } = await import('yaml');
  // YAML counts a lone CR as a line break, and the parser does not.
  const text = given.replace(/\r(?!\n)/g, '\n');
  const parser = new Parser();
  let tokens = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++tokens > MAX_TOKENS) throw new UsageError(`${source} has more than the limit of ${MAX_TOKENS} YAML tokens`);
    Array.from(parser.next(lexeme));
    if (parser.stack.length > MAX_NESTING) {
      throw new UsageError(`${source} nests deeper than the limit of ${MAX_NESTING} levels`);
    }
  }
  const documents = parseAllDocuments(text, {
    merge: true,
    uniqueKeys: false,
    schema: scalarsAsText ? 'failsafe' : 'core',
  });
  const [error] = 'empty' in documents ? documents.errors : documents.flatMap(({ errors }) => errors);
  if (error) {
    const fault = error.code.toLowerCase().replaceAll('_', ' ');
    throw new UsageError(`${source} is not valid YAML: ${fault} at line ${error.linePos?.[0].line ?? 1}`);
  }
  // A stray `---` starts a document with nothing in it.
  const [document, second] = documents.filter(({ contents }) => !isScalar(contents) || contents.source !== '');
  if (second && !firstOnly) throw new UsageError(`${source} holds multiple YAML documents; merge them into one`);
  try {
    return (document?.toJS({ maxAliasCount: MAX_ALIASES }) as unknown) ?? null;
  } catch {
    throw new UsageError(`${source} has an undefined YAML alias, or more than the limit of ${MAX_ALIASES} expansions`);
  }
}
