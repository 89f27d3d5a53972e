import { requestSchema, UsageError, validate, type Request } from '@unmoor/core';
import type { PlanOptions } from './options.js';

const DATA = ['keep', 'delete', 'force'] as const;
const PERMISSIONS = ['includeUnproven', 'disableProtection', 'trustContext', 'assumeDead'] as const;

const givenSchema = requestSchema.partial();

/**
 * A saved plan's request under the options of `apply`. A stricter limit is honoured. A narrower selection is refused,
 * since nobody has seen its plan. Nothing makes the plan larger.
 */
export function narrowRequest(saved: Request, options: PlanOptions, { live }: { readonly live: boolean }): Request {
  const fields = Object.entries(options).filter(([key]) => Object.hasOwn(requestSchema.shape, key));
  validate(givenSchema, Object.fromEntries(fields), 'options');
  const other = otherSelection(saved, options);
  if (other) throw new UsageError(`the plan was not made with this ${other}; leave the option out, or make a new plan`);

  const { account = saved.account, maxDeletions = saved.maxDeletions, keep = [], data = saved.data } = options;
  const { graceMs = saved.graceMs, timeoutMs = saved.timeoutMs, minAgeMs } = options;
  const savedAgeMs = saved.explicitMinAge || (live && saved.operation === 'sweep') ? saved.minAgeMs : 0;
  const withdrawn = PERMISSIONS.filter((key) => saved[key] && options[key] === false);
  return {
    ...saved,
    ...{ account, maxDeletions, graceMs, timeoutMs, keep: [...saved.keep, ...keep] },
    ...(options.skip?.length && { skip: [...(saved.skip ?? []), ...options.skip] }),
    ...(options.strict && { strict: true }),
    ...Object.fromEntries(withdrawn.map((key) => [key, false])),
    ...(DATA.indexOf(data) < DATA.indexOf(saved.data) && { data }),
    ...(minAgeMs !== undefined && minAgeMs > savedAgeMs && { minAgeMs, explicitMinAge: true }),
  };
}

/** The option that leaves out something which the plan selects. */
function otherSelection(saved: Request, options: PlanOptions): string | undefined {
  const { operation, cluster = saved.cluster, tags = [], aliases, adopt, include, alsoDrain, named } = options;
  const omits = (given: readonly string[] | undefined, planned: readonly string[] = []): boolean =>
    given !== undefined && planned.some((value) => !given.includes(value));
  const differs = {
    operation: operation === 'sweep' && saved.operation !== 'sweep',
    cluster: cluster !== saved.cluster,
    tags: tags.some(({ key, value }) => !saved.tags.some((tag) => tag.key === key && tag.value === value)),
    aliases: omits(aliases, saved.aliases),
    adopt: omits(adopt, saved.adopt),
    include: omits(include, saved.include),
    alsoDrain: omits(alsoDrain, saved.alsoDrain),
    named: named && Object.entries(saved.named).some(([key, planned]) => omits(named[key] ?? [], planned)),
  };
  return Object.entries(differs).find(([, found]) => found)?.[0];
}
