import type { Report } from '@unmoor/library';
import { flagsFor, type AnyOptions } from '@unmoor/library/option-table';
import { isSkipped } from '@unmoor/library/text';
import { toOptions } from '../session/options.js';
import type { Session } from '../session/session.js';
import { flagsOf, type Query } from './query.js';

/** The options that the module's stored flags stand for. */
export function storedOptions({ stages, ...flags }: Query, source: string): AnyOptions {
  const stored = flagsOf(flags, flagsFor('hook'), source);
  return { ...toOptions(stored), ...(stages && { stages: [stages].flat() }), ...(stored.check && { dryRun: true }) };
}

export async function runStage(stage: 'drain' | 'sweep', session: Session): Promise<number> {
  return session.finish(await reportOf(stage, session));
}

async function reportOf(stage: 'drain' | 'sweep', { library, flags, options }: Session): Promise<Report> {
  const { UNMOOR_FLAGS: passed } = process.env;
  const fromModule = passed !== undefined;
  const query = fromModule ? await library.readQuery(passed, 'UNMOOR_FLAGS') : {};
  const cluster = options.cluster ?? query.cluster?.toString();
  // A skip must also get past a stored setting that this hook cannot read, since only an apply changes those.
  if (await isSkipped(stage, cluster)) return library.hook(stage, { cluster, dryRun: true });
  const stored = storedOptions(query, 'UNMOOR_FLAGS');
  // A flag replaces the module's setting, except that nothing is taken off a list of what to spare.
  const spared = (['keep', 'state', 'otherStates', 'skip'] as const).map(
    (list) => [list, [...(stored[list] ?? []), ...(options[list] ?? [])]] as const,
  );
  // The guard stands in for --yes.
  const control = { fromModule, consent: undefined, dryRun: flags.check ?? stored.dryRun };
  return library.hook(stage, { ...stored, ...options, ...Object.fromEntries(spared), ...control });
}
