import type { Cloud } from '@unmoor/core';
import { linesOf, type Line } from './lines.js';
import { substitutes, unfinishedDeletions } from './terraform-lines.js';

/** The words for a failure that Terraform, Pulumi, the installers of clusters and the clouds' own tools share. */
const FAILURE =
  /(?<![a-z-])(?:errors?|err(?==)|fail(?:s|ed|ure)?|cannot|unable|timed out)(?![a-z-])|DependencyViolation|InUse|ConflictException|has (?:a )?dependen/i;
/** A line that reports on one resource, or a value in a plan. It is no part of an error, whatever words it has. */
const ROUTINE =
  /: (?:Destroying\.\.\.|Still \w+ing\.\.\.|Destruction complete|Refreshing state|Read(?:ing\.\.\.| complete))|^[-+~] +\S+ += |^# |^Outputs:|DELETE_(?:IN_PROGRESS|COMPLETE|SKIPPED)/;
const BEGUN = /DELETE_IN_PROGRESS|(?<![a-z])(?:deleting|detaching)(?![a-z])/i;
const ENDED = /DELETE_(?:COMPLETE|SKIPPED)|(?<![a-z])(?<!(?:be|being|become|not) )(?:deleted|detached)(?![a-z])/i;
/** How many lines after the words of a failure can still belong to it, outside a box. */
const REACH = 6;

/**
 * The networks, their parts and the certificates that a tool failed to delete, or had not deleted when its log ends.
 * It parses no tool's sentences: it takes the IDs near a failure, from a log as it is.
 */
export function idsFromErrors(log: string, clouds: readonly Cloud[]): string[] {
  const lines = linesOf(log);
  const texts = lines.map(({ text }) => text);
  const patterns = clouds.flatMap(({ ids }) => ids?.inErrors ?? []);
  const providers = clouds.flatMap(({ terraform }) => terraform ?? []);
  const types = providers.flatMap(({ networkTypes, networkPartTypes = [] }) => [...networkTypes, ...networkPartTypes]);
  const progress = texts.filter((text) => !FAILURE.test(text));
  const subjectsOf = (words: RegExp): string[] =>
    progress.filter((text) => words.test(text)).flatMap((text) => idsIn(text, patterns).slice(0, 1));

  const ended = new Set(subjectsOf(ENDED));
  const failed = failures(lines).flatMap((block) => idsInFailure(block, patterns));
  const ids = [...failed, ...unfinishedDeletions(texts, types), ...subjectsOf(BEGUN)].filter((id) => !ended.has(id));
  const instead = substitutes(texts, new Map(providers.flatMap(({ explainedBy = {} }) => Object.entries(explainedBy))));
  return [...new Set(ids.map((id) => instead.get(id) ?? id))];
}

/** Each failure's lines: its box or, without a box, the rest of its paragraph. A warning is none. */
function failures(lines: readonly Line[]): string[][] {
  const blocks: string[][] = [];
  let open: string[] | undefined;
  let [isWarning, sinceFailure] = [false, 0];
  for (const { text, boxed } of lines) {
    const isEnd = /[╵╷]/.test(text) || (!boxed && text === '') || ROUTINE.test(text);
    const startsError = /(?:^|[\s"])Error: /.test(text);
    if (isEnd || startsError) [open, isWarning] = [undefined, false];
    isWarning ||= text.startsWith('Warning: ') && !FAILURE.test(text);
    sinceFailure = FAILURE.test(text) ? 0 : sinceFailure + 1;
    if (!boxed && sinceFailure > REACH) open = undefined;
    const mayBegin = !isWarning && (!isEnd || startsError || text.includes('DELETE_FAILED'));
    if (!open && mayBegin && FAILURE.test(text)) blocks.push((open = []));
    open?.push(text);
  }
  return blocks;
}

function idsIn(text: string, patterns: readonly RegExp[]): string[] {
  return patterns.flatMap((pattern) => Array.from(text.matchAll(pattern), ([, id = '']) => id));
}

function idsInFailure(lines: readonly string[], patterns: readonly RegExp[]): string[] {
  // Terraform folds between words, a terminal in the middle of one.
  const ids = [...new Set([lines.join(' '), lines.join('')].flatMap((text) => idsIn(text, patterns)))];
  // The first part of a folded ID can pass for a short one. In order, it comes just before the whole.
  const sorted = ids.toSorted();
  const cut = new Set(sorted.filter((id, index) => sorted[index + 1]?.startsWith(id)));
  const whole = ids.filter((id) => !cut.has(id));
  // An error that says what was being deleted only mentions the rest, such as a gateway's network.
  const subject = /Error:(?:error)?deleting[^():]*\(([\w:/-]+)\)/.exec(lines.join('').replaceAll(' ', ''))?.[1];
  return subject !== undefined && whole.includes(subject) ? [subject] : whole;
}
