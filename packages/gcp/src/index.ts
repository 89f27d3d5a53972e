export { checkGcp } from './check.js';
export { gkeAccess } from './gke-access.js';
export type { GcpOptions } from './options.js';
export { connectGcp } from './provider.js';
