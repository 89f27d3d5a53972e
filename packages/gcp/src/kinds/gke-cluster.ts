import type { Context, Kind, Resource } from '@unmoor/core';
import { z } from 'zod';
import { requireWhole } from '../api/lists.js';
import type { Session } from '../api/project.js';
import { KIND } from './names.js';
import type { Details } from './record.js';
import { unlessDisabled } from './disabled.js';

const clusterSchema = z.object({
  name: z.string(),
  location: z.string(),
  id: z.string().optional(),
  status: z.string().optional(),
  endpoint: z.string().optional(),
  networkConfig: z.object({ network: z.string().optional(), subnetwork: z.string().optional() }).default({}),
  masterAuth: z.object({ clusterCaCertificate: z.string().optional() }).default({}),
  privateClusterConfig: z.object({ privateEndpoint: z.string().optional() }).default({}),
  controlPlaneEndpointsConfig: z
    .object({ dnsEndpointConfig: z.object({ endpoint: z.string().optional() }).default({}) })
    .optional(),
});
const listSchema = z.object({
  clusters: z.array(clusterSchema).default([]),
  missingZones: z.array(z.string()).default([]),
});

export type GkeCluster = z.output<typeof clusterSchema>;

export async function listClusters({ api, project }: Session, context: Context): Promise<GkeCluster[]> {
  const path = `projects/${project.id}/locations/-/clusters`;
  const answer = await unlessDisabled(api.send({ service: 'container', path }, listSchema, context), project);
  requireWhole(path, answer?.missingZones ?? []);
  return answer?.clusters ?? [];
}

function toResource(cluster: GkeCluster, { project }: Session): Resource<Details> {
  const { name, location, id: clusterId, status, networkConfig, controlPlaneEndpointsConfig: access } = cluster;
  const hosts = [cluster.endpoint, cluster.privateClusterConfig.privateEndpoint, access?.dnsEndpointConfig.endpoint];
  return {
    ...{ id: `projects/${project.id}/locations/${location}/clusters/${name}`, kind: KIND.cluster, name, tags: {} },
    network: networkConfig.network,
    uses: [networkConfig.network ?? [], networkConfig.subnetwork ?? []].flat(),
    handles: hosts.flatMap((host) => (host ? `https://${host.toLowerCase()}` : [])),
    details: { clusterId, status },
  };
}

export function gkeClusters(session: Session): Kind<Details> {
  const list = async (context: Context): Promise<Resource<Details>[]> =>
    (await listClusters(session, context)).map((cluster) => toResource(cluster, session));
  return {
    ...{ name: KIND.cluster, label: 'GKE cluster', showsLife: true, controlPlane: true, list },
    listSignsOfLife: (_names, context) => list(context),
  };
}
