import { listAll, UnreachableError, UsageError, type Context, type ManagedClusters } from '@unmoor/core';
import { openSession } from './api/project.js';
import type { Settings } from './options.js';
import { covers } from './paths.js';
import { listClusters } from './kinds/gke-cluster.js';

/** How to reach a GKE cluster by its name. Its API server takes the same token as Google's own APIs. */
export async function gkeAccess(
  name: string,
  settings: Settings,
  context: Context,
): ReturnType<ManagedClusters<Settings>['access']> {
  const session = await openSession(settings, context);
  const { project, region, login } = session;
  const all = await listClusters(session, context);
  const [cluster, ...others] = all.filter((it) => it.name === name && covers(region, it.location));
  if (cluster && others.length > 0) {
    const locations = listAll(
      [cluster, ...others].map(({ location }) => location),
      'and',
    );
    throw new UsageError(`there is a GKE cluster ${name} in ${locations}; say which with --region`);
  }
  const certificate = cluster?.masterAuth.clusterCaCertificate;
  if (!cluster?.endpoint || !certificate) {
    const message = `GKE has no cluster ${name} with an endpoint in ${project.id}, ${region}; check --cluster and --project`;
    throw new UsageError(message, { cause: new UnreachableError(message) });
  }
  return { endpoint: `https://${cluster.endpoint}`, certificateAuthority: certificate, token: () => login.token() };
}
