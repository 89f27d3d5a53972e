// Which kinds of resource a run covers: `--skip`, `--include`, and the optional kinds that it may not list.
import type { KubeObject } from '../model/object.js';
import { liesInNetworks, type Kind } from '../model/provider.js';
import type { Problem } from '../model/report.js';
import type { Request } from '../model/request.js';
import { flagWith, listAll, plural } from '../words.js';
import type { Snapshot } from './case.js';

/** No verdict on another resource rests on it. */
function canBeSkipped(kind: Kind, kinds: readonly Kind[]): boolean {
  const isNeeded = [kind.showsLife, kind.controlPlane, kind.background, liesInNetworks(kind)].some(Boolean);
  return !isNeeded && !kinds.some((other) => other !== kind && other.blockedBy?.includes(kind.name));
}

interface Asked {
  readonly skip?: readonly string[] | undefined;
  readonly include?: readonly string[] | undefined;
  readonly named?: Readonly<Record<string, readonly string[]>> | undefined;
}

export function faultInKinds(
  { skip = [], include = [], named = {} }: Asked,
  kinds: readonly Kind[],
): string | undefined {
  const namesOf = (some: readonly Kind[]): string[] => some.map(({ name }) => name);
  const choice = (names: readonly string[]): string =>
    names.length > 0 ? `it takes ${listAll(names, 'or')}` : 'leave it out';
  const skippable = namesOf(kinds.filter((kind) => canBeSkipped(kind, kinds)));
  const needed = skip.find((name) => !skippable.includes(name));
  if (needed !== undefined) {
    const why = namesOf(kinds).includes(needed) ? 'a safety check needs that kind' : 'there is no such kind';
    return `${flagWith('skip', needed)}: ${why}; ${choice(skippable)}`;
  }
  const optIn = namesOf(kinds.filter((kind) => kind.optIn));
  const other = include.find((name) => !optIn.includes(name));
  if (other !== undefined) return `${flagWith('include', other)}: that is no kind to include; ${choice(optIn)}`;
  const isAskedFor = ({ name, selector = '' }: Kind): boolean => include.includes(name) || !!named[selector]?.length;
  const both = kinds.find((kind) => skip.includes(kind.name) && isAskedFor(kind));
  return both && `${flagWith('skip', both.name)} contradicts a flag that asks for that kind; leave one out`;
}

/** The kinds that each of a run's listings has. */
export function kindsToList({ network, skip = [], include = [] }: Request, kinds: readonly Kind[]): Kind[] {
  return kinds.filter(
    ({ name, background, alwaysListed, optIn }) =>
      !skip.includes(name) &&
      (!background || alwaysListed === true || network !== undefined) &&
      (!optIn || include.includes(name)),
  );
}

/** A kind that the run leaves out, and that this object's controller would delete all the same. */
export function leftOutBehind(
  { kind, storage }: KubeObject,
  { knowledge, request, forbidden }: Snapshot,
): Kind | undefined {
  const isLeftOut = ({ name }: Kind): boolean => forbidden.has(name) || request.skip?.includes(name) === true;
  const fitsDriver = ({ drivers }: Kind): boolean => drivers?.includes(storage?.driver ?? '') ?? true;
  return knowledge.kinds.find((it) => isLeftOut(it) && it.madeFor?.includes(kind) && fitsDriver(it));
}

/** What keeps a run from calling itself clean without more words. `unread` has the reason for each kind. */
export function caveatsOn(request: Request, unread: ReadonlyMap<string, string>, kinds: readonly Kind[]): Problem[] {
  const among = (names: readonly string[]): Kind[] => kinds.filter(({ name }) => names.includes(name));
  const inWords = (some: readonly Kind[]): string =>
    listAll(
      some.map(({ label }) => plural(label)),
      'and',
    );
  const [skipped, missed] = [among(request.skip ?? []), among([...unread.keys()])];
  const reasons = [...new Set(unread.values())].join('; ');
  const flags = missed.map(({ name }) => flagWith('skip', name)).join(' ');
  return [
    skipped.length > 0 && { code: 'caveat', message: `${inWords(skipped)} were skipped` },
    missed.length > 0 && { code: 'caveat', message: `${inWords(missed)} were not read` },
    missed.length > 0 && {
      code: 'unread',
      message: `any ${inWords(missed)} of the cluster stay, since ${reasons}; ${flags} silences this`,
    },
  ].filter((note) => note !== false);
}
