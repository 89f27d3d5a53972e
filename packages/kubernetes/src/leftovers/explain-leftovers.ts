// Turns verdicts into what a report says: its items, and why it may not be read as clean.
import { count, firstOf, groupBy, listSome, shellWord, unique, type Item } from '@unmoor/core';
import { API_SERVICE, NAMESPACE, WEBHOOK_CONFIGURATIONS } from '../api/kinds.js';
import { idOf, isDeleting, keyOfKind, type Manifest } from '../api/manifest.js';
import { itemFor, type Findings } from '../plan/step.js';
import type { Assessment } from './assess.js';
import { evidenceOf, missingBackends, type Candidate } from './attribute.js';
import { controllerFinalizers, holdsData } from './cascade.js';
import { asCrd, VITAL_KINDS } from './census.js';
import { selectorOf, type Leftover, type Verdict } from './decide.js';
import { commandFor, isAdopted, selectsNothing, type Selection } from './leftovers-options.js';
import { releaseOf } from './origin.js';
import { holdsStorage } from './proof.js';
import { byApp, isDangling } from './select.js';

/** An assessment, and the flags that reach its cluster. */
export interface Situation extends Assessment {
  readonly flags: readonly string[];
}

/** A denied listing of any other kind is a note, since a role for `leftovers` need not grant it. */
const REQUIRED = new Set([...VITAL_KINDS, ...WEBHOOK_CONFIGURATIONS, API_SERVICE].map(keyOfKind));

function ownerOf({ manifest, origins, mention }: Candidate, { apps }: Selection): Item['owners'] {
  const group = asCrd(manifest)?.spec.group;
  const owner =
    origins.find(({ name }) => apps.includes(name)) ??
    origins[0] ??
    (group === undefined ? mention : { kind: 'API group', name: group });
  const { kind, name } = owner ?? { kind: 'App', name: 'unknown' };
  return [{ kind, namespace: '', name }];
}

export function itemsOf(situation: Situation): { leftover: Leftover; item: Item; problem?: string }[] {
  const { verdicts, selection, flags } = situation;
  const undecided = [...verdicts].flatMap(([leftover, { cause }]) => (cause === 'unproven' ? leftover : []));
  const alike = groupBy(undecided, (leftover) =>
    JSON.stringify([ownerOf(leftover, selection), leftover.manifest.kind]),
  );
  const commands = new Map(
    [...alike.values()].flatMap((same) => {
      const command = commandFor(
        selection,
        flags,
        same.flatMap(({ manifest }) => ['--adopt', idOf(manifest)]),
      );
      return same.map((leftover) => [leftover, { undecided: true, command }] as const);
    }),
  );
  return [...verdicts].map(([leftover, verdict]) => {
    const { cause, reason } = verdict;
    const along = holdsStorage(leftover.manifest) ? [] : leftover.cascade.along;
    const item = itemFor(leftover.manifest, cause ? 'keep' : 'delete', reason, {
      cause,
      owners: ownerOf(leftover, selection),
      data: holdsData(leftover.manifest, leftover.cascade),
      evidence: [...evidenceOf(leftover), ...along.map((object) => ({ type: 'cascade', detail: idOf(object) }))],
      ...commands.get(leftover),
    });
    return {
      leftover,
      item,
      problem: cause && !selectsNothing(selection) ? problemOf(leftover, verdict, situation) : undefined,
    };
  });
}

/** Why this object, by staying, keeps the run from being clean. */
function problemOf(leftover: Leftover, verdict: Verdict, situation: Situation): string | undefined {
  const [{ manifest, cascade }, { cause, reason }, { census }] = [leftover, verdict, situation];
  const hang = hangOf(leftover, verdict, situation);
  if (hang !== undefined) return hang;
  const [missing] = asCrd(manifest) ? [] : missingBackends(manifest, census);
  if (missing && cause !== 'marked') return `${idOf(manifest)} stays, though its ${missing.id} is gone: ${reason}`;
  if (cause === 'unproven' && blocksHelm(leftover, situation.selection))
    return `${idOf(manifest)} is undecided, and Helm will not install over it from another namespace`;
  // A listing that failed is a problem already.
  const unexplained = cause === 'unreadable' && census.conclusive && cascade.failure === undefined;
  return unexplained ? `${idOf(manifest)} stays: ${reason}` : undefined;
}

/** What holds a CRD in Terminating, and the cure. */
function hangOf(leftover: Leftover, { cause, reason }: Verdict, situation: Situation): string | undefined {
  const [{ manifest, cascade }, { selection, flags }] = [leftover, situation];
  if (!asCrd(manifest) || !isDeleting(manifest)) return undefined;
  const hold = firstOf([manifest, ...cascade.instances], (object) => {
    const [finalizer] = controllerFinalizers(object);
    return finalizer && `${object === manifest ? 'it' : idOf(object)} waits for the finalizer ${finalizer}`;
  });
  const why = hold ?? (cascade.hidden && 'its instances cannot be listed');
  if (why === undefined) return undefined;
  const curable = (cause === 'data' || cause === 'not-selected') && !cascade.guarded;
  const more = cause === 'not-selected' ? selectorOf(leftover) : [];
  const cure = curable
    ? `To cure it: ${commandFor({ ...selection, data: 'force' }, flags, more)}`
    : `It stays: ${reason}`;
  return `${idOf(manifest)} hangs in Terminating: ${why}. ${cure}`;
}

