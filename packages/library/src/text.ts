// Helpers that the command line shares. They are no part of the public API.
export {
  commandFor,
  count,
  flagWith,
  formatDuration,
  groupBy,
  listSome,
  messageOf,
  networkLabel,
  objectId,
  reachable,
  shellWord,
  sortBy,
  unique,
} from '@unmoor/core';
export { isSkipped } from './terraform/hook.js';
export { whyNotWritable } from './writable.js';
