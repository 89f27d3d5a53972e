import { faultInKinds } from '../decide/coverage.js';
import { UsageError } from '../errors.js';
import { validate } from '../input/validate.js';
import type { Environment } from '../model/environment.js';
import { requestSchema, type Request, type RequestInput } from '../model/request.js';

/** Fills in the defaults of a new request. A field that 0.1.0 does not know is written only when it is given. */
export function parseRequest(input: RequestInput): Request {
  const { assumeDead, adopt, skip, include, alsoDrain, strict, ...request } = validate(requestSchema, input, 'options');
  return {
    ...request,
    ...(assumeDead && { assumeDead }),
    ...(adopt?.length && { adopt }),
    ...(skip?.length && { skip }),
    ...(include?.length && { include }),
    ...(alsoDrain?.length && request.operation === 'teardown' && { alsoDrain }),
    ...(strict && { strict }),
    ...(input.minAgeMs !== undefined && { explicitMinAge: true }),
  };
}

/** Checks that a request makes sense, and fills in its defaults. */
export function checkRequest(input: RequestInput, environment: Environment): Request {
  const request = validate(requestSchema, input, 'options');
  const fault =
    faultInSelection(request, environment.cluster !== undefined) ??
    faultForProvider(request, environment) ??
    faultInKinds(request, environment.provider.kinds) ??
    (request.alsoDrain && !environment.cluster?.including ? 'this cluster cannot honour --also-drain' : undefined);
  if (fault !== undefined) throw new UsageError(fault);
  return request;
}

function faultInSelection(request: Request, hasContext: boolean): string | undefined {
  const { operation, cluster, aliases, tags, includeUnproven, adopt, assumeDead } = request;
  if (operation === 'teardown' && !hasContext) {
    return 'a teardown needs the live cluster; name it with --context NAME, or use `unmoor sweep` if it is gone';
  }
  if (cluster === undefined) {
    if (hasContext) return "a context needs --cluster NAME: the name that the cluster's resources carry";
    if (aliases.length > 0) return '--cluster-alias needs --cluster NAME';
    if (adopt?.length) return '--adopt needs --cluster NAME: the cluster that the resource belongs to';
    if (assumeDead) return '--assume-dead needs --cluster NAME: it speaks of one cluster';
    if (tags.length === 0) return 'nothing is selected; pass --cluster NAME or --tag KEY=VALUE';
  }
  if (includeUnproven && tags.length === 0) return '--include-unproven needs --tag KEY=VALUE';
  const twice = tags.find((tag) => tags.some(({ key, value }) => key === tag.key && value !== tag.value));
  return twice && `--tag ${twice.key} has two values, and every tag must match; run once for each value`;
}

function faultForProvider({ named, tags }: Request, { provider }: Environment): string | undefined {
  const cloud = provider.scope.provider;
  const [stray] =
    Object.entries(named).find(([key, values]) => values.length && !provider.selectors?.includes(key)) ?? [];
  if (stray !== undefined) return `--${stray} does not apply to ${cloud}; leave it out`;
  const bare = provider.bareTags ? undefined : tags.find(({ value }) => value === undefined);
  return bare && `the tag "${bare.key}" has no value; on ${cloud}, write --tag KEY=VALUE`;
}
