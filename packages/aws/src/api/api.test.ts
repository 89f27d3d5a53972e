// The real SDK against a server on loopback: what mocks of `send` would skip.
import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { EC2Client } from '@aws-sdk/client-ec2';
import { createContext, UnreachableError, UsageError, VirtualClock } from '@unmoor/core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { checkAws, connectAws, eksAccess, listAwsRegions } from '../index.js';
import { KEYS } from '../test-support.js';
import { logIn } from './login.js';

const context = createContext();
const xml = (body, status = 200) => ({ status, body });
const refusal = (code, status = 403) =>
  xml(`<ErrorResponse><Error><Code>${code}</Code></Error></ErrorResponse>`, status);
const ec2Refusal = (code, status) =>
  xml(`<Response><Errors><Error><Code>${code}</Code></Error></Errors></Response>`, status);
const result = (action, body) =>
  xml(`<${action}Response><${action}Result>${body}</${action}Result></${action}Response>`);
const vpcs = (id, more = '') => xml(`<R><vpcSet><item><vpcId>${id}</vpcId></item></vpcSet>${more}</R>`);

let answers, calls, options;
const server = createServer(async (request, response) => {
  const params = Object.fromEntries(new URLSearchParams(Buffer.concat(await request.toArray()).toString()));
  const [, key, region] = /Credential=(\w+)\/\d+\/([\w-]+)/.exec(request.headers.authorization);
  const call = { action: params.Action ?? request.url, params, key, region };
  calls.push(call);
  const { status, body } = await (answers[call.action] ?? answers.other)(call);
  response.writeHead(status).end(body);
});
server.on('connect', (request, socket) => {
  calls.push({ action: `CONNECT ${request.url}` });
  socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
});

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());
afterEach(() => vi.unstubAllEnvs());
beforeEach(() => {
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  for (const name of Object.keys(process.env)) {
    if (/^(AWS_(?!EC2_METADATA|SDK_JS)|(https|no)_proxy)/i.test(name)) vi.stubEnv(name, undefined);
  }
  for (const file of ['AWS_CONFIG_FILE', 'AWS_SHARED_CREDENTIALS_FILE']) vi.stubEnv(file, '/nonexistent');
  vi.stubEnv('AWS_ENDPOINT_URL', endpoint);
  options = { region: 'eu-west-1', credentials: KEYS };
  calls = [];
  answers = {
    GetCallerIdentity: () =>
      result('GetCallerIdentity', '<Account>111111111111</Account><Arn>arn:aws:iam::1:user/x</Arn>'),
    other: () => refusal('AccessDenied'),
  };
});

describe('logging in', () => {
  test.each([
    [{ region: undefined }, 'no AWS region is set; give --region'],
    [{ region: 'europe' }, '"europe" is no AWS region'],
    [{ credentials: undefined }, 'no usable AWS credentials'],
    [{ credentials: undefined, profile: 'typo' }, 'check the profile "typo"'],
    [{ profile: ' ' }, 'the AWS profile is empty'],
    [{ roleArn: 'admin' }, '"admin" is no role\'s ARN'],
    [{ roleArn: 'arn:aws:iam::111111111111:role/admin' }, 'cannot assume arn:aws:iam::111111111111:role/admin'],
  ])('%o is a usage error of one line', async (wrong, message) => {
    const error = await connectAws({ ...options, ...wrong }, context).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('\n');
  });

  test('keys that AWS rejects are a usage error', async () => {
    answers.GetCallerIdentity = () => refusal('InvalidClientTokenId');
    await expect(connectAws(options, context)).rejects.toThrow(UsageError);
  });

  test('an endpoint that does not answer is unreachable', async () => {
    const mute = createServer((request) => request.socket.destroy()).listen(0, '127.0.0.1');
    await once(mute, 'listening');
    vi.stubEnv('AWS_MAX_ATTEMPTS', '1');
    const endpoint = `http://127.0.0.1:${mute.address().port}`;
    await expect(connectAws({ ...options, endpoint }, context).finally(() => mute.close())).rejects.toThrow(
      UnreachableError,
    );
  });

  test('AWS_DEFAULT_REGION counts, as it does for Terraform', async () => {
    vi.stubEnv('AWS_DEFAULT_REGION', 'ap-south-1');
    const { scope } = await connectAws({ credentials: KEYS }, context);
    expect(scope).toEqual({ provider: 'aws', account: '111111111111', region: 'ap-south-1' });
  });

  test('a role is assumed once, and signs every later call', async () => {
    const keys = '<AccessKeyId>role</AccessKeyId><SecretAccessKey>s</SecretAccessKey>';
    answers.AssumeRole = () =>
      result('AssumeRole', `<Credentials>${keys}<Expiration>2099-01-01T00:00:00Z</Expiration></Credentials>`);
    answers.DescribeVpcs = () => vpcs('vpc-1');
    const provider = await connectAws({ ...options, roleArn: 'arn:aws:iam::111111111111:role/admin' }, context);
    await provider.hasNetwork('vpc-1', context);
    expect(calls.map(({ action, key }) => `${action} ${key}`)).toEqual([
      'AssumeRole key',
      'GetCallerIdentity role',
      'DescribeVpcs role',
    ]);
  });

  test("a caller's client is used, lends its login to the others, and is left as it was", async () => {
    const ec2 = new EC2Client({ region: 'sa-east-1', credentials: { ...KEYS, accessKeyId: 'theirs' } });
    const middleware = ec2.middlewareStack.identify();
    const send = vi.spyOn(ec2, 'send');
    answers.DescribeVpcs = () => vpcs('vpc-1');
    await (await connectAws({ clients: { ec2 } }, context)).hasNetwork('vpc-1', context);
    expect(send).toHaveBeenCalledOnce();
    expect(calls.map(({ key, region }) => `${key} ${region}`)).toEqual(['theirs sa-east-1', 'theirs sa-east-1']);
    expect(ec2.middlewareStack.identify()).toEqual(middleware);
    await expect(connectAws({ clients: { ec2 }, region: 'eu-west-1' }, context)).rejects.toThrow('is for sa-east-1');
    await expect(connectAws({ clients: { ec2 }, profile: 'other' }, context)).rejects.toThrow(
      'bring their credentials',
    );
  });

  test('HTTPS_PROXY is heeded', async () => {
    const host = `127.0.0.1:${server.address().port}`;
    vi.stubEnv('HTTPS_PROXY', `http://${host}`);
    await expect(connectAws({ ...options, endpoint: `https://${host}` }, context)).rejects.toThrow();
    expect(calls[0]).toEqual({ action: `CONNECT ${host}` });
  });

  test('regions are listed without one being set', async () => {
    const items = ['us-west-2', 'eu-west-1'].map((name) => `<item><regionName>${name}</regionName></item>`);
    answers.DescribeRegions = () => xml(`<R><regionInfo>${items.join('')}</regionInfo></R>`);
    expect(await listAwsRegions({ credentials: KEYS }, context)).toEqual(['eu-west-1', 'us-west-2']);
  });
});

