// What a stage of the hook adds to its report for someone whose destroy has stopped, or has left the cluster standing.
import { commandRepeating, flagWith, withDeadline, type Problem, type Report } from '@unmoor/core';
import { contextNameOf, reachCluster } from '../connect.js';
import { loginOf } from '../login.js';
import type { SweepOptions } from '../options.js';
import { repeatedFlags } from '../repeated-flags.js';

/** The cluster may well be gone, and its API server with it. */
const PATIENCE_MS = 5000;

const STILL_FROZEN: Problem = {
  code: 'frozen',
  message:
    'the cluster is still frozen, and refuses new load balancers and volumes. That is right if another state ' +
    'destroys it (see stages); if it is to stay, run `unmoor thaw`',
};

/** Says so if the cluster is still there, and frozen. */
export async function withFreeze(report: Report, options: SweepOptions): Promise<Report> {
  const { signal, clock } = options;
  const name = contextNameOf(options);
  const isFrozen = await withDeadline({ signal, clock }, PATIENCE_MS, async (context) => {
    const cluster = await reachCluster(options, context);
    return (await cluster?.readFreeze?.(context)) !== undefined;
  }).catch(() => false);
  if (!isFrozen) return report;
  // The command that thaws is made from these.
  const { provider, account, region } = options;
  const given = typeof provider === 'string' && account && region ? { provider, account, region } : undefined;
  const { scope = given, login = loginOf(options) } = report;
  return { ...report, scope, login, context: name, notes: [...report.notes, STILL_FROZEN] };
}

/** A changed variable reaches the hook only through an apply, so protection is got past by a command of its own. */
export function withCommands(report: Report, options: SweepOptions): Report {
  const { request, scope, items, problems } = report;
  if (!request || !scope) return report;
  // That command has no state, so it is told what the states spared.
  const spared = items.filter(({ managed, cause, uid }) => !uid && (managed === true || cause === 'state'));
  const flags = repeatedFlags({ ...options, managedIds: [], outlastingIds: [] });
  const more = [...flags, ...spared.map(({ id }) => flagWith('keep', id)), '--yes'];
  const command = commandRepeating({ ...request, disableProtection: true, strict: undefined }, scope, more);
  return { ...report, problems: problems.map((it) => (it.code === 'protected' ? { ...it, command } : it)) };
}

/** What holds a network that is not being destroyed is nobody's concern. */
export function withoutIdleHolders(report: Report, managedIds: readonly string[]): Report {
  const network = report.scope?.network;
  const stays = managedIds.length > 0 && network !== undefined && !managedIds.includes(network);
  return stays ? { ...report, holders: undefined } : report;
}
