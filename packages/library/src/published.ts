// What `import 'unmoor'` loads: the exports of index.ts, whose types it has, with errors that name options.
// The command imports index.ts itself, so its errors name flags.
import * as library from './index.js';
import { namingOptions } from './option-names.js';

export * from './index.js';

export const apply = namingOptions(library.apply);
export const destroy = namingOptions(library.destroy);
export const doctor = namingOptions(library.doctor);
export const external = namingOptions(library.external);
export const hook = namingOptions(library.hook);
export const init = namingOptions(library.init);
export const leftovers = namingOptions(library.leftovers);
export const plan = namingOptions(library.plan);
export const prune = namingOptions(library.prune);
export const readFailedIds = namingOptions(library.readFailedIds);
export const readPlan = namingOptions(library.readPlan);
export const readQuery = namingOptions(library.readQuery);
export const scan = namingOptions(library.scan);
export const sweep = namingOptions(library.sweep);
export const teardown = namingOptions(library.teardown);
export const thaw = namingOptions(library.thaw);
export const unstick = namingOptions(library.unstick);
export const why = namingOptions(library.why);
