import * as core from '@unmoor/core';
import type { Report } from '@unmoor/core';
import { refusalOf } from './account.js';
import { cloudsOf } from './clouds/choose.js';
import { connectProvider } from './connect.js';
import { operate } from './operation.js';
import { checkOptions } from './option-checks.js';
import type { WhyOptions } from './options.js';

const MAX_LOG_BYTES = 64 * core.MEBIBYTE;
const MAX_LOG_LINES = 1_000_000;
const MAX_IDS = 1000;

/** What holds these networks, subnets, gateways, routers or security groups: a tree for each, in `holders`. */
export async function why(ids: readonly string[], options: WhyOptions = {}): Promise<Report> {
  options = checkOptions('why', options);
  if (ids.length === 0 || ids.some((id) => id.trim() === '')) {
    throw new core.UsageError('the ID is empty; give that of a network, subnet, gateway, router or security group');
  }
  const distinct = core.unique(ids);
  if (distinct.length > MAX_IDS) {
    throw new core.UsageError(
      `${distinct.length} IDs are more than the limit of ${MAX_IDS}; ask about the networks alone`,
    );
  }
  return operate('why', options, async (operation) => {
    const provider = await operation.withContext((context) => connectProvider(options, context, ids));
    const refusal = refusalOf('why', provider, options);
    return refusal ?? core.why(distinct, { ...operation, spentMs: operation.elapsedMs(), provider });
  });
}

/** The IDs that a tool failed to delete, for {@link why}. Takes its log as it is. */
export async function readFailedIds(output: AsyncIterable<Uint8Array>, options: WhyOptions = {}): Promise<string[]> {
  const { idsFromErrors } = await import('@unmoor/terraform');
  const log = await core.readText(output, 'the log', MAX_LOG_BYTES);
  if (core.countLines(log, MAX_LOG_LINES) > MAX_LOG_LINES) {
    throw new core.UsageError(`the log has more than the limit of ${MAX_LOG_LINES / 1e6} million lines; give its end`);
  }
  return idsFromErrors(log, cloudsOf(options));
}