/** Helm refuses an object that is recorded as the same release's in another namespace. */
function blocksHelm({ manifest }: Candidate, { apps }: Selection): boolean {
  const release = releaseOf(manifest);
  return release !== undefined && apps.includes(release.name) && release.namespace !== manifest.metadata.namespace;
}

/** The namespaces in Terminating: those that a selected app lived in, and the rest. */
export function terminatingNamespaces({ census, verdicts, going, selection }: Assessment): {
  own: Manifest[];
  rest: Manifest[];
} {
  const selected = [...verdicts.keys()].filter((leftover) => byApp(leftover, selection));
  const homes = new Set([...selection.apps, ...selected.map(({ manifest }) => releaseOf(manifest)?.namespace)]);
  const all = census.all(NAMESPACE).filter((namespace) => isDeleting(namespace) && !going.has(namespace));
  const own = all.filter(({ metadata }) => homes.has(metadata.name));
  return { own, rest: all.filter((namespace) => !own.includes(namespace)) };
}

export function pointToUnstick(namespaces: readonly Manifest[], flags: readonly string[]): string[] {
  const names = namespaces.map(({ metadata }) => metadata.name);
  if (names.length === 0) return [];
  const command = ['unmoor', 'unstick', ...names, ...flags].map(shellWord).join(' ');
  return [`Terminating has not ended for namespace ${listSome(names)}; \`${command}\` says why`];
}

/** What a report says beside its items. */
export function remarksOn(situation: Situation): Required<Omit<Findings, 'steps'>> {
  const { census, verdicts, others, selection, flags } = situation;
  const failures = groupBy(census.gaps.failures, (failure) => failure.denied && !REQUIRED.has(keyOfKind(failure)));
  const denied = (failures.get(true) ?? []).map(({ kind }) => kind);
  const kept = [...verdicts].filter(([, { cause }]) => cause !== undefined);
  const blocking = kept.filter(
    ([leftover, { cause }]) =>
      cause !== 'unproven' && selection.apps.includes(releaseOf(leftover.manifest)?.name ?? ''),
  );
  const remnants = others.flatMap(({ manifest, remnant }) => (remnant ? idOf(manifest) : []));
  const dangling = others.filter(({ manifest }) => isDangling(manifest, census)).map(({ manifest }) => idOf(manifest));
  return {
    problems: unique([
      ...(failures.get(false) ?? []).map(({ message }) => message),
      ...[...verdicts.keys()].flatMap(({ cascade }) => cascade.failure ?? []),
    ]).sort(),
    notes: [
      ...(selectsNothing(selection)
        ? kept.flatMap(([leftover, verdict]) => hangOf(leftover, verdict, situation) ?? [])
        : []),
      ...unmatched(situation),
      ...pointToOthers(others),
    ],
    caveats: [
      blocking.length > 0 &&
        `Helm may refuse to install it into another namespace while it keeps ${listSome(
          blocking.map(([{ manifest }]) => idOf(manifest)),
          2,
        )}`,
      dangling.length > 0 && `the Service of ${listSome(dangling, 2)} is gone too, which may block an install`,
      remnants.length > 0 && `Helm will not install over ${listSome(remnants, 2)}, which some uninstall has left`,
      denied.length > 0 && `these credentials may not list ${listSome(denied.sort())}`,
      ...pointToUnstick(terminatingNamespaces(situation).rest, flags),
    ].filter((caveat) => caveat !== false),
  };
}

function unmatched({ verdicts, selection }: Assessment): string[] {
  const leftovers = [...verdicts.keys()];
  const apps = new Set(
    leftovers.flatMap(({ origins, mention }) => [...origins, mention].map((origin) => origin?.name)),
  );
  const groups = new Set(leftovers.map(({ manifest }) => asCrd(manifest)?.spec.group));
  const ids = new Set(leftovers.flatMap(({ manifest }) => (isAdopted(manifest, selection) ? idOf(manifest) : [])));
  return [
    ...selection.apps.filter((app) => !apps.has(app)).map((app) => `nothing is left of an app called ${app}`),
    ...selection.groups
      .filter((group) => !groups.has(group))
      .map((group) => `there is no CRD in the API group ${group}`),
    ...selection.adopt.filter((id) => !ids.has(id)).map((id) => `--adopt ${id} names nothing that is listed here`),
  ];
}

function pointToOthers(others: readonly Candidate[]): string[] {
  const names = others.flatMap(
    ({ manifest, origins: [origin], remnant }) =>
      origin?.name ?? asCrd(manifest)?.spec.group ?? (remnant ? idOf(manifest) : []),
  );
  if (others.length === 0) return [];
  return [
    `${count(others.length, 'other object')} may be left over, from ${listSome(unique(names), 8)}; run without --app and --group to list them`,
  ];
}
