import type { InitResult } from '@unmoor/library';

/** What `init` says before the block, and after it. */
export function describeInit(result: InitResult): { before: string[]; after: string[] } {
  const { outcome, path, version, problems, notes, block, missing } = result;
  if (outcome === 'refused') return { before: [`Refused: nothing in ${path} was changed.`, ...problems], after: [] };
  const done = {
    written: `Wrote the module of unmoor ${version} to ${path}.`,
    upgraded: `Upgraded the module in ${path} to unmoor ${version}.`,
    unchanged: `The module in ${path} is that of unmoor ${version} already.`,
  }[outcome];
  const remarks = notes.map((note) => `Note: ${note}`);
  const apply = 'run `terraform init` and `terraform apply`. A destroy runs the hook only after that apply.';
  if (block === undefined) {
    return { before: [done, ...remarks], after: outcome === 'unchanged' ? [] : [`Now ${apply}`] };
  }
  const next = missing.length > 0 ? `Fill in ${missing.join(', ')}. Then ${apply}` : `Check the values. Then ${apply}`;
  return { before: [done, 'Add this block to the stack:', ''], after: ['', ...remarks, next] };
}
