import type { Resource, Tags } from '../model/resource.js';
import { STAMP } from '../stamps.js';

/** What has changed that a verdict on the resource rested on, if anything. Losing a user is no such change. */
export function changeBetween(before: Resource, now: Resource): string | undefined {
  if (!sameTags(before.tags, now.tags)) return 'its tags';
  if (before.name !== now.name || before.description !== now.description) return 'its name or description';
  // Where an ID is a name, something else can take it.
  if (before.createdAt && now.createdAt && before.createdAt !== now.createdAt) return 'when it was made';
  const attached = (resource: Resource): string => (resource.attachedTo ?? []).toSorted().join('\n');
  const gainedUser = now.usedBy?.some((user) => !before.usedBy?.includes(user));
  const becamePart = now.partOf !== undefined && now.partOf !== before.partOf;
  if (gainedUser || becamePart || attached(before) !== attached(now)) return 'what it is attached to';
  return undefined;
}

const STAMPS = new Set<string>(Object.values(STAMP));

export function withoutStamps(resource: Resource): Resource {
  return { ...resource, tags: Object.fromEntries(Object.entries(resource.tags).filter(([key]) => !STAMPS.has(key))) };
}

function sameTags(left: Tags, right: Tags): boolean {
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => left[key] === right[key]);
}
