import type { Item, Problem, Report } from '@unmoor/core';
import { clusterSectionsOf } from './cluster-sections.js';
import { clusterTableOf } from './cluster-table.js';
import { dataLossOf } from './data-loss.js';
import { groupItems } from './groups.js';
import { holdersHeading, MARK_WORDS, suggestionsOf, treesOf, type Branch, type Suggestion } from './holders.js';
import { paragraphs, type Block } from './layout.js';
import { factsOf, shownLeaksOf, type LeakGroup } from './leaks.js';
import * as outline from './outline.js';
import type { RenderOptions } from './outline.js';
import { printableCopy } from './printable.js';
import { summaryOf } from './summary.js';
import { thawSuggestionsOf } from './thaw-command.js';
import { undecidedOf } from './undecided.js';

/** GitHub takes 65,536 characters in a comment. Details that would pass this are left out, and that is said. */
const MOST_CHARACTERS = 60_000;
/** The tables at the top are cut sooner, so that they leave room for the problems and for what is undecided. */
const MOST_LEADING_ROWS = 100;

/** A report for a pull request comment or a job summary. It is cut, with a remark, at 60,000 characters. */
export function renderMarkdown(report: Report, options: RenderOptions = {}): string {
  return markdownOf(printableCopy(report), options);
}

function markdownOf(report: Report, options: RenderOptions): string {
  const leaks = shownLeaksOf(report);
  const opening = [
    [`## unmoor: ${text(outline.titleOf(report))}`],
    ...[outline.scopeOf(report), outline.ageOf(report, options)].map((line) => (line ? [text(line)] : [])),
    [`**${text(summaryOf(report))}**`],
    ...dataLossBlocks(report),
    ...clusterTableBlocks(report),
  ];
  // The items come late, so that they are what a long report loses.
  const details = [
    ...messages(outline.problemsHeading(report), outline.isDoctor(report) ? [] : report.problems),
    ...thawSuggestionsOf(report).flatMap(suggested),
    ...undecidedBlocks(report),
    ...leaks.undecided.flatMap(leakBlocks),
    ...messages('Notes', outline.notesOf(report)),
    ...leaks.decided.flatMap(leakBlocks),
    ...bodyOf(report),
    ...section(outline.CHANGES_HEADING, changeTable(outline.changesOf(report))),
    ...section(holdersHeading(report), bullets(treesOf(report))),
    ...suggestionsOf(report).flatMap(suggested),
  ];
  const whole = paragraphs([...opening, ...details]);
  if (whole.length <= MOST_CHARACTERS) return whole;
  const kept = whole.slice(0, whole.lastIndexOf('\n', MOST_CHARACTERS));
  return `${kept}\n\n**The rest is too long for a comment. \`--html\` and \`--json\` have all of it.**\n`;
}

function bodyOf(report: Report): Block[] {
  if (outline.isDoctor(report)) {
    const rows = report.checks.map(({ status, name, detail }) => [status, text(name), text(detail)]);
    return [table(['Result', 'Check', 'Detail'], rows)];
  }
  if (outline.isScan(report)) return [];
  return clusterSectionsOf(report).flatMap(({ heading, items }) => {
    const level = heading === undefined ? '###' : '####';
    const blocks = groupItems(items).flatMap((group) => {
      const rows = group.items.map((item) => [verbCell(item), ...identify(item), text(item.reason)]);
      return [[`${level} ${text(group.heading)}`], table(['Action', 'Kind', 'ID', 'Reason'], rows)];
    });
    return heading === undefined || blocks.length === 0 ? blocks : [[`### ${text(heading)}`], ...blocks];
  });
}

function dataLossBlocks(report: Report): Block[] {
  const { heading, items, remarks } = dataLossOf(report);
  const rows = items.map((item) => [...identify(item), text(item.reason)]);
  return [
    heading ? [`### ${text(heading)}`] : [],
    ...remarks.map((remark) => [`**${text(remark)}**`]),
    ...leadingTable(['Kind', 'ID', 'Details'], rows),
  ];
}

function clusterTableBlocks(report: Report): Block[] {
  const overview = clusterTableOf(report);
  if (!overview) return [];
  const { columns, rows, remarks } = overview;
  const hasNotes = rows.some(({ note }) => note);
  const titles = [...columns.map(({ title }) => title), ...(hasNotes ? ['Why'] : [])];
  const cells = rows.map(({ cells: own, note = '' }) => [...own, ...(hasNotes ? [note] : [])].map(text));
  const isNumeric = columns.map(({ numeric }) => numeric === true);
  return [['### Clusters'], ...leadingTable(titles, cells, isNumeric), remarks.map(text)];
}

