import { once } from 'node:events';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { get } from 'node:https';
import { delimiter, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { KubeConfig } from '@kubernetes/client-node';
import { beforeAll, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { describeNeeding, useSandbox } from '../../support/index.js';
import { KUBECTL } from '../../support/parts.js';
import { homeWith, makeCertificates, pem, serve } from './servers.js';

const jwt = (sub, exp) => ['e30', Buffer.from(JSON.stringify({ sub, exp })).toString('base64url'), 'c2ln'].join('.');
const [EXPIRED, FRESH] = [jwt('old', 1), jwt('new', 4_000_000_000)];

/** An API server that notes who calls and has nothing, and an OIDC issuer whose refresh tokens are good for one use. */
async function startCluster(sandbox) {
  const state = { seen: undefined, refreshToken: 'refresh-1', refreshes: 0 };
  const server = await serve(sandbox, ({ url, headers, body, certificate, proxied }) => {
    if (url.pathname.endsWith('openid-configuration')) {
      return { body: { issuer: server.url, token_endpoint: `${server.url}/token` } };
    }
    if (url.pathname === '/token') {
      const form = new URLSearchParams(body);
      if (form.get('client_secret') !== 'secret') return { status: 401, body: { error: 'invalid_client' } };
      if (form.get('refresh_token') !== state.refreshToken) return { status: 400, body: { error: 'invalid_grant' } };
      state.refreshToken = `refresh-${++state.refreshes + 1}`;
      return { body: { access_token: 'a', token_type: 'Bearer', id_token: FRESH, refresh_token: state.refreshToken } };
    }
    const as = Object.entries(headers).flatMap(([key, value]) =>
      key.startsWith('impersonate-') ? `${key}: ${value}` : [],
    );
    const token = headers.authorization?.replace('Bearer ', '');
    state.seen = { cluster: url.pathname.split('/')[1], token, certificate, proxied, as: as.sort() };
    return { status: token?.startsWith('k8s-aws-v1.') ? 401 : 403, body: { kind: 'Status', message: 'no' } };
  });
  const take = () => [state.seen, (state.seen = undefined)][0];
  return { ...server, state, take };
}

/** Gives as its token what it was told of the cluster. */
const PLUGIN = `#!${process.execPath}
const { apiVersion, spec: { cluster = {}, interactive } } = JSON.parse(process.env.KUBERNETES_EXEC_INFO ?? '{"spec":{}}');
const told = [process.env.WHO, interactive, cluster.config?.shoot, cluster['proxy-url'] && 'proxy', cluster['certificate-authority-data'] && 'ca'];
const status = process.argv[2] ? JSON.parse(process.argv[2]) : { token: told.filter((each) => each !== undefined).join('+') };
console.log(JSON.stringify({ apiVersion, kind: 'ExecCredential', status }));
`;
const EXEC = {
  apiVersion: 'client.authentication.k8s.io/v1',
  command: './plugin.cjs',
  interactiveMode: 'IfAvailable',
  env: [{ name: 'WHO', value: 'ann' }],
};

async function withClientNode(path) {
  const config = new KubeConfig();
  config.loadFromFile(path);
  config.setCurrentContext('prod');
  const options = {};
  await config.applyToHTTPSOptions(options);
  const [response] = await once(get(`${config.getCurrentCluster().server}/version`, options), 'response');
  response.destroy();
}

describeNeeding(['kube'], 'the same login as kubectl', () => {
  const sandbox = useSandbox();
  const data = (name) => btoa(pem(sandbox, name));
  beforeAll(() => makeCertificates(sandbox));

  function kubeconfig({ url }, user = { token: 'ann' }, cluster = {}) {
    return {
      apiVersion: 'v1',
      kind: 'Config',
      clusters: [
        { name: 'c', cluster: { server: `${url}/prod`, 'certificate-authority-data': data('root.crt'), ...cluster } },
      ],
      users: [{ name: 'u', user }],
      contexts: [{ name: 'prod', context: { cluster: 'c', user: 'u' } }],
    };
  }

  function home(files, env) {
    const options = homeWith(sandbox, { '.kube/plugin.cjs': PLUGIN, ...files }, env);
    chmodSync(join(options.cwd, '.kube/plugin.cjs'), 0o755);
    return options;
  }

  const kubectl = (options) => sandbox.run(KUBECTL, ['--context', 'prod', 'get', '--raw', '/prod/version'], options);
  const unmoor = (options) => sandbox.unmoor(['thaw', '--context', 'prod'], options);
  const one = (...args) => ({ '.kube/config': stringify(kubeconfig(...args)) });
  const oidc = ({ url }, more = {}) => ({
    'auth-provider': {
      name: 'oidc',
      config: {
        'idp-issuer-url': url,
        'idp-certificate-authority-data': data('root.crt'),
        'client-id': 'kubernetes',
        'client-secret': 'secret',
        'id-token': EXPIRED,
        'refresh-token': 'refresh-1',
        ...more,
      },
    },
  });

  const CASES = [
    ['a token', (api) => one(api), { token: 'ann' }],
    [
      'a client certificate and a CA in files beside the kubeconfig',
      (api) => ({
        ...one(
          api,
          { 'client-certificate': 'ann.crt', 'client-key': 'ann.key' },
          { 'certificate-authority-data': undefined, 'certificate-authority': 'root.crt' },
        ),
        ...Object.fromEntries(['ann.crt', 'ann.key', 'root.crt'].map((name) => [`.kube/${name}`, pem(sandbox, name)])),
      }),
      { certificate: 'ann' },
    ],
    [
      'only an intermediate CA',
      (api) => one(api, undefined, { 'certificate-authority-data': data('intermediate.crt') }),
      { token: 'ann' },
    ],
    [
      "only the server's own certificate, through proxy-url",
      (api) => one(api, undefined, { 'certificate-authority-data': data('server.crt'), 'proxy-url': api.proxy }),
      { token: 'ann', proxied: true },
    ],
    [
      'HTTPS_PROXY',
      () => one({ url: 'https://api.invalid' }, undefined, { 'tls-server-name': 'localhost' }),
      { token: 'ann', proxied: true },
      ({ proxy }) => ({ HTTPS_PROXY: proxy }),
    ],
    [
      'a token beside a token file',
      (api) => ({ ...one(api, { token: 'ann', tokenFile: 'token' }), '.kube/token': 'bob\n' }),
      { token: 'bob' },
    ],
    [
      'impersonation',
      (api) =>
        one(api, {
          token: 'ann',
          as: 'bob',
          'as-uid': '7',
          'as-groups': ['a', 'b'],
          'as-user-extra': { scopes: ['view'] },
        }),
      {
        token: 'ann',
        as: [
          'impersonate-extra-scopes: view',
          'impersonate-group: a, b',
          'impersonate-uid: 7',
          'impersonate-user: bob',
        ],
      },
    ],
    [
      'two kubeconfigs joined by cat',
      (api) => ({ '.kube/config': stringify(kubeconfig(api)) + stringify(kubeconfig(api, { token: 'bob' })) }),
      { token: 'bob' },
    ],
    [
      'two documents in one file',
      (api) => ({
        '.kube/config': `${stringify(kubeconfig(api))}---\n${stringify(kubeconfig(api, { token: 'bob' }))}`,
      }),
      { token: 'ann' },
    ],
    [
      'merged kubeconfigs that share names',
      (api) => ({
        first: { ...kubeconfig(api), users: [] },
        'other/second': kubeconfig(api, { tokenFile: 'token' }, { server: 'https://127.0.0.1:1' }),
        'other/token': 'bob',
      }),
      { token: 'bob' },
      () => ({ KUBECONFIG: ['missing', 'first', 'other/second'].join(delimiter) }),
    ],
    [
      'a plugin that asks about the cluster',
      (api) => {
        const extensions = [{ name: 'client.authentication.k8s.io/exec', extension: { shoot: 'garden' } }];
        return one(api, { exec: { ...EXEC, provideClusterInfo: true } }, { extensions, 'proxy-url': api.proxy });
      },
      { token: 'ann+false+garden+proxy+ca', proxied: true },
    ],
    [
      'a plugin that gives a certificate',
      (api) => {
        const status = { clientCertificateData: pem(sandbox, 'bob.crt'), clientKeyData: pem(sandbox, 'bob.key') };
        return one(api, { exec: { ...EXEC, args: [JSON.stringify(status)] } });
      },
      { certificate: 'bob' },
    ],
    [
      'a plugin beside a certificate',
      (api) => one(api, { exec: EXEC, 'client-certificate-data': data('ann.crt'), 'client-key-data': data('ann.key') }),
      { certificate: 'ann' },
    ],
    [
      'OIDC with a good ID token',
      (api) => one(api, oidc(api, { 'id-token': FRESH, 'refresh-token': 'bad' })),
      { token: FRESH },
    ],
    ['OIDC with an expired ID token', (api) => one(api, oidc(api)), { token: FRESH }],
  ];

  test.for(CASES)('%s', async ([, files, login, env]) => {
    const api = await startCluster(sandbox);
    for (const run of [kubectl, unmoor]) {
      api.state.refreshToken = 'refresh-1';
      const { all } = await run(home(files(api), env?.(api)));
      expect(api.take(), `${run.name}: ${all}`).toEqual({ cluster: 'prod', proxied: false, as: [], ...login });
    }
  });

  // When a release of client-node passes more of them, the code that stands in for it can go.
  test('client-node alone passes only these cases', async () => {
    const passed = [];
    for (const [title, files, login] of CASES.filter(([, , , env]) => !env)) {
      const api = await startCluster(sandbox);
      await withClientNode(join(home(files(api)).cwd, '.kube/config')).catch(() => undefined);
      const expected = { cluster: 'prod', token: undefined, certificate: undefined, proxied: false, as: [], ...login };
      if (isDeepStrictEqual(api.take(), expected)) passed.push(title);
    }
    expect(passed).toEqual([
      'a token',
      'a client certificate and a CA in files beside the kubeconfig',
      'OIDC with a good ID token',
    ]);
  });

  test.for([
    ['YAML', (config) => `# my clusters\n${stringify(config)}`, {}],
    ['JSON with no ID token', (config) => JSON.stringify(config, null, 2), { 'id-token': undefined }],
  ])('a rotated refresh token is saved in %s, and kubectl goes on with it', async ([, write, more]) => {
    const api = await startCluster(sandbox);
    const written = write(kubeconfig(api, oidc(api, more)));
    const options = home({ '.kube/config': written });
    const path = join(options.cwd, '.kube/config');
    chmodSync(path, 0o600);

    await unmoor(options);
    expect([api.take().token, api.state.refreshes, statSync(path).mode & 0o777]).toEqual([FRESH, 1, 0o600]);
    const saved = readFileSync(path, 'utf8');
    expect(saved.split('\n')[0]).toBe(written.split('\n')[0]);

    sandbox.write(path.slice(sandbox.dir.length), saved.replace(FRESH, EXPIRED));
    const { all } = await kubectl(options);
    expect([api.take()?.token, api.state.refreshes], all).toEqual([FRESH, 2]);
  });

  test('a refresh token that is refused is bad usage, and is not repeated', async () => {
    const api = await startCluster(sandbox);
    const { exitCode, all } = await unmoor(home(one(api, oidc(api, { 'refresh-token': 'hunter2' }))));
    expect([exitCode, all]).toEqual([2, expect.stringMatching(/gave no ID token \(invalid_grant\); log in again/)]);
    expect(all).not.toContain('hunter2');
  });

  test("a plugin's device code is shown while the plugin waits", async () => {
    const api = await startCluster(sandbox);
    const script = `echo 'Enter WXYZ-1234' >&2; until [ -e entered ]; do sleep 0.1; done; echo '{"status":{"token":"ann"}}'`;
    const options = home(one(api, { exec: { ...EXEC, command: 'sh', args: ['-c', script] } }));
    const running = unmoor(options);
    running.stderr.on('data', (text) => {
      if (String(text).includes('WXYZ-1234')) sandbox.write(join(options.cwd.slice(sandbox.dir.length), 'entered'), '');
    });
    await running;
    expect(api.take().token).toBe('ann');
  });

  test('a plugin can ask on the terminal', async () => {
    const api = await startCluster(sandbox);
    const script = `printf 'Name: ' >&2; read -r name; echo '{"status":{"token":"'$name'"}}'`;
    const options = home(
      one(api, { exec: { ...EXEC, interactiveMode: 'Always', command: 'sh', args: ['-c', script] } }),
    );
    expect((await unmoor(options)).stderr).toContain('needs a terminal');
    const onTerminal = ['--quiet', '--command', 'unmoor thaw --context prod', '/dev/null'];
    const { all } = await sandbox.run('script', onTerminal, { ...options, input: 'ann\n' });
    expect([api.take()?.token, all]).toEqual(['ann', expect.stringContaining('Name: ')]);
  });

  test('a token for EKS that is rejected calls for an access entry', async () => {
    const api = await startCluster(sandbox);
    const { exitCode, stderr } = await unmoor(home(one(api, { token: 'k8s-aws-v1.e30' })));
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('the IAM principal needs an access entry')]);
  });
});
