import { join } from 'node:path';
import { pruneReportSchema, reportSchema, scanReportSchema } from '@unmoor/core';
import { format, resolveConfig } from 'prettier';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { ROOT } from '../../../test/support/parts.js';
import { auditEntrySchema } from './audit-entry.js';
import { doctorReportSchema } from './doctor-report.js';

test.each([
  ['report', 'An unmoor report or saved plan', reportSchema],
  ['scan', 'The report of unmoor scan', scanReportSchema],
  ['prune', 'The report of unmoor prune, and its saved plan', pruneReportSchema],
  ['doctor', 'The report of unmoor doctor', doctorReportSchema],
  ['audit-entry', "One line of unmoor's audit log", auditEntrySchema],
])('schema/%s.schema.json is up to date (vitest --update rewrites it)', async (name, title, schema) => {
  const filepath = join(ROOT, 'schema', `${name}.schema.json`);
  // The input side allows further fields, as a reader of a later release's report must.
  const { $schema, ...rest } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  const json = JSON.stringify({ $schema, title, ...rest });
  await expect(await format(json, { ...(await resolveConfig(filepath)), filepath })).toMatchFileSnapshot(filepath);
});
