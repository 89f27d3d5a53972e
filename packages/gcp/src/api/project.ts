import { CloudError, UnreachableError, UsageError, type Context } from '@unmoor/core';
import { z } from 'zod';
import type { Settings } from '../options.js';
import { WHOLE_PROJECT } from '../paths.js';
import { findLogin, type Login } from '../login/credentials.js';
import { endpointOf, gcloudProperty, projectInVariables } from '../login/settings.js';
import { RestClient, type Api } from './client.js';
import { GcpError, unlessGone } from './errors.js';

export interface Project {
  readonly id: string;
  /** Some controllers name a project by this. */
  readonly number: string;
}

/** Where a run looks. */
export interface Place {
  readonly project: Project;
  /** The host of its Shared VPC. It may be the project itself. */
  readonly host: Project | undefined;
  readonly region: string;
}

/** A connection, and the place that it is for. */
export interface Session extends Place {
  readonly api: Api;
  /** Compute Engine is reached at another address than Google's, and Filestore has none set. */
  readonly lacksFilestore: boolean;
}

const projectSchema = z.object({
  name: z.string(),
  id: z.string(),
  defaultServiceAccount: z.string().default(''),
  xpnProjectStatus: z.string().optional(),
});

export async function openSession(settings: Settings, context: Context): Promise<Session & { readonly login: Login }> {
  const { env = process.env, region = WHOLE_PROJECT, hostProject } = settings;
  if (region !== WHOLE_PROJECT && !/^[a-z]+(-[a-z]+)+\d+(-[a-z])?$/.test(region)) {
    throw new UsageError(`${region} is no region or zone of Google Cloud; leave --region out for the whole project`);
  }
  const login = await findLogin(settings, env);
  const id =
    settings.project ??
    projectInVariables(env) ??
    settings.account ??
    (await gcloudProperty(env, 'core', 'project')) ??
    login.project;
  if (id === undefined) throw new UsageError('there is no Google Cloud project; pass --project, or set GOOGLE_PROJECT');
  const api = new RestClient(login, env);
  const { isHost, ...project } = await readProject(api, id, context).catch(explainFailure);
  const hostId = hostProject ?? (isHost ? project.id : await findHost(api, project.id, context));
  const host = hostId === undefined ? undefined : await readHost(api, hostId, context).catch(explainFailure);
  if (region !== WHOLE_PROJECT) await requireLocation(api, project.id, region, context);
  const lacksFilestore = endpointOf('compute', env).overridden && !endpointOf('file', env).overridden;
  return { api, login, project, host, region, lacksFilestore };
}

async function readProject(api: Api, id: string, context: Context): Promise<Project & { isHost: boolean }> {
  if (!/^[a-z\d][a-z\d.:-]*$/.test(id)) throw new UsageError(`"${id}" is not the ID of a Google Cloud project`);
  const found = await unlessGone(api.send({ path: `projects/${id}` }, projectSchema, context));
  if (!found) throw new UsageError(`there is no Google Cloud project ${id} that these credentials can see`);
  const number = /^\d+(?=-compute@)/.exec(found.defaultServiceAccount)?.[0] ?? found.id;
  return { id: found.name, number, isHost: found.xpnProjectStatus === 'HOST' };
}

/** A host that may not be read shows in the listings of its firewall rules and routes. */
function readHost(api: Api, id: string, context: Context): Promise<Project> {
  return readProject(api, id, context).catch((error: unknown) => {
    if (error instanceof GcpError && error.failure === 'denied') return { id, number: id };
    throw error;
  });
}

/** Without this answer, a run would miss the firewall rules in a host project, and say that all is clean. */
async function findHost(api: Api, project: string, context: Context): Promise<string | undefined> {
  const request = { path: `projects/${project}/getXpnHost` };
  const host = await api.send(request, z.object({ name: z.string().optional() }), context).catch((error: unknown) => {
    if (!(error instanceof CloudError) || error.failure === 'transient') throw error;
    const remedy = `name the host of its Shared VPC with --host-project, or ${project} itself if it has none`;
    throw new UsageError(`${error.message}; ${remedy}`, { cause: error });
  });
  return host.name;
}

async function requireLocation(api: Api, project: string, location: string, context: Context): Promise<void> {
  const path = `projects/${project}/${/-[a-z]$/.test(location) ? 'zones' : 'regions'}/${location}`;
  if (await unlessGone(api.send({ path }, z.object({}), context))) return;
  throw new UsageError(`Google Cloud has no location ${location}; check --region, or leave it out`);
}

function explainFailure(error: unknown): never {
  if (error instanceof GcpError && error.status === undefined)
    throw new UnreachableError(error.message, { cause: error });
  if (error instanceof CloudError && error.failure === 'denied') throw new UsageError(error.message, { cause: error });
  throw error;
}
