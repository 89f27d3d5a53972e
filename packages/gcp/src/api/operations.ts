import { randomUUID } from 'node:crypto';
import type { Context } from '@unmoor/core';
import { z } from 'zod';
import { parentOf } from '../paths.js';
import type { Api, Request } from './client.js';
import { GcpError, isNotFound } from './errors.js';

/** Google answers a wait after two minutes at the latest. */
const WAIT_TIMEOUT_MS = 130_000;
const LEAST_WAIT_MS = 250;

const operationSchema = z.object({
  name: z.string().regex(/^[\w-]+$/),
  status: z.string(),
  httpErrorStatusCode: z.number().optional(),
  error: z.object({ errors: z.array(z.object({ code: z.string(), message: z.string().default('') })) }).optional(),
});

/** Makes a change to the resource at `path`, and waits for its operation. Rejects if that ends in an error. */
export async function change(
  api: Api,
  path: string,
  { verb, ...request }: Pick<Request, 'method' | 'body'> & { readonly verb?: string },
  context: Context,
): Promise<void> {
  const { clock, signal } = context;
  // The client repeats a call whose answer was lost, and the ID makes Google take both for one.
  const query = { requestId: randomUUID() };
  const start = { ...request, path: verb ? `${path}/${verb}` : path, query, writes: true };
  let operation = await api.send(start, operationSchema, context);
  const wait = { method: 'POST', path: `${parentOf(path)}/operations/${operation.name}/wait` } as const;
  while (operation.status !== 'DONE') {
    const since = clock.now();
    operation = await api
      .send({ ...wait, timeoutMs: WAIT_TIMEOUT_MS }, operationSchema, context)
      .catch((error: unknown) => {
        // That the operation is not found says nothing of the resource.
        throw isNotFound(error) ? new GcpError(`the operation on ${path} was lost`, undefined) : error;
      });
    if (operation.status !== 'DONE') await clock.sleep(Math.max(0, since + LEAST_WAIT_MS - clock.now()), signal);
  }
  const { error, httpErrorStatusCode: status } = operation;
  if (!error && status === undefined) return;
  const { errors = [] } = error ?? {};
  const said = errors.map(({ code, message }) => `${message.replace(/\.$/, '')} (${code})`).join('; ');
  const reasons = errors.map(({ code }) => code);
  throw new GcpError(`the operation failed${said && `: ${said}`}`, status ?? 400, reasons);
}
