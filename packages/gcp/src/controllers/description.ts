import type { ObjectName } from '@unmoor/core';
import { z } from 'zod';

export type Fields = Readonly<Partial<Record<string, string>>>;

const fieldsSchema = z.record(z.string(), z.string().optional().catch(undefined));

/** Controllers write JSON into descriptions. Any other text has no fields. */
export function fieldsOf(description = ''): Fields {
  try {
    return description.trimStart().startsWith('{') ? fieldsSchema.parse(JSON.parse(description)) : {};
  } catch {
    return {};
  }
}

/** The object that `namespace/name` stands for. */
export function objectAt(kind: string, path = ''): ObjectName | undefined {
  const [, namespace, name] = /^([^/]+)\/([^/]+)$/.exec(path) ?? [];
  return namespace && name ? { kind, namespace, name } : undefined;
}
