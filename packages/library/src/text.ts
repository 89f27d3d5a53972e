// Helpers that the command line shares. They are no part of the public API.
export {
  commandFor,
  count,
  flagWith,
  formatDuration,
  groupBy,
  listSome,
  messageOf,
  parseJson,
  networkLabel,
  objectId,
  reachable,
  shellWord,
  sortBy,
  unique,
} from '@unmoor/core';
export { checkLogin, checkName, requireApplied } from './terraform/module-checks.js';
export { isSkipped } from './terraform/hook.js';
export { whyNotWritable } from './writable.js';
