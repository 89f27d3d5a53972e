import { randomUUID } from 'node:crypto';
import type { Lab } from '../lab.js';

export const PASSWORD = 'lab-password';

const ROOTS = {
  keystone: ['identity', ''],
  neutron: ['network', '/v2.0'],
  octavia: ['load-balancer', '/v2/lbaas'],
  cinder: ['volumev3', ''],
  swift: ['object-store', ''],
};

export const authUrl = (lab: Lab) => `http://127.0.0.1:${lab.env.LAB_OPENSTACK_PORT}/v3`;

/** One service, by plain HTTP: what the tests see does not depend on the client that they test. */
function serviceAt(root: string, token: string, headers = {}) {
  const send = (method: string, path: string, body?: unknown, more = {}) =>
    fetch(`${root}${path}`, {
      method,
      headers: { 'x-auth-token': token, 'content-type': 'application/json', ...headers, ...more },
      body: body === undefined || typeof body === 'string' ? body : JSON.stringify(body),
    });
  const call = (method: string) => async (path: string, body?: unknown, more?: object) => {
    const response = await send(method, path, body, more);
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${text}`);
    return /^[[{]/.test(text) ? JSON.parse(text) : undefined;
  };
  const create = async (key: string, fields: object, path = `/${key.replace('_group', '-group')}s`) =>
    (await call('POST')(path, { [key]: fields }))[key];
  return { root, send, create, get: call('GET'), put: call('PUT'), post: call('POST'), delete: call('DELETE') };
}

/** Logs in as the user who has the name of a project: demo, other or admin. */
export async function openProject(lab: Lab, name = 'demo') {
  const domain = { id: 'default' };
  const identity = { methods: ['password'], password: { user: { name, domain, password: PASSWORD } } };
  const auth = { identity, scope: { project: { name, domain } } };
  const response = await serviceAt(authUrl(lab), '').send('POST', '/auth/tokens', { auth });
  const { token } = await response.json();
  const [keystone, neutron, octavia, cinder, swift] = Object.values(ROOTS).map(([type, path]) => {
    const { url } = token.catalog.find((entry) => entry.type === type).endpoints[0];
    const version = type === 'volumev3' ? { 'openstack-api-version': 'volume 3.54' } : {};
    return serviceAt(`${url}${path}`, response.headers.get('x-subject-token'), version);
  });
  const login = { auth_url: authUrl(lab), username: name, password: PASSWORD, project_name: name };
  const clouds = lab.write(`clouds-${name}.json`, { clouds: { [name]: { auth: login } } });
  return {
    ...{ id: token.project.id, user: token.user.id, keystone, neutron, octavia, cinder, swift },
    token: response.headers.get('x-subject-token'),
    /** What an entry of clouds.yaml would hold. */
    settings: { auth: login },
    /** Points the command at this project. */
    env: { OS_CLIENT_CONFIG_FILE: clouds, OS_CLOUD: name },
  };
}

export type Project = Awaited<ReturnType<typeof openProject>>;

const MEMBER_ROLES = ['reader', 'member', 'load-balancer_member'];

export async function addUser(lab: Lab, project: string, name: string, roleNames = MEMBER_ROLES) {
  const { keystone } = await openProject(lab, 'admin');
  const user = await keystone.create('user', { name, domain_id: 'default', password: PASSWORD });
  const roles = (await keystone.get('/roles')).roles.filter((role) => roleNames.includes(role.name));
  for (const role of roles) await keystone.put(`/projects/${project}/users/${user.id}/roles/${role.id}`);
}

/** An empty project with a user of its own, so that tests can share one lab. */
export async function createProject(lab: Lab, roleNames = MEMBER_ROLES) {
  const { keystone } = await openProject(lab, 'admin');
  const name = `p-${randomUUID().slice(0, 8)}`;
  const project = await keystone.create('project', { name, domain_id: 'default' });
  await addUser(lab, project.id, name, roleNames);
  return openProject(lab, name);
}

/** How long a balancer stays pending, and a volume takes to go. */
export const setDelay = (lab: Lab, seconds: number) => lab.write('openstack/delay', String(seconds));
