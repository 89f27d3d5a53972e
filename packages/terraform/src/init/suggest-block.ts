import { posix } from 'node:path';
import { listAll, UsageError, type Cloud } from '@unmoor/core';
import type { Block } from './configuration.js';
import { isWellKnown } from './find-parts.js';
import { MODULE_PATH } from './install-module.js';
import { argumentsFor, type ModuleArguments } from './module-arguments.js';
import { isLocalSource, readModuleTree, sourceOf, type ModuleTree } from './module-tree.js';

/** The `module` block that a stack needs. */
export interface Suggestion {
  /** The block to paste. Absent if the stack has it already. */
  readonly block?: string;
  /** The arguments that the stack does not tell. Each is `FILL_IN` in the block, which Terraform rejects. */
  readonly missing: readonly string[];
  readonly notes: readonly string[];
}

const ADDRESS = 'module.unmoor';
const PLACEHOLDER = 'FILL_IN';
const UNKNOWN = { cluster_name: undefined, cluster: undefined, network: undefined };

export async function suggestBlock(root: string, clouds: readonly Cloud[]): Promise<Suggestion> {
  let tree: ModuleTree;
  try {
    tree = await readModuleTree(
      root,
      (call) => call.address === ADDRESS || callsUnmoor(call) || isWellKnown(call, clouds),
    );
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return render({ values: UNKNOWN, notes: [`Nothing is filled in: ${error.message}.`] });
  }
  if (tree.blocks.size === 0) {
    return render({ values: UNKNOWN, notes: [`Nothing is filled in: ${root} has no Terraform configuration.`] });
  }
  const blocks = [...tree.blocks.values()];
  const present = blocks.find(callsUnmoor);
  if (present)
    return { missing: [], notes: [`${present.address} in ${present.file} uses it, so there is no block to add.`] };
  // A second block would take the first one's place in the state, or run a second hook.
  const elsewhere = tree.blocks.get(ADDRESS);
  if (elsewhere) {
    return {
      missing: [],
      notes: [`${ADDRESS} in ${elsewhere.file} has another source. Set it to "./${MODULE_PATH}".`],
    };
  }

  const { values, notes } = argumentsFor(tree, clouds);
  const isUnread = (call: Block): boolean =>
    sourceOf(call) !== undefined && !tree.children.has(call.address) && !isWellKnown(call, clouds);
  const unread = values.cluster && values.network ? [] : blocks.filter(isUnread).map(({ address }) => address);
  const advice = `Not read: ${listAll(unread, 'and')}. After \`terraform init\`, run this again to have more filled in.`;
  return render({ values, notes: unread.length > 0 ? [...notes, advice] : notes });
}

function callsUnmoor(call: Block): boolean {
  const source = sourceOf(call) ?? '';
  return isLocalSource(source) && posix.relative(MODULE_PATH, source) === '';
}

/** As `terraform fmt` would leave it: lists of several lines come last, and the rest is aligned. */
function render({ values, notes }: ModuleArguments): Suggestion {
  const all: ModuleArguments['values'] = { source: `"./${MODULE_PATH}"`, ...values };
  const entries = Object.entries(all).map(([name, value]) => ({ name, items: [value ?? PLACEHOLDER].flat() }));
  const short = entries.filter(({ items }) => items.length === 1);
  const width = Math.max(...short.map(({ name }) => name.length));
  const lines = [
    ...short.map(({ name, items }) => `${name.padEnd(width)} = ${items.join()}`),
    ...entries
      .filter(({ items }) => items.length > 1)
      .flatMap(({ name, items }) => ['', `${name} = [`, ...items.map((item) => `  ${item},`), ']']),
  ];
  const block = ['module "unmoor" {', ...lines.map((line) => line && `  ${line}`), '}', ''].join('\n');
  return { block, missing: Object.keys(values).filter((name) => values[name] === undefined), notes };
}
