import { CloudError, type Failure } from '@unmoor/core';
import { z } from 'zod';

/** A call or an operation that failed. It holds no request, so no token can leak through it. */
export class GcpError extends CloudError {
  override readonly name: string = 'GcpError';
  /** Absent if no answer came. */
  readonly status: number | undefined;
  /** Google's words for the cause, in lower case and without underscores. */
  readonly reasons: readonly string[];

  constructor(message: string, status: number | undefined, reasons: readonly string[] = []) {
    const plain = reasons.map((reason) => reason.toLowerCase().replaceAll('_', ''));
    super(failureOf(status, plain), message);
    this.status = status;
    this.reasons = plain;
  }

  get isInUse(): boolean {
    return this.reasons.includes('resourceinusebyanotherresource');
  }

  get isDisabled(): boolean {
    return this.reasons.includes('accessnotconfigured') || this.reasons.includes('servicedisabled');
  }
}

function failureOf(status: number | undefined, reasons: readonly string[]): Failure {
  // Compute Engine throttles with 403.
  if (reasons.some((reason) => reason.endsWith('ratelimitexceeded') || reason === 'resourceoperationrateexceeded')) {
    return 'transient';
  }
  if (status === undefined || status === 408 || status === 429 || (status >= 500 && status !== 501)) return 'transient';
  if (status === 401 || status === 403) return 'denied';
  const isPassing = reasons.includes('resourcenotready') || reasons.includes('resourceinusebyanotherresource');
  return isPassing || status === 412 ? 'busy' : 'fatal';
}

export const isNotFound = (error: unknown): boolean => error instanceof GcpError && error.status === 404;

export function unlessGone<Result>(call: Promise<Result>): Promise<Result | undefined> {
  return call.catch((error: unknown) => {
    if (isNotFound(error)) return undefined;
    throw error;
  });
}

const causes = z.array(z.object({ reason: z.string().optional() })).default([]);
const bodySchema = z.object({ error: z.object({ message: z.string().default(''), errors: causes, details: causes }) });

/** What the body of a refusal says. A proxy's page says nothing. */
export function readRefusal(body: unknown): { message: string; reasons: string[] } {
  const { message = '', errors = [], details = [] } = bodySchema.safeParse(body).data?.error ?? {};
  return { message, reasons: [...errors, ...details].flatMap(({ reason }) => reason ?? []) };
}
