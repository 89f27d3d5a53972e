import { createHash } from 'node:crypto';
import { groupBy, unique, type Problem, type Report } from '@unmoor/core';
import { minuteOf } from '../amounts.js';
import { clusterTableOf } from '../cluster-table.js';
import { dataLossOf } from '../data-loss.js';
import { holdersHeading, MARK_WORDS, suggestionsOf, treesOf, type Branch, type Suggestion } from '../holders.js';
import * as outline from '../outline.js';
import type { RenderOptions } from '../outline.js';
import { printableCopy } from '../printable.js';
import { summaryOf, toneOf } from '../summary.js';
import { thawSuggestionsOf } from '../thaw-command.js';
import { chaptersOf, type Card, type Chapter, type Entry } from './cards.js';
import { figuresOf } from './figures.js';
import { dataLossSection, tableSection } from './lead.js';
import { Markup, markup } from './markup.js';
import { pictureOf, type Layouts } from './picture.js';
import { SCRIPT } from './script.js';
import { STYLESHEET } from './stylesheet.js';

type Draw = (entries: readonly Entry[]) => Markup[];

const digest = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

/** One page that loads nothing. Its policy lets the browser run the page's own script and style, and no other. */
export function renderHtml(report: Report, options: RenderOptions = {}): string {
  return pageOf(printableCopy(report), options);
}

function pageOf(report: Report, options: RenderOptions): string {
  const table = clusterTableOf(report);
  const chapters = chaptersOf(report);
  const entries = chapters.flatMap(({ cards }) => cards).flatMap((card) => card.entries);
  const everything = new Map(entries.map((entry) => [entry.id, entry]));
  const layouts: Layouts = new Map();
  const draw: Draw = (some) => figuresOf(some, everything).map((figure) => pictureOf(figure, layouts));
  const policy = `default-src 'none'; script-src ${digest(SCRIPT)}; style-src ${digest(STYLESHEET)}; base-uri 'none'`;
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>unmoor: ${outline.titleOf(report)}</title>
<style>${new Markup(STYLESHEET)}</style>
${headerOf(report, options)}
<main>
${dataLossSection(dataLossOf(report))}
${table && tableSection(table, new Set(chapters.map(({ key }) => key)))}
${outline.isDoctor(report) ? checksOf(report.checks) : messages(outline.problemsHeading(report), report.problems, `alert ${report.outcome}`)}
${messages('Notes', outline.notesOf(report))}
${entries.length > 0 && filterOf(entries)}
${chapters.map((chapter) => chapterOf(chapter, draw))}
${changeList(outline.changesOf(report))}
${holdersOf(report)}
</main>
<aside hidden aria-live="polite"><button>Close</button><div></div></aside>
<svg width="0" height="0" aria-hidden="true"><marker id="arrow" refX="6" refY="3" markerWidth="6" markerHeight="6" orient="auto">
<path d="M0 0L6 3L0 6z"/></marker></svg>
<script>${new Markup(SCRIPT)}</script>
</html>
`.source;
}

function headerOf(report: Report, options: RenderOptions): Markup {
  const place = [outline.scopeOf(report), outline.ageOf(report, options) ?? minuteOf(report.createdAt)].filter(Boolean);
  return markup`<header><p class="quiet">${place.join(' · ')}</p><h1>${outline.titleOf(report)}</h1>
<p class="outcome ${toneOf(report)}">${summaryOf(report)}</p>
${thawSuggestionsOf(report).map(suggested)}</header>`;
}

function suggested({ purpose, command }: Suggestion): Markup {
  return markup`<p>${purpose}:</p><pre>${command}</pre>`;
}

function changeList(changes: readonly outline.Change[]): Markup | false {
  const lines = changes.map(
    (change) => markup`<li><span class="word update">${change.action}</span> ${change.kind}
<code>${outline.shortId(change)}</code> <span class="quiet">${change.detail}</span></li>`,
  );
  return lines.length > 0 && markup`<section><h2>${outline.CHANGES_HEADING}</h2><ul>${lines}</ul></section>`;
}

function messages(heading: string, list: readonly Problem[], tone = ''): Markup | false {
  const lines = list.map((message) => markup`<li>${outline.sentenceOf(message)}</li>`);
  return list.length > 0 && markup`<section class="${tone}"><h2>${heading}</h2><ul>${lines}</ul></section>`;
}

function checksOf(checks: readonly Record<'name' | 'status' | 'detail', string>[]): Markup {
  const lines = checks.map(
    ({ name, status, detail }) => markup`<p><span class="word ${status}">${status}</span> ${name}: ${detail}</p>`,
  );
  return markup`<section>${lines}</section>`;
}

function holdersOf(report: Report): Markup | false {
  const trees = treesOf(report);
  const heading = holdersHeading(report);
  const commands = suggestionsOf(report).map(suggested);
  return (
    trees.length > 0 && markup`<section>${heading && markup`<h2>${heading}</h2>`}${listOf(trees)}${commands}</section>`
  );
}

function listOf(trees: readonly Branch[]): Markup | false {
  const lines = trees.map(({ role, mark, text, branches }) => {
    const lead = mark && markup`<span class="mark ${mark}">${MARK_WORDS[mark]}</span> `;
    return markup`<li>${lead}<span class="${role}">${text}</span>${listOf(branches)}</li>`;
  });
  return trees.length > 0 && markup`<ul>${lines}</ul>`;
}

function filterOf(entries: readonly Entry[]): Markup {
  const choices = [...groupBy(entries, ({ tone }) => tone)].map(([tone, members]) => {
    const words = unique(members.map(({ word }) => word)).join(', ');
    return markup`<label class="word ${tone}"><input type="radio" name="tone" value="${tone}"> ${words} (<span>${members.length}</span>)</label>`;
  });
  // After Back, a browser would fill the form in again and tell no script.
  return markup`<form hidden autocomplete="off">
<input type="search" name="words" aria-label="Filter" placeholder="Filter by ID, kind, object, reason or tag">
<label><input type="radio" name="tone" value="" checked> all (<span>${entries.length}</span>)</label>${choices}
<output name="shown">${entries.length} of ${entries.length}</output></form>
<p class="quiet legend">A blue line leads from an object to what it made, an arrow to what that blocks. A dashed box
belongs elsewhere. Click a box for its evidence.</p>`;
}

function chapterOf({ key, heading, cards }: Chapter, draw: Draw): Markup {
  return markup`<div class="chapter" id="${key}">${heading && markup`<h2>${heading}</h2>`}
${cards.map((card) => cardOf(card, draw))}</div>`;
}

function cardOf({ heading, facts, suggestion, entries }: Card, draw: Draw): Markup {
  return markup`<section class="card">
<header><h3>${heading}</h3><span class="quiet facts">${facts.join(' · ')}</span><span class="quiet shown"></span></header>
${suggestion && suggested(suggestion)}${draw(entries)}${entries.map(articleOf)}</section>
`;
}

function articleOf(entry: Entry): Markup {
  const { anchor, tone, word, kind, id, reason } = entry;
  const facts = outline.evidenceOf(entry).map(([term, detail]) => markup`<dt>${term} </dt><dd>${detail} </dd>`);
  const evidence = facts.length > 0 && markup`<details><summary>Evidence</summary><dl>${facts}</dl></details>`;
  return markup`<article id="${anchor}" class="${tone}"><p><span class="word">${word}</span> ${kind} <code>${id}</code>
<span class="name">${outline.extraName(entry)}</span></p><p class="quiet">${reason}</p>${evidence}</article>`;
}
