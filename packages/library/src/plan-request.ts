import { requestSchema, UsageError, validate, type PruneRequest, type Request } from '@unmoor/core';
import type { PlanOptions, PruneOptions } from './options.js';

type Given = PlanOptions & PruneOptions;

const DATA = ['keep', 'delete', 'force'] as const;
const PERMISSIONS = ['includeUnproven', 'disableProtection', 'trustContext', 'assumeDead'] as const;

const givenSchema = requestSchema.partial();

/**
 * A saved plan's request under the options of `apply`. A stricter limit is honoured. A narrower selection is refused,
 * since nobody has seen its plan. Nothing makes the plan larger.
 */
export function narrowRequest(saved: Request, options: Given, { live }: { readonly live: boolean }): Request {
  const fields = Object.entries(options).filter(([key]) => Object.hasOwn(requestSchema.shape, key));
  validate(givenSchema, Object.fromEntries(fields), 'options');
  refuse(otherSelection(saved, options));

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

/** The same for the plan of a prune. */
export function narrowPrune(
  saved: PruneRequest,
  { match, except = [], olderThanMs = 0, ...options }: Given,
): PruneRequest {
  const { match: chosen, except: excepted, olderThanMs: ageMs, ...ofEachSweep } = saved;
  refuse(omits(match, chosen) ? 'match' : (['network', 'context'] as const).find((key) => options[key] !== undefined));
  const explicitMinAge = saved.minAgeMs === undefined ? undefined : true;
  const sweep = narrowRequest(requestSchema.parse({ ...ofEachSweep, operation: 'sweep', explicitMinAge }), options, {
    live: false,
  });
  const { account, data, keep, disableProtection, maxDeletions, skip, strict, timeoutMs } = sweep;
  return {
    ...{ ...saved, account, data, keep, disableProtection, maxDeletions, skip, strict, timeoutMs },
    except: [...new Set([...excepted, ...except])],
    olderThanMs: Math.max(ageMs, olderThanMs),
    minAgeMs: sweep.explicitMinAge && sweep.minAgeMs,
  };
}

function refuse(option: string | undefined): void {
  if (option === undefined) return;
  throw new UsageError(`the plan was not made with this ${option}; leave the option out, or make a new plan`);
}

function omits(given: readonly string[] | undefined, planned: readonly string[] = []): boolean {
  return given !== undefined && planned.some((value) => !given.includes(value));
}

/** The option that leaves out something which the plan selects. */
function otherSelection(saved: Request, options: Given): string | undefined {
  const { operation, cluster = saved.cluster, tags = [], aliases, adopt, include, alsoDrain, named } = options;
  const differs = {
    operation: operation === 'sweep' && saved.operation !== 'sweep',
    cluster: cluster !== saved.cluster,
    tags: tags.some(({ key, value }) => !saved.tags.some((tag) => tag.key === key && tag.value === value)),
    match: !!options.match?.length,
    except: !!options.except?.length,
    olderThanMs: !!options.olderThanMs,
    aliases: omits(aliases, saved.aliases),
    adopt: omits(adopt, saved.adopt),
    include: omits(include, saved.include),
    alsoDrain: omits(alsoDrain, saved.alsoDrain),
    named: named && Object.entries(saved.named).some(([key, planned]) => omits(named[key] ?? [], planned)),
  };
  return Object.entries(differs).find(([, found]) => found)?.[0];
}
