import type { Lab } from '../support/index.js';
import { PASSWORD, type Project } from '../support/openstack/index.js';
import * as dialects from './dialects.js';
import type { FaultProxy } from './proxy.js';

/** Puts the proxy in front of all five services. */
export async function logInToOpenStack(lab: Lab, project: Project, proxy: FaultProxy, more = {}) {
  const { keystone, neutron, octavia, cinder, swift, settings } = project;
  const [identity] = await Promise.all(
    [keystone, neutron, octavia, cinder, swift].map(({ root }) =>
      proxy.front(new URL(root).origin, dialects.openstack),
    ),
  );
  const demo = {
    auth: { ...settings.auth, user_domain_id: 'default', project_domain_id: 'default', auth_url: `${identity}/v3` },
    api_timeout: 5,
    ...more,
  };
  const clouds = lab.write('through-proxy-clouds.yaml', { clouds: { demo } });
  return { env: { OS_CLIENT_CONFIG_FILE: clouds }, secrets: [PASSWORD] };
}
