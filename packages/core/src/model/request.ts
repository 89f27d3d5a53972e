import { z } from 'zod';

const text = z.string().refine((value) => value.trim() !== '', { error: 'must not be empty', abort: true });
const duration = z
  .number()
  .nonnegative()
  .max(2 ** 31 - 1, 'must be at most 24 days');

export const DEFAULT_TIMEOUT_MS = 1_200_000;

/** What to select and how far to go: plain data, so that a saved plan can carry it. */
export const requestSchema = z.strictObject({
  operation: z.enum(['sweep', 'teardown']),
  cluster: text.optional(),
  aliases: z.array(text).default([]),
  network: text.optional(),
  /** Refuse any other account or project. */
  account: text.optional(),
  /** All must match. A tag without a value is a bare one. */
  tags: z.array(z.strictObject({ key: text, value: text.optional() })).default([]),
  includeUnproven: z.boolean().default(false),
  /** Things named exactly, by the provider's selectors: `{ container: ['registry'] }`. */
  named: z.record(z.string(), z.array(text)).default({}),
  data: z.enum(['keep', 'delete', 'force']).default('keep'),
  keep: z.array(text).default([]),
  trustContext: z.boolean().default(false),
  disableProtection: z.boolean().default(false),
  maxDeletions: z.int().nonnegative().optional(),
  /** Take the named cluster for dead if nothing shows whether it is alive. Never overrules a sign of life. */
  assumeDead: z.boolean().optional(),
  /** The IDs of resources that the user vouches for as the cluster's. */
  adopt: z.array(text).optional(),
  /** Kinds of resource that are neither listed nor deleted. */
  skip: z.array(text).optional(),
  /** Kinds of resource that are otherwise only reported. */
  include: z.array(text).optional(),
  /** More kinds of object for a teardown to delete, as `KIND.GROUP`. Their finalizers are never stripped. */
  alsoDrain: z.array(text).optional(),
  /** Refuse a plan that leaves anything undecided, unread or unhandled, or a holder of the network. */
  strict: z.boolean().optional(),
  /** When given, it holds in every form of run. Its default holds only in a sweep of a live cluster. */
  minAgeMs: duration.default(600_000),
  /** Records in a saved plan that `minAgeMs` was given. */
  explicitMinAge: z.literal(true).optional(),
  graceMs: duration.default(60_000),
  timeoutMs: duration.positive().default(DEFAULT_TIMEOUT_MS),
});

export type RequestInput = z.input<typeof requestSchema>;
export type Request = z.output<typeof requestSchema>;