describe('a call', () => {
  test('reads every page, and keeps wildcards out of its filters', async () => {
    answers.DescribeVpcs = ({ params }) =>
      params.NextToken ? vpcs('vpc-2') : vpcs('vpc-1', '<nextToken>n</nextToken>');
    const provider = await connectAws(options, context);
    expect(await provider.hasNetwork('vpc-2', context)).toBe(true);
    expect(await provider.hasNetwork('vpc-*?', context)).toBe(false);
    expect(calls.at(-1).params['Filter.1.Value.1']).toBe('vpc-\\*\\?');
  });

  test('is retried, and waits for its turn once it has been throttled', async () => {
    const faults = [ec2Refusal('RequestLimitExceeded', 503), ec2Refusal('InternalError', 500)];
    answers.DeleteVolume = () => faults.shift() ?? xml('<R/>');
    const clock = { now: () => 0, sleep: vi.fn(async () => undefined) };
    const { aws } = await logIn(options, context);
    await aws.ec2.call('DeleteVolume', { VolumeId: 'vol-1' }, createContext({ clock }));
    expect(clock.sleep.mock.calls.map(([milliseconds]) => milliseconds)).toEqual([200, 400]);
  });

  test('renews credentials that have expired early', async () => {
    let issued = 0;
    const credentials = async () => ({ ...KEYS, accessKeyId: `key${++issued}` });
    answers.DescribeVpcs = ({ key }) => (key === 'key1' ? ec2Refusal('ExpiredToken', 400) : vpcs('vpc-1'));
    expect(await (await connectAws({ ...options, credentials }, context)).hasNetwork('vpc-1', context)).toBe(true);
    await expect(
      (await connectAws({ ...options, credentials: { ...KEYS, accessKeyId: 'key1' } }, context)).hasNetwork(
        'vpc-1',
        context,
      ),
    ).rejects.toMatchObject({ failure: 'denied', message: expect.stringContaining('expired') });
  });

  test.each(['DescribeVolumes', 'DeleteVolume'])('to %s that hangs ends when the run is cancelled', async (action) => {
    const cancel = new AbortController();
    answers[action] = () => new Promise(() => cancel.abort(new Error('cancelled')));
    const { aws } = await logIn(options, context);
    const cancellable = createContext({ signal: cancel.signal, clock: new VirtualClock() });
    await expect(aws.ec2.call(action, {}, cancellable)).rejects.toThrow('cancelled');
  });

  test('that changes something is heard out when the run is cancelled', async () => {
    const cancel = new AbortController();
    answers.DeleteVolume = () => {
      cancel.abort(new Error('cancelled'));
      return xml('<R/>');
    };
    const { aws } = await logIn(options, context);
    await expect(aws.ec2.call('DeleteVolume', {}, createContext({ signal: cancel.signal }))).resolves.toBeDefined();
  });
});

