import type { z } from 'zod';
import { UsageError } from '../errors.js';

/** Only the first fault is reported. Collecting them all takes a gigabyte for a small file of empty objects. */
const STOP_AT_FIRST_FAULT: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };

/** Checks a user's data against a schema. An error names the source and the key, never the value. */
export function validate<Schema extends z.ZodType>(schema: Schema, data: unknown, source: string): z.output<Schema> {
  const result = schema.safeParse(data, STOP_AT_FIRST_FAULT);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const key = issue?.path.length ? ` ${issue.path.map(String).join('.')}:` : '';
  throw new UsageError(`${source}:${key} ${issue?.message ?? 'not valid'}`, { cause: result.error });
}
