import type { Item, Problem, Report } from '@unmoor/library';
import { groupItems } from './groups.js';
import { holdersHeading, suggestionsOf, treesOf, type Branch, type Suggestion } from './holders.js';
import { factsOf, leakGroupsOf, leakTotalsOf } from './leaks.js';
import * as outline from './outline.js';
import { printableCopy } from './printable.js';
import { paragraphs } from './style.js';
import { summaryOf } from './summary.js';
import { thawSuggestionsOf } from './thaw-command.js';
import { undecidedOf } from './undecided.js';

/** GitHub takes 65,536 characters in a comment. Details that would pass this are left out, and that is said. */
const MOST_CHARACTERS = 60_000;

type Block = string[];

/** A report for a pull request comment or a job summary. */
export function renderMarkdown(original: Report): string {
  const report = printableCopy(original);
  const opening = [
    [`## unmoor: ${text(outline.titleOf(report))}`],
    [text(outline.scopeOf(report))].filter(Boolean),
    [`**${text(summaryOf(report))}**`],
    outline.isScan(report) ? leakTotalsOf(report).map(text) : [],
  ];
  const details = [
    ...messages(outline.problemsHeading(report), outline.isDoctor(report) ? [] : report.problems),
    ...thawSuggestionsOf(report).flatMap(suggested),
    // Before the items, so that it is not what a long report loses.
    ...undecidedBlocks(report),
    ...bodyOf(report),
    ...section(outline.CHANGES_HEADING, changeTable(outline.changesOf(report))),
    ...section(holdersHeading(report), bullets(treesOf(report))),
    ...suggestionsOf(report).flatMap(suggested),
    ...messages('Notes', outline.notesOf(report)),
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
  if (outline.isScan(report)) {
    return leakGroupsOf(report).flatMap(({ heading, state, facts, resources, suggestion }) => [
      [`### ${text(heading)}${state ? `: ${state}` : ''}`],
      facts.map((fact) => `- ${text(fact)}`),
      table(
        ['Kind', 'ID', 'Details'],
        (state === 'alive' ? [] : resources).map((leak) => [...identify(leak), text(factsOf(leak))]),
      ),
      suggestion ? [`${text(suggestion.purpose)}: ${code(suggestion.command)}`] : [],
    ]);
  }
  return groupItems(report).flatMap(({ heading, items }) => {
    const rows = items.map((item) => [verbCell(item), ...identify(item), text(item.reason)]);
    return section(heading, table(['Action', 'Kind', 'ID', 'Reason'], rows));
  });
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
  return [text(one.kind), names.join(' ').replace(/\\*\|/g, (pipe) => `${pipe.slice(0, -1).repeat(2)}\\|`)];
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
  return branches.flatMap((branch) => [`${indent}- ${text(branch.text)}`, ...bullets(branch.branches, `${indent}  `)]);
}

function table(headings: string[], rows: string[][]): Block {
  return rows.length === 0 ? [] : [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`);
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
