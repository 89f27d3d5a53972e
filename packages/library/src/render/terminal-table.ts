import type { ClusterTable, Row } from './cluster-table.js';
import { columnWidth, prose, type Block, type Style } from './layout.js';

export const STATE_COLORS = { dead: 'red', unknown: 'yellow', alive: 'green' } as const;

const GAP = '  ';

/** The table in columns or, where the terminal is too narrow for them, as a sentence for each row. */
export function tableLines(table: ClusterTable, style: Style): Block {
  const { columns, rows, remarks } = table;
  const { colors, width = Infinity } = style;
  const titles = columns.map(({ title }) => title);
  const widths = titles.map((title, index) => columnWidth([title, ...rows.map(({ cells }) => cells[index] ?? '')]));
  const fits = widths.reduce((sum, each) => sum + each + GAP.length, -GAP.length) <= width;

  const aligned = ({ cells, state }: Row): string => {
    const padded = cells.map((cell, index) => {
      const padding = ' '.repeat(Math.max(0, (widths[index] ?? 0) - cell.length));
      const shown = state && titles[index] === 'State' ? colors[STATE_COLORS[state]](cell) : cell;
      return columns[index]?.numeric ? padding + shown : shown + padding;
    });
    return padded.join(GAP).trimEnd();
  };
  const spelledOut = ({ cells: [name, ...cells] }: Row): Block => {
    const facts = cells.map((cell, index) => cell && (columns[index + 1]?.phraseOf?.(cell) ?? cell));
    return prose(`${colors.bold(name)}: ${facts.filter(Boolean).join(', ')}`, style, '', GAP);
  };
  return [
    ...(fits ? [colors.bold(aligned({ cells: titles }))] : []),
    ...rows.flatMap((row) => [
      ...(fits ? [aligned(row)] : spelledOut(row)),
      ...(row.note ? prose(colors.dim(row.note), style, GAP) : []),
    ]),
    ...remarks.flatMap((remark) => prose(colors.dim(remark), style)),
  ];
}
