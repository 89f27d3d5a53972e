import * as core from '@unmoor/core';
import type { Report } from '@unmoor/core';
import { chosenService, serviceContextName, servicesOf } from './clouds/managed-clusters.js';
import { connectProvider, networkIdOf } from './connect.js';
import { loginsFor } from './login.js';
import { checkOptions } from './option-checks.js';
import type { ApplyOptions, CloudOptions, PruneOptions, SweepOptions } from './options.js';
import { announceAge } from './plan-age.js';
import { narrowPrune, narrowRequest } from './plan-request.js';
import { inRegions } from './prune.js';
import { inEnvironment } from './run.js';

/**
 * Carries out a plan from {@link plan}, {@link prune} or {@link readPlan}. Checks every item again, never does more than the plan, and
 * refuses another account or region. Needs `consent` to act.
 */
export async function apply(plan: Report, options: ApplyOptions = {}): Promise<Report> {
  options = checkOptions('apply', options);
  if (isPrunePlan(plan)) return applyPrune(core.validate(core.pruneReportSchema, plan, 'the plan'), options);
  const saved = core.validate(core.reportSchema, plan, 'the plan');
  if (!saved.request || !saved.scope) {
    throw new core.UsageError(
      `a report of ${saved.command} is not a plan; save one of a sweep, a teardown or a prune with --out`,
    );
  }
  const request = narrowRequest(saved.request, options, { live: saved.context !== undefined });
  const settings: SweepOptions = {
    ...options,
    ...cloudOf(saved.scope, options),
    ...clusterOf(saved, options),
    account: options.account ?? saved.scope.account,
    network: request.network,
    timeoutMs: request.timeoutMs,
  };
  const login = await firstThatWorks(loginsFor(saved.login, options), settings);
  return inEnvironment('apply', { ...settings, ...login }, async (environment, withContext) => {
    const { network = request.network }: SweepOptions = options;
    const id =
      network === undefined || network === request.network
        ? network
        : await withContext((context) => networkIdOf(network, environment.provider, context));
    if (id !== request.network) throw new core.UsageError('the plan was not made with this network; make a new plan');
    announceAge(saved, environment);
    return core.apply({ ...saved, request }, environment);
  });
}

function isPrunePlan(plan: unknown): boolean {
  return typeof plan === 'object' && plan !== null && 'prune' in plan;
}

async function applyPrune(saved: core.PruneReport, options: ApplyOptions & PruneOptions): Promise<Report> {
  const [scope] = saved.scopes;
  if (!scope) throw new core.UsageError('this plan was made without reading any region; make a new one');
  const request = narrowPrune(saved.prune, options);
  const { region, regions: asked = region === undefined ? 'all' : [region], account = scope.account } = options;
  const regions = saved.scopes.map((it) => it.region).filter((it) => asked === 'all' || asked.includes(it));
  if (regions.length === 0 || account !== scope.account) {
    const bound = `${scope.account}, ${core.listSome(saved.scopes.map((it) => it.region))}`;
    throw new core.UsageError(`the plan is bound to ${bound}; log in there, or make a new plan`);
  }
  const { provider } = cloudOf(scope, options);
  const settings = { ...options, provider, account, region: regions[0], regions, timeoutMs: request.timeoutMs };
  const login = await firstThatWorks(loginsFor(saved.login, options), settings);
  return inRegions('apply', request, { ...settings, ...login }, (sources, environment) => {
    announceAge(saved, environment);
    return core.applyPrune(sources, { ...saved, prune: request }, environment);
  });
}

/** The plan's profile may be missing on the machine that applies it. If no login works, the first says why. */
async function firstThatWorks(
  logins: readonly CloudOptions[],
  settings: SweepOptions,
): Promise<CloudOptions | undefined> {
  const { signal, clock, timeoutMs = core.DEFAULT_TIMEOUT_MS } = settings;
  for (const login of logins.length > 1 ? logins : []) {
    try {
      await core.withDeadline({ signal, clock }, timeoutMs, (context) =>
        connectProvider({ ...settings, ...login }, context),
      );
      return login;
    } catch (error) {
      if (!(error instanceof core.UsageError)) break;
    }
  }
  return logins[0];
}

function cloudOf(scope: core.Scope, options: ApplyOptions): SweepOptions {
  // An unknown name is refused when the cloud is chosen.
  const { provider = scope.provider as ApplyOptions['provider'], region = scope.region } = options;
  return { provider, region };
}

function clusterOf({ context, request }: Report, options: ApplyOptions): SweepOptions {
  const cluster = request?.cluster;
  if (options.context !== undefined || chosenService(options)) return { cluster };
  const service = servicesOf(options).find(
    (it) => cluster !== undefined && context === serviceContextName(it, cluster),
  );
  return service ? { cluster, [service.option]: true } : { cluster, context };
}