describe('access to EKS', () => {
  const cluster = (fields) => () => ({ status: 200, body: JSON.stringify({ cluster: fields }) });

  /** Signature Version 4, from its specification. */
  function signatureOf(url, clusterName) {
    const query = [...url.searchParams]
      .filter(([key]) => key !== 'X-Amz-Signature')
      .sort(([a], [b]) => (a < b ? -1 : 1));
    const scope = url.searchParams.get('X-Amz-Credential').split('/').slice(1);
    const hash = (text) => createHash('sha256').update(text).digest('hex');
    const request = [
      'GET',
      '/',
      query.map((pair) => pair.map(encodeURIComponent).join('=')).join('&'),
      `host:${url.host}\nx-k8s-aws-id:${clusterName}\n`,
      'host;x-k8s-aws-id',
      hash(''),
    ];
    const text = ['AWS4-HMAC-SHA256', url.searchParams.get('X-Amz-Date'), scope.join('/'), hash(request.join('\n'))];
    const sign = (key, data) => createHmac('sha256', key).update(data).digest();
    return [...scope, text.join('\n')].reduce(sign, `AWS4${KEYS.secretAccessKey}`).toString('hex');
  }

  test('gives a token that is signed for the cluster, and a new one later', async () => {
    answers['/clusters/prod'] = cluster({ endpoint: 'https://api.example', certificateAuthority: { data: 'Q0E=' } });
    let now = Date.UTC(2030, 0, 1);
    const credentials = { ...KEYS, sessionToken: 'a+b/c=' };
    const access = await eksAccess('prod', { ...options, credentials }, createContext({ clock: { now: () => now } }));
    expect(access).toMatchObject({ endpoint: 'https://api.example', certificateAuthority: 'Q0E=' });
    const decoded = async () =>
      new URL(Buffer.from((await access.token()).replace(/^k8s-aws-v1\./, ''), 'base64url').toString());

    const url = await decoded();
    expect(url.origin).toBe('https://sts.eu-west-1.amazonaws.com');
    expect(Object.fromEntries(url.searchParams)).toMatchObject({
      Action: 'GetCallerIdentity',
      'X-Amz-Security-Token': 'a+b/c=',
      'X-Amz-Signature': signatureOf(url, 'prod'),
    });
    now += 3_600_000;
    expect((await decoded()).searchParams.get('X-Amz-Date')).toMatch(/^20300101T0(10000|0595\d)Z$/);
  });

  test("signs with a role's new keys once the old ones run out", async () => {
    answers['/clusters/prod'] = cluster({ endpoint: 'https://api.example', certificateAuthority: { data: 'Q0E=' } });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.UTC(2030, 0, 1) });
    onTestFinished(() => vi.useRealTimers());
    answers.AssumeRole = () => {
      const keys = `<AccessKeyId>hour${new Date().getUTCHours()}</AccessKeyId><SecretAccessKey>s</SecretAccessKey>`;
      const until = new Date(Date.now() + 3_600_000).toISOString();
      return result('AssumeRole', `<Credentials>${keys}<Expiration>${until}</Expiration></Credentials>`);
    };
    const access = await eksAccess('prod', { ...options, roleArn: 'arn:aws:iam::111111111111:role/admin' }, context);
    const signed = async () => Buffer.from((await access.token()).split('.')[1], 'base64url').toString();

    expect(await signed()).toContain('Credential=hour0');
    vi.setSystemTime(Date.UTC(2030, 0, 1, 2));
    expect(await signed()).toContain('Credential=hour2');
  });

  test.each([
    ['is gone', () => ({ status: 404, body: '{"__type":"ResourceNotFoundException"}' })],
    ['has no API server', cluster({ status: 'CREATING' })],
  ])('to a cluster that %s fails as unreachable', async (_, answer) => {
    answers['/clusters/prod'] = answer;
    const error = await eksAccess('prod', options, context).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(UsageError);
    expect(error.cause).toBeInstanceOf(UnreachableError);
  });
});

describe('the check', () => {
  test('fails on the login without throwing', async () => {
    expect(await checkAws({ credentials: KEYS }, context)).toEqual([
      { name: 'AWS login', status: 'fail', detail: expect.stringContaining('no AWS region') },
    ]);
  });

  test('names each missing permission, and only warns of those that a sweep can do without', async () => {
    answers.other = () => xml('<R/>');
    answers.DescribeVolumes = answers.DescribeSubnets = () => ec2Refusal('UnauthorizedOperation', 403);
    expect(await checkAws(options, context)).toEqual(
      expect.arrayContaining([
        { name: 'AWS volume', status: 'fail', detail: expect.stringContaining('ec2:DescribeVolumes') },
        { name: 'AWS subnet', status: 'warn', detail: expect.stringContaining('ec2:DescribeSubnets') },
      ]),
    );
    expect(calls.filter(({ action, params }) => !params.DryRun && !/^(Describe|List|Get|\/)/.test(action))).toEqual([]);
  });

  test('tries the rights to delete by dry runs', async () => {
    answers.other = () => ec2Refusal('DryRunOperation', 412);
    expect((await checkAws(options, context)).at(-1)).toMatchObject({ name: 'AWS deletions', status: 'ok' });
    answers.DeleteVolume = () => ec2Refusal('UnauthorizedOperation', 403);
    const detail = expect.stringContaining('ec2:DeleteVolume');
    expect((await checkAws(options, context)).at(-1)).toMatchObject({ status: 'warn', detail });
  });
});
