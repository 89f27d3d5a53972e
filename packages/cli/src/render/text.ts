import type { DoctorReport, Item, Problem, Report, ScanReport } from '@unmoor/library';
import { groupBy } from '@unmoor/library/text';
import { groupItems } from './groups.js';
import { holdersHeading, suggestionsOf, treesOf, type Branch, type Suggestion } from './holders.js';
import { factsOf, leakGroupsOf, leakTotalsOf } from './leaks.js';
import * as outline from './outline.js';
import { printableCopy } from './printable.js';
import { paragraphs, prose, type Style } from './style.js';
import { summaryOf, toneOf } from './summary.js';
import { thawSuggestionsOf } from './thaw-command.js';
import { undecidedOf } from './undecided.js';

export interface TextOptions extends Style {
  /** Adds each item's evidence, and the resources of live clusters. */
  readonly verbose?: boolean;
  /** For the commands that are suggested: a report records no paths. */
  readonly kubeconfig?: string;
}

type Block = string[];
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
const STATE_COLORS = { dead: 'red', unknown: 'yellow', alive: 'green' } as const;
const CHECK_COLORS = { ok: 'green', warn: 'yellow', fail: 'red' } as const;

const VERB_WIDTH = 'deleted'.length;
const UNDER_ITEM = ' '.repeat(VERB_WIDTH + 4);
/** Below this width, kinds are not lined up in a column. */
const ROOM_FOR_COLUMNS = 80;

/** A report for people. It opens with its scope and ends with its outcome and what to run next. */
export function renderText(original: Report, options: TextOptions): string {
  const report = printableCopy(original);
  const { colors } = options;
  const scope = outline.scopeOf(report);
  const summary = colors.bold(colors[OUTCOME_COLORS[toneOf(report)]](summaryOf(report)));
  return paragraphs([
    [...(scope ? prose(scope, options) : []), ...prose(colors.bold(outline.titleOf(report)), options)],
    ...bodyOf(report, options),
    changeBlock(outline.changesOf(report), options),
    ...undecidedBlocks(report, options),
    messageBlock(colors.bold('Notes'), outline.notesOf(report), options),
    ...holderBlocks(report, options),
    // The checks of doctor already are its problems.
    outline.isDoctor(report)
      ? []
      : messageBlock(colors.bold(colors.yellow(outline.problemsHeading(report))), report.problems, options),
    ...thawSuggestionsOf(report, options.kubeconfig).map((suggestion) => suggestionLines(suggestion, options)),
    [summary, ...(outline.isScan(report) ? leakTotalsOf(report) : [])].flatMap((line) => prose(line, options)),
    ...suggestionsOf(report).map((suggestion) => suggestionLines(suggestion, options)),
  ]);
}

/** A command is never wrapped: people copy it. */
function suggestionLines({ purpose, command }: Suggestion, style: Style, indent = ''): Block {
  return [...prose(`${purpose}:`, style, indent), `${indent}  ${style.colors.cyan(command)}`];
}

function bodyOf(report: Report, options: TextOptions): Block[] {
  if (outline.isScan(report)) return scanBlocks(report, options);
  if (outline.isDoctor(report)) return [checkBlock(report, options)];
  return groupItems(report).map(({ heading, items }) => [
    ...prose(options.colors.bold(heading), options),
    ...itemLines(items, options),
  ]);
}

/** The kind, the ID and the name of one of these. An ID is never cut or wrapped: people copy it. */
function identifier(among: readonly Named[], indent: string, style: Style): (one: Named, lead?: string) => string[] {
  const { colors, width = Infinity } = style;
  const column = width < ROOM_FOR_COLUMNS ? 0 : among.reduce((widest, { kind }) => Math.max(widest, kind.length), 0);
  return (one: Named, lead = indent): string[] => {
    const label = `${one.kind.padEnd(column)}  ${outline.shortId(one)}`;
    const name = outline.extraName(one);
    if (name === undefined) return [lead + label];
    if (`${indent}${label}  ${name}`.length <= width) return [`${lead}${label}  ${colors.dim(name)}`];
    return [lead + label, ...prose(colors.dim(`named ${name}`), style, indent)];
  };
}

/** Neighbours that share a reason share its line. */
function itemLines(items: readonly Item[], options: TextOptions): string[] {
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

function changeBlock(changes: readonly outline.Change[], options: TextOptions): Block {
  if (changes.length === 0) return [];
  const { colors } = options;
  const width = changes.reduce((widest, { action }) => Math.max(widest, action.length), VERB_WIDTH);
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

function undecidedBlocks(report: Report, options: TextOptions): Block[] {
  const { colors } = options;
  const { heading, remark, groups } = undecidedOf(report);
  const opening = [colors.bold(colors.yellow(heading)), ...prose(remark, options, '  ')];
  return groups.map(({ items, suggestion }, index) => [
    ...(index === 0 ? opening : []),
    ...itemLines(items, options),
    ...(suggestion ? suggestionLines(suggestion, options, '  ') : []),
  ]);
}

function scanBlocks(report: ScanReport, options: TextOptions): Block[] {
  const { colors, verbose } = options;
  return leakGroupsOf(report).map(({ heading, state, facts, resources, suggestion }) => {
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
  });
}

function checkBlock({ checks }: DoctorReport, options: TextOptions): Block {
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

function holderBlocks(report: Report, options: TextOptions): Block[] {
  const trees = treesOf(report);
  const heading = holdersHeading(report);
  if (heading === undefined) return trees.map((tree) => branchLines(tree, '', '', options));
  if (trees.length === 0) return [];
  return [[options.colors.bold(heading), ...trees.flatMap((tree) => branchLines(tree, '  ', '  ', options))]];
}

function branchLines({ role, text, branches }: Branch, first: string, rest: string, options: TextOptions): string[] {
  const paint = { asked: 'bold', removable: undefined, other: undefined, object: 'cyan', remedy: 'yellow' } as const;
  const color = paint[role];
  return [
    ...prose(color ? options.colors[color](text) : text, options, first, rest + (branches.length > 0 ? '│ ' : '  ')),
    ...branches.flatMap((branch, index) =>
      index === branches.length - 1
        ? branchLines(branch, `${rest}└─ `, `${rest}   `, options)
        : branchLines(branch, `${rest}├─ `, `${rest}│  `, options),
    ),
  ];
}

function messageBlock(heading: string, messages: readonly Problem[], options: TextOptions): Block {
  const lines = messages.flatMap((message) => prose(outline.sentenceOf(message), options, '  - '));
  return lines.length > 0 ? [heading, ...lines] : [];
}
