import { CloudError, messageOf, offsetFromDate, type Context } from '@unmoor/core';
import { gaxios } from 'google-auth-library';
import type { z } from 'zod';
import type { Login } from '../login/credentials.js';
import { endpointOf, type Service, type Variables } from '../login/settings.js';
import { GcpError, readRefusal } from './errors.js';

export interface Request {
  readonly service?: Service;
  readonly method?: 'GET' | 'POST' | 'DELETE';
  /** From `projects/` on. A link in an answer has Google's own host, and is never called. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly body?: object;
  /** It changes something, so it is sent only while its verdict holds. */
  readonly writes?: boolean;
  readonly timeoutMs?: number;
}

/** What the rest of the package needs of a connection. */
export interface Api {
  readonly clockOffsetMs: number | undefined;
  /** Rejects with a {@link CloudError} unless the answer is a success of this shape. */
  send<Shape>(request: Request, schema: z.ZodType<Shape>, context: Context): Promise<Shape>;
}

/** With these pauses, they outlast most of the minute by which Google counts calls. */
const ATTEMPTS = 8;
const UNANSWERED_ATTEMPTS = 4;
const FIRST_PAUSE_MS = 200;
const TIMEOUT_MS = 20_000;
const LONGEST_EXPLANATION = 400;

/** Plain REST with retries. A change carries a request ID, so every call can be repeated without harm. */
export class RestClient implements Api {
  clockOffsetMs: number | undefined;
  readonly #http = new gaxios.Gaxios();
  readonly #login: Login;
  readonly #env: Variables;

  constructor(login: Login, env: Variables) {
    this.#login = login;
    this.#env = env;
  }

  async send<Shape>(request: Request, schema: z.ZodType<Shape>, context: Context): Promise<Shape> {
    const call = `${request.method ?? 'GET'} ${request.path}`;
    let [renew, hasRenewed] = [false, false];
    for (let attempt = 1; ; attempt++) {
      try {
        const answer = schema.safeParse(await this.#attempt(request, call, renew, context));
        if (answer.success) return answer.data;
        throw new CloudError('fatal', `the answer to ${call} has an unexpected shape`);
      } catch (error) {
        context.signal.throwIfAborted();
        if (!(error instanceof GcpError)) throw error;
        renew = error.status === 401 && !hasRenewed;
        hasRenewed ||= renew;
        const most = error.status === undefined ? UNANSWERED_ATTEMPTS : ATTEMPTS;
        if (!renew && (error.failure !== 'transient' || attempt >= most)) throw error;
      }
      await context.clock.sleep(FIRST_PAUSE_MS * 2 ** (attempt - 1) * (0.5 + Math.random() / 2), context.signal);
    }
  }

  async #attempt(request: Request, call: string, renew: boolean, context: Context): Promise<unknown> {
    const { service = 'compute', method, path, query = {}, body, writes, timeoutMs = TIMEOUT_MS } = request;
    const { source, quotaProject } = this.#login;
    const token = await this.#login.token(renew);
    const url = new URL(`./${path}`, endpointOf(service, this.#env).root);
    for (const [key, value] of Object.entries(query)) if (value !== undefined) url.searchParams.set(key, value);
    const printable = (text: string): string =>
      text.replaceAll(token, '***').replace(/\s+/g, ' ').replace(/\.$/, '').slice(0, LONGEST_EXPLANATION);
    const headers = { authorization: `Bearer ${token}`, ...(quotaProject && { 'x-goog-user-project': quotaProject }) };

    if (writes) await context.beforeSend?.();
    const response = await this.#http
      .request<unknown>({
        ...{ url, method, headers, data: body, timeout: timeoutMs, signal: context.signal },
        // A redirect would take the token to wherever it points.
        redirect: 'manual',
        validateStatus: () => true,
      })
      .catch((error: unknown) => {
        throw new GcpError(`${call} got no answer from ${url.origin}: ${printable(messageOf(error))}`, undefined);
      });
    const { status, data } = response;
    this.clockOffsetMs = offsetFromDate(response.headers.get('date') ?? undefined, context.clock) ?? this.clockOffsetMs;
    context.emit({ type: 'debug', message: `${call} ${status}` });
    if (status < 300) return data;
    const { message, reasons } = readRefusal(data);
    const advice = status === 401 ? `; the login by ${source} has expired or is wrong, so log in again` : '';
    throw new GcpError(`${call} answered ${status}${message && `: ${printable(message)}`}${advice}`, status, reasons);
  }
}