function leadingTable(headings: string[], rows: string[][], isNumeric?: readonly boolean[]): Block[] {
  const more = rows.length - MOST_LEADING_ROWS;
  return [
    table(headings, rows.slice(0, MOST_LEADING_ROWS), isNumeric),
    more > 0 ? [`And ${more} more. \`--html\` and \`--json\` have all of them.`] : [],
  ];
}

function leakBlocks({ heading, cluster, facts, resources, suggestion }: LeakGroup): Block[] {
  const rows = (cluster?.state === 'alive' ? [] : resources).map((leak) => [...identify(leak), text(factsOf(leak))]);
  return [
    [`### ${text(heading)}${cluster ? `: ${cluster.state}` : ''}`],
    facts.map((fact) => `- ${text(fact)}`),
    table(['Kind', 'ID', 'Details'], rows),
    suggestion ? [`${text(suggestion.purpose)}: ${code(suggestion.command)}`] : [],
  ];
}

function undecidedBlocks(report: Report): Block[] {
  const { heading, remark, groups } = undecidedOf(report);
  const blocks = groups.flatMap(({ items, suggestion }) => {
    const rows = items.map((item) => [...identify(item), text(item.reason)]);
    return [table(['Kind', 'ID', 'Reason'], rows), ...(suggestion ? suggested(suggestion) : [])];
  });
  return groups.length === 0 ? [] : [...section(heading, [text(remark)]), ...blocks];
}

function changeTable(changes: readonly outline.Change[]): Block {
  const rows = changes.map((change) => [`**${text(change.action)}**`, ...identify(change), text(change.detail ?? '')]);
  return table(['Action', 'Kind', 'ID', 'Details'], rows);
}

function suggested({ purpose, command }: Suggestion): Block[] {
  return [[`${text(purpose)}:`], [code(command)]];
}

function verbCell(item: Item): string {
  return item.action === 'keep' ? 'keep' : `**${outline.verbOf(item)}**`;
}

function identify(one: Pick<Item, 'id' | 'kind' | 'name'>): string[] {
  const names = [outline.shortId(one), outline.extraName(one)].flatMap((name) => (name ? code(name) : []));
  // A table is split into cells before its code spans are read.
  return [text(one.kind), names.join(' ').replace(/\\+\|?|\|/g, escapePipe)];
}

function escapePipe(run: string): string {
  return run.endsWith('|') ? `${run.slice(0, -1).repeat(2)}\\|` : run;
}

function section(heading: string | undefined, lines: Block): Block[] {
  return lines.length === 0 ? [] : [heading === undefined ? [] : [`### ${text(heading)}`], lines];
}

function messages(heading: string, list: readonly Problem[]): Block[] {
  return section(
    heading,
    list.map((message) => `- ${text(outline.sentenceOf(message))}`),
  );
}

function bullets(branches: readonly Branch[], indent = ''): string[] {
  return branches.flatMap(({ mark, text: words, branches: below }) => [
    `${indent}- ${mark ? `**${MARK_WORDS[mark]}:** ` : ''}${text(words)}`,
    ...bullets(below, `${indent}  `),
  ]);
}

function table(headings: string[], rows: string[][], isNumeric: readonly boolean[] = []): Block {
  const rules = headings.map((_, index) => (isNumeric[index] ? '--:' : '---'));
  return rows.length === 0 ? [] : [headings, rules, ...rows].map((row) => `| ${row.join(' | ')} |`);
}

/**
 * Prose that may hold other people's words. GitHub turns mentions, issue numbers, emoji names and bare addresses into
 * links even when they are escaped, so a word that could be one becomes code.
 */
function text(words: string): string {
  return words
    .trim()
    .split(' ')
    .map((word) =>
      /@|#\d|:\/\/|www\.|:[\w+-]+:/i.test(word) && !/[|\\]/.test(word)
        ? code(word)
        : word.replace(/[\\`*_[\]<>|~&#$!@]|:(?=\/)|(?<=www)\./gi, '\\$&'),
    )
    .join(' ')
    .replace(/^(\d*)([-+=.)])(?=\s|$|[-=])/, '$1\\$2');
}

function code(words: string): string {
  const longestRun = (words.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? fence + words + fence : `${fence} ${words} ${fence}`;
}
