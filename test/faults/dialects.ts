import type { Answer, Dialect } from './proxy.js';

const json = (status: number, body: object, headers = {}): Answer => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(body),
});

const routeOf = ({ method, url }) => `${method} ${url.split('?')[0].replaceAll(/[\da-f-]{32,36}/g, 'ID')}`;

const AWS_ERRORS = {
  throttled: { ec2: [503, 'RequestLimitExceeded'], xml: [400, 'Throttling'], json: [429, 'ThrottlingException'] },
  broken: { ec2: [500, 'InternalError'], xml: [500, 'InternalFailure'], json: [500, 'InternalServerError'] },
  expired: { ec2: [400, 'RequestExpired'], xml: [403, 'ExpiredToken'], json: [403, 'ExpiredTokenException'] },
  denied: { ec2: [403, 'UnauthorizedOperation'], xml: [403, 'AccessDenied'], json: [403, 'AccessDeniedException'] },
};

export const aws: Dialect = {
  read(request, body) {
    const [, credential, service] = /Credential=([^/]+)\/\d+\/[^/]+\/([^/]+)/.exec(request.headers.authorization);
    const form = new URLSearchParams(body);
    const action = form.get('Action') ?? request.headers['x-amz-target']?.split('.').at(-1);
    const name = action ? `${service} ${form.get('Version')} ${action}` : `${service} ${routeOf(request)}`;
    const isRead = form.has('DryRun') || /^(Describe|List|Get|GET)/.test(action ?? request.method);
    return { name, credential, mutates: !isRead };
  },
  refuse({ name }, why) {
    const protocol = name.startsWith('ec2 ') ? 'ec2' : /^(eks|elasticfilesystem|logs) /.test(name) ? 'json' : 'xml';
    const [status, code] = AWS_ERRORS[why][protocol];
    if (protocol === 'json') return json(status, { message: why }, { 'x-amzn-errortype': code });
    const error = `<Error><Code>${code}</Code><Message>${why}</Message></Error>`;
    const body =
      protocol === 'ec2' ? `<Response><Errors>${error}</Errors></Response>` : `<ErrorResponse>${error}</ErrorResponse>`;
    return { status, headers: { 'content-type': 'text/xml' }, body };
  },
};

const STATUS = { throttled: 429, broken: 500, expired: 401, denied: 403 };

export const openstack: Dialect = {
  read: (request) => ({
    name: routeOf(request),
    credential: request.headers['x-auth-token'],
    mutates: !/^(GET|HEAD)$/.test(request.method) && !request.url.endsWith('/auth/tokens'),
  }),
  // Some gateways quote the request in their error, which must not bring the token to the screen.
  refuse: ({ credential }, why) => json(STATUS[why], { error: { message: `${why}, with the token ${credential}` } }),
};

export const kubernetes: Dialect = {
  read: (request) => ({
    name: routeOf(request),
    credential: request.headers.authorization?.replace('Bearer ', ''),
    // An access review is a question, though it is a POST.
    mutates: request.method !== 'GET' && !/dryRun=All|selfsubjectaccessreviews/.test(request.url),
  }),
  refuse: (_, why) => json(STATUS[why], { kind: 'Status', apiVersion: 'v1', code: STATUS[why], message: why }),
};

const GOOGLE_ERRORS = {
  throttled: [403, 'rateLimitExceeded'],
  broken: [500, 'backendError'],
  expired: [401, 'authError'],
  denied: [403, 'forbidden'],
};

export const gcp: Dialect = {
  read: ({ method, url, headers }) => ({
    name: `${method} ${url.split('?')[0].replace(/(\/(?:global|(?:regions|zones)\/[^/]+)\/\w+)\/[^/]+/, '$1/NAME')}`,
    credential: headers.authorization?.replace('Bearer ', ''),
    mutates: url.includes('requestId='),
  }),
  refuse({ credential }, why) {
    const [code, reason] = GOOGLE_ERRORS[why];
    return json(code, { error: { code, message: `${why}, with the token ${credential}`, errors: [{ reason }] } });
  },
};
