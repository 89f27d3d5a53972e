// A host project has the firewall rules and routes of all its service projects.
import type { Evidence, Resource, Surroundings } from '@unmoor/core';
import type { Place } from '../api/project.js';
import { KIND } from '../kinds/names.js';
import { detailsOf } from '../kinds/record.js';
import { projectOf } from '../paths.js';
import { keysOf, type Chains, type Root } from './chains.js';
import type { Choice } from './choice.js';

/** What shows in the run's own project. */
export interface Presence {
  readonly project: string;
  readonly roots: ReadonlySet<Root>;
  readonly keys: ReadonlySet<string>;
}

const liesInHost = ({ kind }: Resource): boolean => kind === KIND.firewall || kind === KIND.route;

export function takePresence({ roots }: Chains, { resources = [] }: Surroundings, { project }: Place): Presence {
  return {
    project: project.id,
    roots: new Set(roots.filter((root) => !root.resources.every(liesInHost))),
    keys: new Set(resources.flatMap((it) => (liesInHost(it) ? [] : keysOf(it).map(({ key }) => key)))),
  };
}

/** Whether something ties a resource of the host project to a cluster in the run's own. */
export function isOfThisProject(resource: Resource, root: Root, presence: Presence, { given, live }: Choice): boolean {
  if (!liesInHost(resource)) return true;
  const { nextHop } = detailsOf(resource);
  if (nextHop !== undefined) return projectOf(nextHop) === presence.project;
  // GKE's node tag has the cluster's ID in it. Any other tag may be in use in several projects.
  if (root.gke && (presence.roots.has(root) || given.has(root.key.key))) return true;
  return keysOf(resource).some(({ key }) => presence.keys.has(key) || given.has(key) || live.has(key));
}

/** GKE removes its own rules with a cluster. If one is left, and this project has nothing, it may run in another. */
export function lifeElsewhere(root: Root, presence: Presence): Evidence[] {
  if (!root.gke || presence.roots.has(root)) return [];
  const own = root.resources.find((it) => it.kind === KIND.firewall && keysOf(it).length === 0);
  if (!own || projectOf(own.id) === presence.project) return [];
  return [
    {
      type: 'life',
      doubtful: true,
      detail: `GKE's rule ${own.name ?? ''} is still there, so it may run in another project`,
    },
  ];
}
