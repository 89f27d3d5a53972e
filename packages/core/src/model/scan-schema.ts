import { z } from 'zod';
import { reportSchema, scopeSchema } from './report.js';

const leak = reportSchema.shape.items.element
  .pick({ id: true, kind: true, name: true, owners: true, createdAt: true, sizeGiB: true, monthlyCost: true })
  .extend({ data: z.boolean().describe('It holds data, so a sweep takes it only under --data.') });

const nameless = leak.extend({
  scope: scopeSchema,
  decidingCommand: z.string().optional().describe('Sweeps all that carries the same ID, once NAME is filled in.'),
});

const cluster = z.object({
  name: z.string(),
  scope: scopeSchema.describe('Has a network if the cluster has resources in one.'),
  state: z.enum(['alive', 'dead', 'unknown']),
  reason: z.string(),
  resources: z.array(leak).describe('What its controllers made. Leaked, if the cluster is dead.'),
  since: z.iso.datetime({ abort: true }).optional().describe('When the oldest of them was made.'),
  monthlyCost: z.number().optional().describe('An estimate, in US dollars.'),
  command: z.string().optional().describe('The command that sweeps a dead cluster.'),
  decidingCommand: z.string().optional().describe('The command that takes a cluster of unknown state for dead.'),
});

/** What `scan` finds. Its items are what the dead clusters leak. */
export const scanReportSchema = reportSchema.extend({
  scopes: z.array(scopeSchema).describe('The regions that were read.'),
  clusters: z.array(cluster),
  unattributed: z.array(nameless).describe('Made by a controller, but naming no cluster.'),
  priceBasis: z.string().optional(),
});

/** The clusters of an account. Its items are what the dead ones leak. */
export type ScanReport = z.output<typeof scanReportSchema>;
/** One cluster, as its resources show it. */
export type ScannedCluster = z.output<typeof cluster>;
/** A resource that a controller made, with its age, size and cost. */
export type Leak = z.output<typeof leak>;
