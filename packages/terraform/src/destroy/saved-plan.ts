import { createReadStream, existsSync } from 'node:fs';
import { readBytes, UsageError, validate } from '@unmoor/core';
import { strFromU8, unzipSync } from 'fflate';
import { z } from 'zod';
import { capture } from '../command/capture.js';
import { parseDocument } from '../state/document.js';
import { MAX_STATE_BYTES } from '../state/read.js';
import type { DestroyCommand } from './command.js';

const revisionSchema = z.object({ lineage: z.string(), serial: z.number() });

/** Terraform finds a saved plan stale, or the state locked, only when it applies it, and that is after the drain. */
export async function requireApplicable(command: DestroyCommand, path: string, signal: AbortSignal): Promise<void> {
  await capture(command.tryLock, 'the state', signal);
  const planned = await stateInPlan(path);
  if (planned === undefined) return;
  const current = await capture(command.pullState, 'the state', signal);
  if (revisionOf(planned, 'the state in the plan') !== revisionOf(current, 'the state')) {
    throw new UsageError('the saved plan is stale: the state has changed since it was made; make it again');
  }
}

/** Undefined for a plan that only its maker can open: an encrypted one, or one in Terragrunt's cache. */
async function stateInPlan(path: string): Promise<string | undefined> {
  if (!existsSync(path)) return undefined;
  const archive = await readBytes(createReadStream(path), `Terraform's plan ${path}`, MAX_STATE_BYTES);
  try {
    const { tfstate } = unzipSync(archive, {
      filter: ({ name, originalSize }) => name === 'tfstate' && originalSize <= MAX_STATE_BYTES,
    });
    return tfstate && strFromU8(tfstate);
  } catch {
    return undefined;
  }
}

function revisionOf(state: string, source: string): string {
  const { lineage, serial } = validate(revisionSchema, parseDocument(state, source), source);
  return `${lineage} ${serial}`;
}
