// What the page opens with: the data that is lost, and the table of clusters.
import type { ClusterTable, Row } from '../cluster-table.js';
import type { DataLoss } from '../data-loss.js';
import { extraName, shortId } from '../outline.js';
import { markup, type Markup } from './markup.js';

export function dataLossSection({ heading, items, remarks }: DataLoss): Markup | false {
  if (!heading && remarks.length === 0) return false;
  const lines = items.map(
    (item) => markup`<li>${item.kind} <code>${shortId(item)}</code> ${extraName(item)}
<span class="quiet">${item.reason}</span></li>`,
  );
  return markup`<section class="alert ${heading ? 'delete' : 'warn'}">${heading && markup`<h2 class="word">${heading}</h2>`}
${remarks.map((remark) => markup`<p><b>${remark}</b></p>`)}${lines.length > 0 && markup`<ul>${lines}</ul>`}</section>`;
}

/** `anchors` are the keys of the chapters that a row can link to. */
export function tableSection({ columns, rows, remarks }: ClusterTable, anchors: ReadonlySet<string>): Markup {
  const classOf = (index: number): string => (columns[index]?.numeric ? 'numeric' : '');
  const rowOf = ({ key, state, cells: [name, ...cells], note }: Row): Markup => {
    const others = cells.map((cell, index) => {
      const title = columns[index + 1]?.title;
      const look = title === 'State' ? `word ${state ?? ''}` : classOf(index + 1);
      return markup`<td class="${look}" data-title="${title}">${cell}</td>`;
    });
    const label = key !== undefined && anchors.has(key) ? markup`<a href="#${key}">${name}</a>` : name;
    const why = note && markup`<tr><td class="quiet" colspan="${columns.length}">${note}</td></tr>`;
    return markup`<tbody><tr><th scope="row">${label}</th>${others}</tr>${why}</tbody>`;
  };
  const titles = columns.map(({ title }, index) => markup`<th class="${classOf(index)}">${title}</th>`);
  return markup`<section><table><thead><tr>${titles}</tr></thead>${rows.map(rowOf)}</table>
${remarks.map((remark) => markup`<p class="quiet">${remark}</p>`)}</section>`;
}
