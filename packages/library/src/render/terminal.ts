import { groupBy, type Item, type Problem, type Report } from '@unmoor/core';
import picocolors from 'picocolors';
import type { DoctorReport } from '../doctor-report.js';
import { clusterSectionsOf, type ClusterSection } from './cluster-sections.js';
import { clusterTableOf } from './cluster-table.js';
import { dataLossOf } from './data-loss.js';
import { groupItems } from './groups.js';
import { holdersHeading, MARK_WORDS, suggestionsOf, treesOf, type Branch, type Suggestion } from './holders.js';
import { columnWidth, paragraphs, prose, type Block, type Style } from './layout.js';
import { factsOf, shownLeaksOf, type LeakGroup } from './leaks.js';
import * as outline from './outline.js';
import type { RenderOptions } from './outline.js';
import { printableCopy } from './printable.js';
import { summaryOf, toneOf } from './summary.js';
import { STATE_COLORS, tableLines } from './terminal-table.js';
import { thawSuggestionsOf } from './thaw-command.js';
import { undecidedOf } from './undecided.js';

/** How {@link renderText} lays a report out. */
export interface TextOptions extends RenderOptions {
  /** Use a terminal's colours. Default: no. */
  readonly color?: boolean;
  /** The column at which prose wraps. Default: one sentence stays one line. */
  readonly width?: number;
  /** Adds each item's evidence and tags, and the resources of live clusters. */
  readonly verbose?: boolean;
  /** The kubeconfig's path, for the commands that are suggested: a report records no paths. */
  readonly kubeconfig?: string;
}

type Settings = TextOptions & Style;
type Named = Pick<Item, 'id' | 'kind' | 'name'>;

const VERB_COLORS = {
  delete: 'red',
  deleted: 'red',
  update: 'yellow',
  updated: 'yellow',
  keep: 'green',
  remains: 'magenta',
  undecided: 'yellow',
} as const;
const OUTCOME_COLORS = { planned: 'reset', clean: 'green', incomplete: 'yellow', refused: 'red' } as const;
const MARK_COLORS = { alive: 'red', unknown: 'yellow', stays: 'magenta' } as const;
const CHECK_COLORS = { ok: 'green', warn: 'yellow', fail: 'red' } as const;

const VERB_WIDTH = 'deleted'.length;
const UNDER_ITEM = ' '.repeat(VERB_WIDTH + 4);
/** Below this width, kinds are not lined up in a column. */
const ROOM_FOR_COLUMNS = 80;

/** A report for people. It opens with what they must decide, and ends with its outcome and what to run next. */
export function renderText(report: Report, options: TextOptions = {}): string {
  return textOf(printableCopy(report), { ...options, colors: picocolors.createColors(options.color === true) });
}

function textOf(report: Report, options: Settings): string {
  const { colors } = options;
  const header = [outline.scopeOf(report), colors.bold(outline.titleOf(report)), outline.ageOf(report, options)];
  const table = clusterTableOf(report);
  const leaks = shownLeaksOf(report);
  const summary = colors.bold(colors[OUTCOME_COLORS[toneOf(report)]](summaryOf(report)));
  return paragraphs([
    header.flatMap((line) => (line ? prose(line, options) : [])),
    dataLossBlock(report, options),
    table ? tableLines(table, options) : [],
    ...undecidedBlocks(report, options),
    ...[...leaks.undecided, ...leaks.decided].map((group) => leakBlock(group, options)),
    ...bodyOf(report, options),
    changeBlock(outline.changesOf(report), options),
    messageBlock(colors.bold('Notes'), outline.notesOf(report), options),
    ...holderBlocks(report, options),
    // The checks of doctor already are its problems.
    outline.isDoctor(report)
      ? []
      : messageBlock(colors.bold(colors.yellow(outline.problemsHeading(report))), report.problems, options),
    ...thawSuggestionsOf(report, options.kubeconfig).map((suggestion) => suggestionLines(suggestion, options)),
    prose(summary, options),
    ...suggestionsOf(report).map((suggestion) => suggestionLines(suggestion, options)),
  ]);
}

/** A command is never wrapped: people copy it. */
function suggestionLines({ purpose, command }: Suggestion, style: Style, indent = ''): Block {
  return [...prose(`${purpose}:`, style, indent), `${indent}  ${style.colors.cyan(command)}`];
}

function dataLossBlock(report: Report, options: Settings): Block {
  const { colors } = options;
  const { heading, items, remarks } = dataLossOf(report);
  const identify = identifier(items, '  ', options);
  return [
    ...(heading ? prose(colors.bold(colors.red(heading)), options) : []),
    ...remarks.flatMap((remark) => prose(colors.yellow(remark), options)),
    ...items.flatMap((item) => [...identify(item), ...prose(colors.dim(item.reason), options, '    ')]),
  ];
}

function bodyOf(report: Report, options: Settings): Block[] {
  if (outline.isScan(report)) return [];
  if (outline.isDoctor(report)) return [checkBlock(report, options)];
  return clusterSectionsOf(report).flatMap((section) => sectionBlocks(section, options));
}

function sectionBlocks({ heading, items }: ClusterSection, options: Settings): Block[] {
  const { colors, width } = options;
  const indent = heading === undefined ? '' : '  ';
  const inner = { ...options, width: width && width - indent.length };
  return groupItems(items).map((group, index) => [
    ...(heading && index === 0 ? prose(colors.bold(colors.underline(heading)), options) : []),
    ...[...prose(colors.bold(group.heading), inner), ...itemLines(group.items, inner)].map((line) => indent + line),
  ]);
}

