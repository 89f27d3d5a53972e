import { z } from 'zod';
import { reportSchema } from './report.js';
import { requestSchema } from './request.js';
import { scanReportSchema } from './scan-schema.js';

const pattern = z.string().refine((value) => value.trim() !== '', { error: 'must not be empty', abort: true });

export const DEFAULT_OLDER_THAN_MS = 3_600_000;

/** Which clusters to sweep, and how far to go in each: plain data, so that a saved plan can carry it. */
export const pruneRequestSchema = requestSchema
  .pick({
    account: true,
    data: true,
    keep: true,
    disableProtection: true,
    maxDeletions: true,
    skip: true,
    include: true,
    strict: true,
    timeoutMs: true,
  })
  .extend({
    /** A cluster is chosen if its name matches one of these, and none of `except`. */
    match: z.array(pattern).min(1, 'must have a pattern'),
    except: z.array(pattern).default([]),
    /** A cluster stays if it has a newer resource. */
    olderThanMs: z.number().nonnegative().default(DEFAULT_OLDER_THAN_MS),
    minAgeMs: requestSchema.shape.minAgeMs.unwrap().optional(),
  });

const cluster = scanReportSchema.shape.clusters.element.extend({
  outcome: reportSchema.shape.outcome.optional().describe('How its sweep ended. Absent if it is left untouched.'),
  untouched: z.string().optional().describe('Why it is left untouched.'),
});

/** What `prune` did, and its saved plan. Its items are those of the clusters that it sweeps. */
export const pruneReportSchema = scanReportSchema.extend({
  prune: pruneRequestSchema.describe('What was asked for; `apply` asks the same again.'),
  clusters: z.array(cluster).describe('Those whose name matches.'),
});

export type PruneRequestInput = z.input<typeof pruneRequestSchema>;
export type PruneRequest = z.output<typeof pruneRequestSchema>;
/** The sweeps of many dead clusters. Saved before anything is done, it is a plan. */
export type PruneReport = z.output<typeof pruneReportSchema>;
/** A cluster whose name matches, with what became of it. */
export type PrunedCluster = z.output<typeof cluster>;
