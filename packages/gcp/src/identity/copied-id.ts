// An ingress-uid can be copied to a second cluster, as by a restore. The UID of kube-system cannot.
// Until a second UID of kube-system shows, the two read as one cluster, and only the members of a group or pool protect
// the second one's load balancers.
import { unique, type Evidence, type Resource } from '@unmoor/core';
import { ID_SELECTOR } from '../options.js';
import { KIND } from '../kinds/names.js';
import { keysOf, type Root } from './chains.js';
import type { Choice, Findings } from './choice.js';
import type { Key } from './keys.js';

const systemsAmong = (keys: readonly Key[]): string[] =>
  unique(keys.flatMap(({ type, key }) => (type === 'system' ? key : [])));

/** Its chains take in two UIDs of kube-system, so they cover a second cluster that nothing names. */
export function coversTwoClusters({ resources }: Root, choice: Choice): boolean {
  return hasTwoSystems(resources.flatMap(keysOf), choice);
}

/** The run's own counts too, since the run may have deleted the last resource that had it. */
export function hasTwoSystems(keys: readonly Key[], { given, live }: Choice): boolean {
  const found = systemsAmong(keys);
  const known = systemsAmong([...given.values(), ...live.values()].filter(({ text }) => text.length > 8));
  return found.length > 1 || (known.length > 0 && found.some((key) => !given.has(key) && !live.has(key)));
}

/** For a resource of such a root: why it may be the second cluster's. A firewall rule has the node tag itself. */
export function doubtOfCopy(resource: Resource, root: Root, { choice: { given, live } }: Findings): Evidence[] {
  const [key] = keysOf(resource);
  if (key === undefined || key.type === 'service' || resource.kind === KIND.firewall) return [];
  const detail = `two clusters share the ingress-uid that leads to ${root.key.text}`;
  if (key.type !== 'system') return [{ type: 'suspect', detail }];
  const ofRules = systemsAmong(root.resources.filter(({ kind }) => kind === KIND.firewall).flatMap(keysOf));
  const isProven = given.has(key.key) || live.has(key.key) || ofRules.includes(key.key);
  return isProven ? [] : [{ type: 'suspect', detail, decidedBy: { flag: ID_SELECTOR, value: key.text } }];
}