/** The kind, the ID and the name of one of these. An ID is never cut or wrapped: people copy it. */
function identifier(among: readonly Named[], indent: string, style: Style): (one: Named, lead?: string) => string[] {
  const { colors, width = Infinity } = style;
  const column = width < ROOM_FOR_COLUMNS ? 0 : columnWidth(among.map(({ kind }) => kind));
  return (one: Named, lead = indent): string[] => {
    const label = `${one.kind.padEnd(column)}  ${outline.shortId(one)}`;
    const name = outline.extraName(one);
    if (name === undefined) return [lead + label];
    if (`${indent}${label}  ${name}`.length <= width) return [`${lead}${label}  ${colors.dim(name)}`];
    return [lead + label, ...prose(colors.dim(`named ${name}`), style, indent)];
  };
}

/** Neighbours that share a reason share its line. */
function itemLines(items: readonly Item[], options: Settings): string[] {
  const { colors, verbose } = options;
  const identify = identifier(items, UNDER_ITEM, options);
  const alike = (one: Item, other?: Item): boolean =>
    !verbose && one.reason === other?.reason && outline.verbOf(one) === outline.verbOf(other);
  return items.flatMap((item, index) => {
    const verb = outline.verbOf(item);
    // Under its own heading, an undecided item is shown with what happens to it.
    const word = verb === 'undecided' ? 'keep' : verb;
    const details = [
      ...(alike(item, items[index + 1]) ? [] : [(alike(item, items[index - 1]) ? 'each: ' : '') + item.reason]),
      ...(verbose ? outline.evidenceOf(item).map((fact) => fact.join(': ')) : []),
    ];
    return [
      ...identify(item, `  ${colors[VERB_COLORS[verb]](word.padEnd(VERB_WIDTH))}  `),
      ...details.flatMap((detail) => prose(colors.dim(detail), options, UNDER_ITEM)),
    ];
  });
}

function changeBlock(changes: readonly outline.Change[], options: Settings): Block {
  if (changes.length === 0) return [];
  const { colors } = options;
  const width = Math.max(columnWidth(changes.map(({ action }) => action)), VERB_WIDTH);
  const indent = ' '.repeat(width + 4);
  const lines = [...groupBy(changes, ({ action, detail }) => `${action} ${detail}`).values()].flatMap((alike) => {
    const identify = identifier(alike, indent, options);
    const detail = alike[0]?.detail;
    return [
      ...alike.flatMap((change) => identify(change, `  ${colors.yellow(change.action.padEnd(width))}  `)),
      ...(detail ? prose(colors.dim((alike.length > 1 ? 'each: ' : '') + detail), options, indent) : []),
    ];
  });
  return [colors.bold(outline.CHANGES_HEADING), ...lines];
}

function undecidedBlocks(report: Report, options: Settings): Block[] {
  const { colors } = options;
  const { heading, remark, groups } = undecidedOf(report);
  const opening = [colors.bold(colors.yellow(heading)), ...prose(remark, options, '  ')];
  return groups.map(({ items, suggestion }, index) => [
    ...(index === 0 ? opening : []),
    ...itemLines(items, options),
    ...(suggestion ? suggestionLines(suggestion, options, '  ') : []),
  ]);
}

function leakBlock({ heading, cluster, facts, resources, suggestion }: LeakGroup, options: Settings): Block {
  const { colors, verbose } = options;
  const state = cluster?.state;
  const identify = identifier(resources, '    ', options);
  return [
    ...prose(colors.bold(heading) + (state ? `: ${colors[STATE_COLORS[state]](state)}` : ''), options),
    ...facts.flatMap((fact) => prose(fact, options, '  ')),
    ...(state === 'alive' && !verbose ? [] : resources).flatMap((leak) => [
      ...identify(leak),
      ...(factsOf(leak) ? prose(colors.dim(factsOf(leak)), options, '      ') : []),
    ]),
    ...(suggestion ? suggestionLines(suggestion, options, '  ') : []),
  ];
}

function checkBlock({ checks }: DoctorReport, options: Settings): Block {
  const { colors } = options;
  return checks.flatMap(({ name, status, detail }) =>
    prose(
      `${colors.bold(name)}: ${detail}`,
      options,
      `  ${colors[CHECK_COLORS[status]](status.padEnd(4))}  `,
      '        ',
    ),
  );
}

function holderBlocks(report: Report, options: Settings): Block[] {
  const trees = treesOf(report);
  const heading = holdersHeading(report);
  if (heading === undefined) return trees.map((tree) => branchLines(tree, '', '', options));
  if (trees.length === 0) return [];
  return [[options.colors.bold(heading), ...trees.flatMap((tree) => branchLines(tree, '  ', '  ', options))]];
}

function branchLines({ role, mark, text, branches }: Branch, first: string, rest: string, options: Settings): Block {
  const { colors } = options;
  const paint = { asked: colors.bold, holder: String, object: colors.cyan, remedy: colors.yellow }[role];
  const lead = mark ? `${colors.bold(colors[MARK_COLORS[mark]](`[${MARK_WORDS[mark]}]`))} ` : '';
  return [
    ...prose(lead + paint(text), options, first, rest + (branches.length > 0 ? '│ ' : '  ')),
    ...branches.flatMap((branch, index) =>
      index === branches.length - 1
        ? branchLines(branch, `${rest}└─ `, `${rest}   `, options)
        : branchLines(branch, `${rest}├─ `, `${rest}│  `, options),
    ),
  ];
}

function messageBlock(heading: string, messages: readonly Problem[], options: Settings): Block {
  const lines = messages.flatMap((message) => prose(outline.sentenceOf(message), options, '  - '));
  return lines.length > 0 ? [heading, ...lines] : [];
}
