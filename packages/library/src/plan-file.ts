import { createReadStream } from 'node:fs';
import {
  MEBIBYTE,
  parseJson,
  pruneReportSchema,
  readText,
  reportSchema,
  scanReportSchema,
  UsageError,
  validate,
  type Report,
} from '@unmoor/core';
import type { z } from 'zod';
import { doctorReportSchema } from './doctor-report.js';

const MAX_PLAN_BYTES = 64 * MEBIBYTE;
/** A real plan of the largest size has fewer values. Its largest object is an item's tags. */
const PLAN_LIMITS = { values: 3_000_000, keys: 1000 };
/** How a saved Terraform plan begins. */
const ZIP_SIGNATURE = 'PK\u0003\u0004';

/**
 * Reads a saved plan or the report of any command, from a path or a stream. Rejects with a {@link UsageError} that
 * names the fault.
 */
export async function readPlan(from: string | AsyncIterable<Uint8Array>): Promise<Report> {
  const source = typeof from === 'string' ? `plan file ${from}` : 'the piped plan';
  const text = await readText(typeof from === 'string' ? createReadStream(from) : from, source, MAX_PLAN_BYTES);
  if (text.startsWith(ZIP_SIGNATURE)) {
    throw new UsageError(`${source} is not text, and may be Terraform's; pass a plan that unmoor saved with --out`);
  }
  const data = parseJson(text, source, PLAN_LIMITS);
  if (typeof data !== 'object' || data === null || !('outcome' in data && 'version' in data)) {
    throw new UsageError(`${source} is not one of unmoor's; save one of a sweep or a teardown with --out FILE`);
  }
  if (typeof data.version === 'number' && data.version > reportSchema.shape.version.value) {
    throw new UsageError(`${source} has version ${data.version}, which is newer than this unmoor; upgrade it`);
  }
  return validate(schemaFor(data), data, source);
}

/** By its fields, since `command` is `apply` for any plan, and a command that could not log in gives a plain report. */
function schemaFor(data: object): z.ZodType<Report> {
  if ('prune' in data) return pruneReportSchema;
  if ('clusters' in data) return scanReportSchema;
  return 'checks' in data ? doctorReportSchema : reportSchema;
}
