import { CloudError, formatDuration, type Context } from '@unmoor/core';
import type { Api, Place } from '../api/api.js';
import { ApiError, hasStatus } from '../api/errors.js';
import { CLAIM, POLICY, POLICY_BINDING, QUOTA, SERVICE } from '../api/kinds.js';
import type { Editor } from '../change/editor.js';
import { FROZEN_CLOUD_KINDS } from '../cloud-objects.js';
import { asksForBalancerInCel } from '../inventory/balancer-request.js';
import { until } from '../wait.js';
import { BITE_TIMEOUT_MS, FREEZE_NAME, installRefusal, servesPolicies, type Refusal } from './policy.js';
import { installQuotas, quotaPlaces } from './quotas.js';

/**
 * On the freeze: which cluster the teardown took this one to be. It proves the context to a teardown that is run again.
 * Stored data: it may not change.
 */
const FROZEN_FOR = 'unmoor/frozen-for';
const THAW_TIMEOUT_MS = 10_000;

/** Besides Services: every kind that a teardown deletes, so that none comes back. */
const FROZEN = {
  '': ['persistentvolumeclaims'],
  'networking.k8s.io': ['ingresses'],
  'gateway.networking.k8s.io': ['gateways'],
  'snapshot.storage.k8s.io': ['volumesnapshots'],
  'karpenter.sh': ['nodepools'],
  ...FROZEN_CLOUD_KINDS,
};

const FREEZE: Refusal = {
  name: FREEZE_NAME,
  rules: [
    { group: '', resources: ['services'], operations: ['CREATE', 'UPDATE'] },
    ...Object.entries(FROZEN).map(([group, resources]) => ({ group, resources, operations: ['CREATE'] })),
  ],
  // A Service that has a balancer already must stay open to updates, or its finalizer could never be removed.
  unless:
    "request.kind.kind == 'Service' && " +
    `(!${asksForBalancerInCel('object')} || (oldObject != null && ${asksForBalancerInCel('oldObject')}))`,
  message: 'the cluster is being torn down and takes nothing new that would make a cloud resource',
};

/** Two kinds, since a dead webhook may reject one before the freeze is asked. */
const PROBES = [
  { kind: CLAIM, spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } } },
  { kind: SERVICE, spec: { type: 'LoadBalancer', ports: [{ port: 80 }] } },
];

export async function freeze(editor: Editor, subject: string, context: Context): Promise<void> {
  const { api } = editor;
  const annotations = { [FROZEN_FOR]: subject };
  if (await servesPolicies(api, context)) await installRefusal(editor, { ...FREEZE, annotations }, context);
  else await installQuotas(editor, FROZEN, annotations, context);
  if (!(await until(() => bites(api, context), BITE_TIMEOUT_MS, context))) {
    throw new CloudError(
      'fatal',
      `the freeze is in place but refuses nothing after ${formatDuration(BITE_TIMEOUT_MS)}`,
    );
  }
  // From here on no new object can appear, so a kind that was installed a moment ago must not be missed.
  api.discovery.forget();
}

/** What the freeze in force is for, if one is. */
export async function readFrozenFor(api: Api, context: Context): Promise<string | undefined> {
  const place = (await servesPolicies(api, context))
    ? { ...POLICY, namespace: '' }
    : { ...QUOTA, namespace: 'default' };
  return (await api.get({ ...place, name: FREEZE_NAME }, context))?.metadata.annotations?.[FROZEN_FOR];
}

/** Whether the policy has lost its binding, without which it refuses nothing. The reading role may not see that. */
export async function isUnbound(api: Api, context: Context): Promise<boolean> {
  try {
    const place = { ...POLICY_BINDING, namespace: '', name: FREEZE_NAME };
    return (await servesPolicies(api, context)) && !(await api.get(place, context));
  } catch (error) {
    if (hasStatus(error, 403)) return false;
    throw error;
  }
}

/** The objects that a freeze puts in place. */
export async function freezeParts(api: Api, context: Context): Promise<Place[]> {
  if (!(await servesPolicies(api, context))) return quotaPlaces(api, context);
  return [POLICY, POLICY_BINDING].map((kind) => ({ ...kind, namespace: '', name: FREEZE_NAME }));
}

/** Gives the API server the moment that it needs to see that the freeze is gone. Never rejects. */
export async function awaitThaw(api: Api, context: Context): Promise<void> {
  await until(async () => !(await probe(api, context))?.some(isFreeze), THAW_TIMEOUT_MS, context).catch(
    () => undefined,
  );
}

async function bites(api: Api, context: Context): Promise<boolean> {
  const refusals = await probe(api, context);
  if (!refusals) return false;
  if (refusals.some(isFreeze)) return true;
  const unauthorised = refusals.find(({ answer }) => answer.includes('cannot create resource'));
  if (unauthorised) throw unauthorised;
  const message = `the freeze could not be confirmed, since something else refuses new objects first: ${refusals[0]?.answer ?? ''}`;
  context.emit({ type: 'warning', message });
  return true;
}

/** Tries the probes as dry runs until the freeze refuses one. Undefined if one is let through. */
async function probe(api: Api, context: Context): Promise<ApiError[] | undefined> {
  const refusals: ApiError[] = [];
  for (const { kind, spec } of PROBES) {
    const place = { ...kind, namespace: 'default', name: 'unmoor-probe' };
    try {
      await api.tryCreate(place, { metadata: { generateName: `${place.name}-` }, spec }, context);
      return undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      refusals.push(error);
      if (isFreeze(error)) break;
    }
  }
  return refusals;
}

function isFreeze({ answer }: ApiError): boolean {
  return answer.includes(FREEZE_NAME);
}
