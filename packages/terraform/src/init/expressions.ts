// Expressions, in the form that Terraform's JSON syntax gives them: text with `${…}` in it.
import type { Block, Configuration } from './configuration.js';

const INTERPOLATION = /\$\{([^{}\p{C}]*)\}/gu;
/** Text that a cluster's name can have, and interpolations of one line. */
const SIMPLE_TEMPLATE = /^([\w.-]|\$\{[^{}\p{C}]*\})+$/u;
/** What has a value only inside its own block. */
const PER_INSTANCE = /\b(each|count|self)\./;
const ADDRESS = /(?<![\w.-])(data\.)?[\w-]+\.[\w-]+/g;

function isSimple(value: unknown): value is string {
  return typeof value === 'string' && SIMPLE_TEMPLATE.test(value);
}

/** The value as HCL that another block of the same module can use, if it is simple enough to be sure. */
export function toHcl(value: unknown): string | undefined {
  if (!isSimple(value)) return undefined;
  const parts = [...value.matchAll(INTERPOLATION)];
  if (parts.some(([part]) => PER_INSTANCE.test(part))) return undefined;
  return parts[0]?.[0] === value ? parts[0][1] : `"${value}"`;
}

/**
 * A value inside a called module, in the terms of its caller: `${var.name}-blue` with `name = local.id` is
 * `${local.id}-blue`. Undefined if it has anything but text, variables and locals.
 */
export function seenByCaller(
  value: unknown,
  inside: Configuration,
  call: Block,
  seen: readonly string[] = [],
): string | undefined {
  if (!isSimple(value)) return undefined;
  const valueOf = (address: string): string | undefined => {
    const block = seen.includes(address) ? undefined : inside.get(address);
    if (address.startsWith('local.')) return seenByCaller(block?.attributes.value, inside, call, [...seen, address]);
    if (!block || !address.startsWith('var.')) return undefined;
    const given = call.attributes[address.slice('var.'.length)];
    const chosen = given === undefined ? block.attributes.default : given;
    return isSimple(chosen) ? chosen : undefined;
  };
  // The odd pieces are what stood inside `${…}`.
  const pieces = value.split(INTERPOLATION).map((piece, index) => (index % 2 === 0 ? piece : valueOf(piece.trim())));
  return pieces.includes(undefined) ? undefined : pieces.join('');
}

/** The arguments that say in which network something lies. A local has only `value`. */
const PLACING = /^(value|(sub)?network(_id|_name|_self_link)?|(\w+_)?subnets?(_ids?)?)$/;

/** Only what places a block. An allowed address range or a `depends_on` can lead to any other network. */
export function placingArguments(value: unknown, more: readonly string[]): unknown[] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]: [string, unknown]) =>
    PLACING.test(key) || more.includes(key) ? [inner] : placingArguments(inner, more),
  );
}

/** The addresses of the blocks that this one refers to, directly or through others, in the arguments that are picked. */
export function dependenciesOf(
  start: Block,
  blocks: Configuration,
  pick = (attributes: unknown): unknown => attributes,
): Set<string> {
  const found = new Set([start]);
  for (const { attributes } of found) {
    const text = JSON.stringify(pick(attributes)).replaceAll(/\\[nt]/g, ' ');
    for (const [address] of text.matchAll(ADDRESS)) {
      const block = blocks.get(address);
      if (block) found.add(block);
    }
  }
  return new Set([...found].slice(1).map(({ address }) => address));
}
