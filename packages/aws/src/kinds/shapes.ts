import { CloudError, type Tags } from '@unmoor/core';

interface Tag {
  readonly Key?: string | undefined;
  readonly Value?: string | undefined;
}

export function toTags(tags: readonly Tag[] = []): Tags {
  return Object.fromEntries(tags.map(({ Key = '', Value = '' }) => [Key, Value]));
}

export function toTagList(tags: Tags): { Key: string; Value: string }[] {
  return Object.entries(tags).map(([Key, Value]) => ({ Key, Value }));
}

/** The SDK's types make every field optional. An answer that lacks an ID is a failed read. */
export function required(id: string | undefined): string {
  if (!id) throw new CloudError('fatal', 'AWS listed a resource without its ID');
  return id;
}

export function present(values: readonly (string | false | undefined)[]): string[] {
  return values.filter((value): value is string => typeof value === 'string' && value !== '');
}
