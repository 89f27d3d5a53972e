import type { Lab } from '../support/index.js';
import * as dialects from './dialects.js';
import type { FaultProxy } from './proxy.js';

const REFRESH_TOKEN = 'lab';

/** Puts the proxy in front of Compute Engine, GKE and Filestore. */
export async function logInToGoogle(lab: Lab, proxy: FaultProxy) {
  const origin = await proxy.front(lab.env.LAB_GCP_URL, dialects.gcp);
  const services = { COMPUTE: 'compute', CONTAINER: 'container', FILESTORE: 'file' };
  const endpoints = Object.entries(services).map(([name, path]) => [
    `GOOGLE_${name}_CUSTOM_ENDPOINT`,
    `${origin}/${path}/v1/`,
  ]);
  // A token that is given cannot be renewed.
  const user = { type: 'authorized_user', client_id: 'lab', client_secret: 'secret', refresh_token: REFRESH_TOKEN };
  return {
    env: { ...Object.fromEntries(endpoints), GOOGLE_OAUTH_ACCESS_TOKEN: '', GOOGLE_CREDENTIALS: JSON.stringify(user) },
    secrets: [lab.env.GOOGLE_OAUTH_ACCESS_TOKEN],
  };
}
