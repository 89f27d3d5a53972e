import { z } from 'zod';
import { requestSchema } from './request.js';

/** By default a failed check lets the parser go on, through every other item of a damaged file. */
const STOP = { abort: true };

const objectName = z.object({ kind: z.string(), namespace: z.string(), name: z.string() });

const item = z.object({
  id: z.string().min(1, STOP).describe('A cloud ID, or Kind/namespace/name.'),
  kind: z.string(),
  name: z.string().optional(),
  uid: z.string().optional().describe('Set on a Kubernetes object.'),
  action: z.enum(['delete', 'keep', 'update']),
  reason: z.string(),
  cause: z.string().optional().describe('Why it is kept, as one word. New words may appear.'),
  because: z.string().optional().describe('The ID of what it stays for, when it has no reason of its own.'),
  undecided: z.boolean().optional().describe('It is kept, although a controller may have made it for this cluster.'),
  command: z.string().optional().describe('The command that decides an undecided item.'),
  managed: z.boolean().optional().describe("It is in Terraform's state, so `apply` spares it too."),
  status: z.enum(['done', 'remains']).optional().describe('What became of a deletion or an update. Absent in a plan.'),
  passive: z.boolean().optional().describe('The cloud removes it with something else; unmoor only waits.'),
  cluster: z.string().optional().describe('Absent if it names no cluster, or several.'),
  region: z.string().optional().describe('Set by the commands that can read several regions.'),
  owners: z.array(objectName),
  data: z.boolean().optional().describe('It holds data, which is lost when it is deleted.'),
  sizeGiB: z.number().optional(),
  createdAt: z.iso.datetime(STOP).optional(),
  monthlyCost: z.number().optional().describe('An estimate, in US dollars.'),
  tags: z.record(z.string(), z.string()).optional().describe('Long ones are cut, and likely secrets are hidden.'),
  moreTags: z.int(STOP).positive(STOP).optional().describe('How many tags were left out, since it has too many.'),
  evidence: z.array(z.object({ type: z.string(), detail: z.string() })),
  blocks: z.array(z.string()).optional().describe('The IDs of what cannot go while it exists.'),
  stamps: z.record(z.string(), z.string()).optional().describe('The tags that the run writes on it first.'),
});

const holderFields = z.object({
  id: z.string(),
  kind: z.string(),
  name: z.string().optional(),
  what: z.string().describe('What it is, in words.'),
  cluster: z.string().optional(),
  clusterAlive: z.boolean().optional().describe('Whether its cluster is alive. Absent if that is unknown.'),
  network: z.string().optional(),
  owners: z.array(objectName),
  removable: z.boolean().describe('A sweep of its cluster can remove it.'),
  remedy: z.string().optional().describe('Where unmoor cannot remove it: the step that frees it, or why it stays.'),
});

/** A resource, with everything that keeps it from being deleted. */
export interface Holder extends z.output<typeof holderFields> {
  heldBy: Holder[];
}

const holder: z.ZodType<Holder, Holder> = holderFields
  .extend({ heldBy: z.lazy(() => z.array(holder)) })
  .meta({ id: 'holder' });

export const scopeSchema = z.object({
  provider: z.string(),
  account: z.string(),
  region: z.string(),
  network: z.string().optional(),
  networkName: z.string().optional(),
});

const message = z.object({
  message: z.string(),
  id: z.string().optional(),
  code: z.string().optional().describe('What kind of message it is, as one word. New words may appear.'),
  command: z.string().optional().describe("On a hook's problem: a command that gets past it."),
});

const change = z.object({ action: z.string(), kind: z.string(), id: z.string(), detail: z.string().optional() });

/** A report, and a saved plan. */
export const reportSchema = z.object({
  version: z.literal(1),
  scope: scopeSchema.optional().describe('Absent where no cloud was consulted.'),
  command: z.string(),
  outcome: z.enum(['planned', 'clean', 'incomplete', 'refused']),
  createdAt: z.iso.datetime({ offset: true }),
  context: z.string().optional().describe('The Kubernetes context or managed cluster that was consulted.'),
  login: z
    .record(z.string(), z.string())
    .optional()
    .describe('The profile, role or cloud name that was logged in with, by flag. Never a secret.'),
  request: requestSchema.optional().describe('What was asked for; `apply` asks the same again.'),
  items: z.array(item),
  undecided: z.int().nonnegative().optional().describe('How many of the items are undecided.'),
  planned: z
    .array(z.string())
    .optional()
    .describe('The IDs or UIDs that a plan deleted when it was made. It shows `apply` what a reader has taken out.'),
  changes: z
    .array(change)
    .optional()
    .describe('What a teardown changes in the cluster first: the freeze and the pauses.'),
  problems: z.array(message).describe('Why the outcome is incomplete or refused.'),
  notes: z.array(message).describe('Worth knowing, without bearing on the outcome.'),
  seenClusters: z.array(z.string()).optional().describe('Set when nothing carries the name: the names that were seen.'),
  holders: z.array(holder).optional().describe('What still holds the network, or the resources asked about.'),
  steppedAside: z.boolean().optional().describe('A hook stage could do nothing yet, and lets the destroy go on.'),
});

/** What a run found, decided and did. Saved before anything is done, it is a plan. */
export type Report = z.output<typeof reportSchema>;
/** One resource or object, with the verdict on it and the evidence for that. */
export type Item = z.output<typeof item>;
/** A sentence for people, with the ID of the item that it is about, if there is just one. */
export type Problem = z.output<typeof message>;
