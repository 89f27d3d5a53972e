import * as dagre from '@dagrejs/dagre';
import type { Box, Figure } from './figures.js';
import { markup, type Markup } from './markup.js';

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Route {
  readonly points?: readonly Point[];
}

interface Graph {
  setGraph(settings: object): void;
  setNode(key: string, size: object): void;
  setEdge(from: string, to: string, settings: object): void;
  node(key: string): Point;
  edge(from: string, to: string): Route;
}

// The library's own declarations do not resolve under Node's rules for ES modules.
const { Graph, layout } = dagre as unknown as { Graph: new () => Graph; layout: (graph: Graph) => void };

const BOX = { width: 216, height: 56 };
const PADDING = 10;
const MARGIN = 4;
/** How many characters of the page's monospace font fit in a box. */
const LINE_LENGTH = 27;

/** Where the boxes and the lines of a figure go, in their order. */
interface Layout {
  readonly centres: readonly Point[];
  readonly curves: readonly string[];
  readonly frame: Point & { readonly width: number; readonly height: number };
}

/** The layouts so far, by shape. Most figures of a large report have one of a few shapes. */
export type Layouts = Map<string, Layout>;

/** Lays the figure out here, so that the page needs no library and shows its pictures without a script. */
export function pictureOf({ boxes, arrows }: Figure, layouts: Layouts): Markup {
  // IDs are other people's text, and the library keeps its keys in plain objects.
  const keys = new Map(boxes.map(({ id }, index) => [id, `box${index}`]));
  const edges = arrows.map(({ from, to }) => [keys.get(from) ?? '', keys.get(to) ?? ''] as const);
  const shape = `${keys.size} ${edges.join(' ')}`;
  const placed = layouts.get(shape) ?? layOut([...keys.values()], edges);
  layouts.set(shape, placed);

  const { x, y, width, height } = placed.frame;
  const lines = arrows.map(({ meaning }, index) => markup`<path class="${meaning}" d="${placed.curves[index]}"/>`);
  const shapes = boxes.map((box, index) => shapeOf(box, placed.centres[index] ?? placed.frame));
  return markup`<figure><svg width="${width}" height="${height}" viewBox="${x} ${y} ${width} ${height}">${lines}${shapes}</svg></figure>`;
}

function layOut(nodes: readonly string[], edges: readonly (readonly [string, string])[]): Layout {
  const graph = new Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 8, edgesep: 4, ranksep: 36 });
  for (const node of nodes) graph.setNode(node, { ...BOX });
  for (const [from, to] of edges) graph.setEdge(from, to, {});
  layout(graph);
  const centres = nodes.map((node) => graph.node(node));
  const bends = edges.flatMap(([from, to]) => graph.edge(from, to).points ?? []);
  const curves = edges.map(([from, to]) => curveOf(graph.node(from), graph.edge(from, to), graph.node(to)));
  return { centres, curves, frame: frameAround(centres, bends) };
}

/** The library's own frame holds only the boxes, and a line can pass above or below them all. */
function frameAround(centres: readonly Point[], bends: readonly Point[]): Layout['frame'] {
  const xs = centres.flatMap(({ x }) => [x - BOX.width / 2, x + BOX.width / 2]);
  const ys = [...centres.flatMap(({ y }) => [y - BOX.height / 2, y + BOX.height / 2]), ...bends.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs) - MARGIN, Math.min(...ys) - MARGIN];
  return { x, y, width: Math.max(...xs) + MARGIN - x, height: Math.max(...ys) + MARGIN - y };
}

/** Leaves and enters each box level, at the middle of its side, by way of the layout's bends. */
function curveOf(from: Point, { points = [] }: Route, to: Point): string {
  const side = (Math.sign(to.x - from.x) * BOX.width) / 2;
  // Every second inner point lies in a column of boxes, which the line must pass in the gap that was left for it.
  const gaps = points.slice(1, -1).filter((_, index) => index % 2 === 1);
  const stops = [...gaps, to];
  return stops.reduce(
    (path, { x, y }, index) => {
      const previous = stops[index - 1] ?? from;
      const middle = (previous.x + x) / 2;
      const across = index < gaps.length ? `H${x + side}` : '';
      return `${path}C${middle} ${previous.y} ${middle} ${y} ${x - side} ${y}${across}`;
    },
    `M${from.x + side} ${from.y}`,
  );
}

function shapeOf({ id, role, caption, label, name = '', entry }: Box, { x, y }: Point): Markup {
  const word = entry ? `${entry.word} ` : '';
  const shape = markup`<g transform="translate(${x - BOX.width / 2} ${y - BOX.height / 2})">
<title>${id}${entry && `\n${entry.reason}`}</title><rect width="${BOX.width}" height="${BOX.height}" rx="6"/>
<text x="${PADDING}" y="17" class="caption"><tspan>${word}</tspan>${fit(caption, LINE_LENGTH + 4 - word.length)}</text>
<text x="${PADDING}" y="33">${fit(label, LINE_LENGTH)}</text>
<text x="${PADDING}" y="48" class="caption">${fit(name, LINE_LENGTH + 4)}</text></g>`;
  return entry
    ? markup`<a class="box ${role} ${entry.tone}" href="#${entry.anchor}">${shape}</a>`
    : markup`<g class="box ${role}">${shape}</g>`;
}

/** Cuts the middle out: generated names differ at their ends. */
function fit(text: string, length: number): string {
  const characters = Array.from(text);
  if (characters.length <= length) return text;
  const tail = Math.floor(length / 2);
  return `${characters.slice(0, length - tail - 1).join('')}…${characters.slice(-tail).join('')}`;
}
