// Gives a row of the table its calls.
import { CloudError, listSome, unique, type Context, type Kind, type Resource, type Target } from '@unmoor/core';
import pMap from 'p-map';
import { z } from 'zod';
import type { Api } from '../api/client.js';
import { GcpError, unlessGone } from '../api/errors.js';
import { listAggregated, listPlain } from '../api/lists.js';
import { change } from '../api/operations.js';
import type { Session } from '../api/project.js';
import { labelsFor } from '../labels.js';
import { collectionOf, parentOf, pathIn } from '../paths.js';
import { KIND } from './names.js';
import { recordSchema, toResource, type ComputeRecord, type Details } from './record.js';
import { collectionsOf, COMPUTE_KINDS, type ComputeKind } from './table.js';

const AT_ONCE = 40;
const LISTED = new Set(COMPUTE_KINDS.flatMap(collectionsOf));

export function computeKind(row: ComputeKind, session: Session): Kind<Details> {
  const { api, project, host } = session;
  const { aggregated = [], global = [], inHost, deletable, labelled, ...facts } = row;
  const schema = recordSchema.transform((record) =>
    comesWithNetwork(record) ? [] : [toResource(row.name, record, session)],
  );

  async function list(context: Context): Promise<Resource<Details>[]> {
    const projects = unique([project.id, ...(inHost && host ? [host.id] : [])]);
    const lists = projects.flatMap((id) => [
      ...aggregated.map((collection) => listAggregated(api, [id, collection], schema, context)),
      ...global.map((collection) => listPlain(api, { path: `projects/${id}/global/${collection}` }, schema, context)),
    ]);
    return [...new Map((await Promise.all(lists)).flat(2).map((resource) => [resource.id, resource])).values()];
  }

  return {
    ...facts,
    list,
    async refresh(resources, context) {
      const read = async ({ id }: Resource): Promise<Resource<Details>[]> =>
        (await unlessGone(api.send({ path: id }, schema, context))) ?? [];
      return (await pMap(resources, read, { concurrency: AT_ONCE })).flat();
    },
    ...(row.name === KIND.instance && { listSignsOfLife: (_names, context) => list(context) }),
    ...((row.name === KIND.neg || row.name === KIND.group) && {
      inspect: async (groups, context) =>
        (await pMap(groups, (group) => withMembers(api, group, context), { concurrency: AT_ONCE })).flat(),
    }),
    ...(deletable && { delete: (resource, context) => remove(api, resource, context) }),
    ...(labelled && {
      stamp({ id, details: { labels, labelFingerprint } = {} }, stamps, context) {
        // The call replaces all labels. The fingerprint has it refused if they have changed since they were read.
        const body = { labels: { ...labels, ...labelsFor(stamps) }, labelFingerprint };
        return change(api, id, { method: 'POST', verb: 'setLabels', body }, context);
      },
    }),
  };
}

/** The routes that Google makes and removes with a network, a subnetwork or a peering. */
function comesWithNetwork({ selfLink }: ComputeRecord): boolean {
  return /\/routes\/(default|peering)-route-(r-)?[\da-f]{16}$/.test(selfLink);
}

const memberSchema = z.union([
  z.object({ networkEndpoint: z.object({ instance: z.string().optional() }) }).transform((it) => it.networkEndpoint),
  z.object({ instance: z.string() }),
]);

async function withMembers(api: Api, group: Resource<Details>, context: Context): Promise<Resource<Details>[]> {
  if (!group.targets?.length) return [group];
  const verb = group.kind === KIND.neg ? 'listNetworkEndpoints' : 'listInstances';
  const request = { method: 'POST', path: `${group.id}/${verb}`, body: {} } as const;
  const members = await unlessGone(listPlain(api, request, memberSchema, context));
  const targets = unique(members?.map(({ instance }) => instance) ?? []).map((instance): Target =>
    instance === undefined
      ? { reference: group.id, health: 'healthy' }
      : { reference: pathIn(instance) ?? `${parentOf(group.id)}/instances/${instance}`, health: 'unknown' },
  );
  return members ? [{ ...group, targets }] : [];
}

async function remove(api: Api, { id, kind, usedBy = [] }: Resource, context: Context): Promise<'gone'> {
  // Google deletes an address from under whatever uses it.
  if (kind === KIND.address && usedBy.length > 0) throw new CloudError('busy', `${listSome(usedBy)} uses it`);
  try {
    await unlessGone(change(api, id, { method: 'DELETE' }, context));
    return 'gone';
  } catch (error) {
    const holder =
      error instanceof GcpError && error.isInUse ? /used by '([^']+)'/.exec(error.message)?.[1] : undefined;
    // No listing would ever show that holder, so there is nothing to wait for.
    if (holder === undefined || LISTED.has(collectionOf(holder))) throw error;
    throw new CloudError('held', `${holder} uses it, and has to go first`, { cause: error });
  }
}
