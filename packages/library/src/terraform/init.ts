import { UsageError } from '@unmoor/core';
import type { ModuleChange, Suggestion } from '@unmoor/terraform';
import { CLOUDS } from '../clouds/list.js';

/** What {@link init} did, and the block that the stack still needs. */
export interface InitResult extends ModuleChange, Suggestion {}

/**
 * Writes the Terraform module to `modules/unmoor` in a root module, or upgrades it there. It writes nothing else, and needs
 * no login. If a file of the module was edited, the outcome is `refused` and nothing is changed.
 */
export async function init(directory = '.'): Promise<InitResult> {
  if (typeof directory !== 'string' || directory.trim() === '') {
    throw new UsageError("the directory is empty or no path; give the root module's, or leave it out");
  }
  const { installModule, suggestBlock } = await import('@unmoor/terraform');
  const change = await installModule(directory);
  if (change.outcome === 'refused') return { ...change, missing: [] };
  const suggestion = await suggestBlock(directory, CLOUDS);
  return { ...change, ...suggestion, notes: [...change.notes, ...suggestion.notes] };
}
