// Speaks AWS's wire protocols on loopback. Moto's own CPU time would swamp what the benchmarks measure.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Account } from './account.js';
import { carryOut, Refusal, type Request } from './actions.js';
import { createBuckets } from './buckets.js';
import { type Item, REGION } from './resources.js';
import { Zone } from './zone.js';

const APIS = {
  '2016-11-15': 'ec2',
  '2012-06-01': 'elb',
  '2015-12-01': 'elbv2',
  '2010-05-08': 'iam',
  '2011-06-15': 'sts',
};

export interface Served {
  account: Account;
  /** Every request, repeated ones included. */
  calls: { action: string; error?: string; bytes: number }[];
  /** Points an AWS SDK at the server. */
  env: Record<string, string>;
}

/** Serves an account with these items for as long as `work` takes. */
export async function withAws<T>(
  items: Item[],
  { latencyMs = 0, rateLimits = false, zone = new Zone([]) },
  work: (aws: Served) => Promise<T>,
) {
  const account = new Account(items);
  const calls: Served['calls'] = [];
  const admits = rateLimits ? createBuckets() : () => true;

  const server = createServer(async (message, response) => {
    const sent = await text(message);
    const form = new URLSearchParams(sent);
    const request = {
      api: APIS[form.get('Version')] ?? 'rest',
      action: form.get('Action') ?? `Get ${message.url}`,
      form,
    };
    // Half of the latency lies before a call takes effect, and half after.
    await sleep(latencyMs / 2);
    const isDns = message.url.includes('/hostedzone');
    const given = isDns
      ? answerDns(zone, message, sent)
      : admits(request)
        ? answer(request, account)
        : throttled(request);
    const { status, body, error, action = request.action } = given;
    calls.push({ action, error, bytes: body.length });
    await sleep(latencyMs / 2);
    response.writeHead(status).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const login = { AWS_REGION: REGION, AWS_ACCESS_KEY_ID: 'bench', AWS_SECRET_ACCESS_KEY: 'bench' };
  try {
    return await work({
      account,
      calls,
      env: { ...login, AWS_ENDPOINT_URL: `http://127.0.0.1:${server.address().port}` },
    });
  } finally {
    server.close().closeAllConnections();
  }
}

function answer(request: Request, account: Account) {
  const { api, action } = request;
  // EKS and EFS have nothing to list or describe.
  const notFound = 'ResourceNotFoundException';
  if (action.includes('/clusters/')) return { status: 404, error: notFound, body: JSON.stringify({ code: notFound }) };
  if (api === 'rest') return { status: 200, body: '{}' };
  try {
    const fields = carryOut(request, account);
    const content = api === 'ec2' ? fields : { [`${action}Result`]: fields };
    return { status: 200, body: toXml({ [`${action}Response`]: content }, api === 'ec2' ? 'item' : 'member') };
  } catch (error) {
    if (error instanceof Refusal) return refusal(request, error.message);
    throw error;
  }
}

function answerDns(zone: Zone, { method, url }, body: string) {
  const {
    action,
    fields,
    error,
    entry = 'ResourceRecordSet',
  } = zone.answer(method, new URL(url, 'http://bench'), body);
  if (error) return { action, ...refusal({ api: 'route53' }, error) };
  return { action, status: 200, body: toXml({ [`${action}Response`]: fields }, entry) };
}

const throttled = (request: Request) =>
  request.api === 'ec2' ? refusal(request, 'RequestLimitExceeded', 503) : refusal(request, 'Throttling');

export const isThrottled = ({ error }) => error === 'RequestLimitExceeded' || error === 'Throttling';

function refusal({ api }: Pick<Request, 'api'>, error: string, status = 400) {
  const fields = { Error: { Code: error, Message: error } };
  return { status, error, body: toXml(api === 'ec2' ? { Response: { Errors: fields } } : { ErrorResponse: fields }) };
}

/** No value in the benchmarks needs escaping. */
function toXml(value: unknown, entry = ''): string {
  if (typeof value !== 'object') return String(value);
  const children = Array.isArray(value) ? value.map((each) => [entry, each]) : Object.entries(value);
  return children
    .map(([tag, child]) => (child === undefined ? '' : `<${tag}>${toXml(child, entry)}</${tag}>`))
    .join('');
}
