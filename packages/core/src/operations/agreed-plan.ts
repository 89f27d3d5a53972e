// What a plan that was shown or saved means for the run that carries it out.
import type { Item, Report } from '../model/report.js';
import type { RunState } from './run-state.js';

const keyOf = ({ id, uid }: Item): string => uid ?? id;

/** Nothing goes that the plan does not delete. */
export function boundsOf({ items, planned = [] }: Report): RunState['bounds'] {
  const approved = new Set(items.filter(({ action }) => action === 'delete').map(keyOf));
  // unmoor gives a cause for all that it keeps, so a reader has set those without one to `keep`.
  const spared = items.filter(({ action, cause = 'vetoed' }) => action === 'keep' && cause === 'vetoed');
  const withdrawn = new Set([...planned, ...spared.map(keyOf)].filter((key) => !approved.has(key)));
  return { approved, withdrawn, reviewed: new Set(items.map(keyOf)) };
}

/** The IDs that were in Terraform's state, whose file need not travel with the plan. */
export function managedIn({ items }: Report): string[] {
  // A plan of 0.1.0 has neither `managed` nor `because`, so all that it keeps for the state's sake stays.
  const isManaged = ({ managed, cause, because }: Item): boolean =>
    managed ?? (cause === 'state' && because === undefined);
  return items.filter(isManaged).map(({ id }) => id);
}

/** The plan counts as an earlier listing of its orphans. */
export function orphansIn({ items, createdAt }: Report): RunState['orphanedAt'] {
  return new Map(items.filter(({ action }) => action === 'delete').map(({ id }) => [id, Date.parse(createdAt)]));
}
