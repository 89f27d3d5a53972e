import { GcpError } from '../api/errors.js';
import type { Project } from '../api/project.js';

/** A project has nothing of a service that is switched off in it. One that is off in the caller's project hides all. */
export function unlessDisabled<Result>(call: Promise<Result>, { id, number }: Project): Promise<Result | undefined> {
  return call.catch((error: unknown) => {
    const named = error instanceof GcpError && error.isDisabled && /in project (\S+) before/.exec(error.message)?.[1];
    if (named === id || named === number) return undefined;
    throw error;
  });
}
