import { flagWith } from '@unmoor/core';
import { chosenService } from './clouds/managed-clusters.js';
import { loginOf } from './login.js';
import type { SweepOptions } from './options.js';

/** Stands for a state that came from no file. Copied as it is, the command fails instead of losing the veto. */
const STATE_PLACEHOLDER = 'STATE_FILE';

/** The flags for the login, the context and the state that a suggested command needs to be the same run. */
export function repeatedFlags(options: SweepOptions): string[] {
  const { context, kubeconfig, state = [], managedIds = [], outlastingIds = [] } = options;
  const states = [...managedIds, ...outlastingIds].length > 0 ? [...state, STATE_PLACEHOLDER] : state;
  const service = chosenService(options);
  const given = [
    ...Object.entries({ ...loginOf(options), context, kubeconfig }),
    ...states.map((file) => ['state', file]),
  ];
  return [
    ...(service ? [`--${service.option}`] : []),
    // An object that the caller passed has no spelling as a flag.
    ...given.flatMap(([flag = '', value]) => (typeof value === 'string' ? flagWith(flag, value) : [])),
  ];
}
