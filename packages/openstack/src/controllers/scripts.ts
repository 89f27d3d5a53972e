import { flagWith, type Controller, type Evidence, type Resource, type Surroundings } from '@unmoor/core';
import type { AppCredentialDetails } from '../kinds/app-credential.js';
import { segmentedContainerOf } from '../kinds/container.js';
import { bestFit, hasServers, likelyClusterNames, networkAwaiting, statedCluster } from './cluster-api.js';

/** How scripts end the name of what they make for a cluster, and the flags that remove it. */
const CONVENTIONS: Readonly<Record<string, { suffix: string; flags(resource: Resource): string }>> = {
  'app-credential': { suffix: 'appcred', flags: ({ name = '' }) => flagWith('app-credential', name) },
  container: { suffix: 'harbor-registry', flags: ({ name = '' }) => `${flagWith('container', name)} --data force` },
  'security-group': { suffix: 'cilium', flags: ({ id }) => flagWith('adopt', id) },
};

const NEEDS: Partial<Record<string, typeof whyNeeded>> = { 'app-credential': whyNeeded, container: whyInUse };

/** What scripts make for a cluster bears no fingerprint, so it goes only when named. Segments under another name stay. */
export const scripts: Controller = {
  name: 'scripts',
  kinds: ['app-credential', 'ec2-credential', 'container', 'security-group'],
  recognise(resource, around) {
    const evidence = naming(resource, around) ?? likeness(resource, around);
    if (!evidence) return [];
    const detail = NEEDS[resource.kind]?.(resource, around);
    if (detail === undefined) return [evidence];
    return [{ type: 'exempt', detail }, evidence.type === 'notice' ? { type: 'notice', detail } : evidence];
  },
};

function whyNeeded(credential: Resource, around: Surroundings): string | undefined {
  if ((credential as Resource<AppCredentialDetails>).details?.inUse)
    return 'this run is logged in with it; log in another way to remove it';
  if (!around.listed('network')) return 'the networks could not be listed, so Cluster API may still need it';
  const network = networkAwaiting(credential, around);
  const flag = flagWith('app-credential', credential.name ?? '');
  return (
    network && `Cluster API needs it to delete network ${network.name ?? network.id}; after that, ${flag} removes it`
  );
}

/** The run's own life check covers only the cluster in its network. */
function whyInUse({ name = '' }: Resource, around: Surroundings): string | undefined {
  const registry = segmentedContainerOf(name) ?? name;
  if (!registry.endsWith('-harbor-registry')) return undefined;
  if (!around.listed('network')) return 'the networks could not be listed, so its cluster may be alive';
  const { network } = bestFit((cluster) => registry.endsWith(`-${cluster}-harbor-registry`), around) ?? {};
  if (!network || network.id === around.network || !hasServers(network.id, around)) return undefined;
  return `its name fits the cluster of network ${network.name ?? network.id}, which still has servers`;
}

function naming({ kind, id, name = id }: Resource, around: Surroundings): Evidence | undefined {
  const named = around.named(kind);
  if (named.includes(name)) return { type: 'named', detail: `named by --${kind}` };
  const whole = kind === 'container' ? segmentedContainerOf(name) : undefined;
  if (whole === undefined || !named.includes(whole)) return undefined;
  return { type: 'named', detail: `it holds the segments of ${whole}, which is named by --${kind}` };
}

/** A prefix can hold dashes too, so this is a guess, and proves nothing. */
function likeness(resource: Resource, around: Surroundings): Evidence | undefined {
  const { kind, name = '', description = '' } = resource;
  const convention = CONVENTIONS[kind];
  if (!convention || !name.endsWith(`-${convention.suffix}`)) return undefined;
  const stated = statedCluster(description);
  const fits = (cluster: string): boolean =>
    name.endsWith(`-${cluster}-${convention.suffix}`) && (stated ?? cluster) === cluster;
  const best = bestFit(fits, around)?.cluster ?? '';
  if (!likelyClusterNames(around).some((cluster) => fits(cluster) && cluster.length >= best.length)) return undefined;
  const flags = convention.flags(resource);
  return {
    type: 'notice',
    detail: `its name suggests that a script made it for the cluster; ${flags} would remove it`,
  };
}
