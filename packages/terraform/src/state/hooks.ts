import { validate } from '@unmoor/core';
import { z } from 'zod';
import { parseDocument } from './document.js';

const flagsSchema = z.record(z.string(), z.unknown()).refine(({ cluster }) => typeof cluster === 'string');
/** A state wraps an input of any type together with that type, and a plan does not. */
const inputSchema = z.union([
  z.object({ flags: flagsSchema }),
  z.object({ value: z.object({ flags: flagsSchema }) }).transform(({ value }) => value),
]);
const stateSchema = z.object({
  resources: z.array(
    z.object({
      module: z.string().optional(),
      type: z.string(),
      name: z.string(),
      instances: z.array(z.object({ attributes: z.object({ input: z.unknown().optional() }).optional() })),
    }),
  ),
});

export type Settings = z.output<typeof flagsSchema>;

/** One stage of unmoor's module, as it was last applied. */
export interface AppliedHook {
  /** The module's address. */
  readonly module: string;
  readonly stage: string;
  readonly flags: Settings;
}

/** The flags in this resource's input, if it is a stage of unmoor's module. */
export function hookFlagsOf({ type, name }: { type: string; name: string }, input: unknown): Settings | undefined {
  const isStage = type === 'terraform_data' && ['drain', 'sweep'].includes(name);
  return isStage ? inputSchema.safeParse(input).data?.flags : undefined;
}

export function hooksIn(state: string, source: string): AppliedHook[] {
  return validate(stateSchema, parseDocument(state, source), source).resources.flatMap((resource) =>
    resource.instances.flatMap(({ attributes }) => {
      const flags = hookFlagsOf(resource, attributes?.input);
      return flags ? { module: resource.module ?? '', stage: resource.name, flags } : [];
    }),
  );
}
