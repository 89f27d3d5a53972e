export const STYLESHEET = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --ink: #1c2128; --quiet: #59636e; --line: #d3d9e0;
  --delete: #b42318; --keep: #17753a; --update: #8a5a00; --remains: #8e2fb0; --object: #1d5bbf;
  --mono: ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1216; --card: #181c22; --ink: #e6eaef; --quiet: #9aa5b1; --line: #353c45;
    --delete: #ff8a80; --keep: #62d084; --update: #e8b84a; --remains: #dc9cf5; --object: #84b5ff;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 1400px; margin: 0 auto; padding: 24px; background: var(--page); color: var(--ink);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 2px 0 8px; font-size: 26px; }
h2 { margin: 0; font-size: 16px; }
h3 { margin: 0; font-size: 16px; }
.chapter > h2 { margin-top: 24px; font-size: 20px; }
.chapter, article { scroll-margin-top: 64px; }
a { color: var(--object); }
p, ul, dl { margin: 4px 0; }
ul { padding-left: 22px; }
code, pre, dd { font: 13px/1.5 var(--mono); }
pre { margin: 6px 0; padding: 8px 12px; border-radius: 6px; background: var(--page); white-space: pre-wrap; user-select: all; }
section { margin: 12px 0; padding: 12px 16px; border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.card > header { display: flex; flex-wrap: wrap; gap: 0 16px; align-items: baseline; }
.quiet, summary, dt, output { color: var(--quiet); }
.delete, .refused, .fail, .dead, .mark.alive { --tone: var(--delete); }
.keep, .clean, .ok, .alive { --tone: var(--keep); }
.update, .undecided, .incomplete, .warn, .remedy, .unknown { --tone: var(--update); }
.remains, .stays { --tone: var(--remains); }
.object, .planned { --tone: var(--object); }
.outcome, .word, li > .object, li > .remedy { color: var(--tone); }
.outcome, .word, li > .asked { font-weight: 600; }
.outcome { font-size: 18px; }
.alert { border-left: 4px solid var(--tone); }
.mark { padding: 0 6px; border: 1px solid; border-radius: 10px; color: var(--tone); font-size: 13px; font-weight: 600; }

table { width: 100%; margin-bottom: 8px; border-collapse: collapse; }
tbody { border-top: 1px solid var(--line); }
th, td { padding: 4px 8px; text-align: left; vertical-align: top; }
thead th { color: var(--quiet); font-size: 13px; }
td[colspan] { padding-top: 0; font-size: 13px; }
.numeric { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap; }

form { position: sticky; top: 0; z-index: 1; display: flex; flex-wrap: wrap; gap: 6px 16px; align-items: center;
  padding: 10px 0; background: var(--page); }
input[type='search'] { flex: 0 1 340px; padding: 7px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--card); color: inherit; font: inherit; }
summary { cursor: pointer; font-size: 13px; }
article { padding: 4px 0; border-top: 1px solid var(--line); }
article p { margin: 0; }
article .quiet { font-size: 14px; }
.shown { display: none; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 2px 12px; font-size: 13px; }
dd { margin: 0; }
aside { position: fixed; right: 16px; bottom: 16px; z-index: 2; width: min(560px, 100vw - 32px); max-height: 60vh;
  overflow: auto; padding: 16px; border: 1px solid var(--line); border-radius: 8px; background: var(--card);
  box-shadow: 0 8px 32px #0004; }
aside button { float: right; font: inherit; cursor: pointer; }

figure { margin: 8px 0; overflow-x: auto; }
figure svg { display: block; }
figure path { fill: none; stroke: var(--quiet); stroke-width: 1.2; marker-end: url(#arrow); }
figure path.made { stroke: var(--object); marker-end: none; }
#arrow { fill: var(--quiet); }
.box rect { fill: var(--card); stroke: var(--tone, var(--quiet)); stroke-width: 1.2; }
.box text { fill: var(--ink); font: 12px var(--mono); }
.box .caption { fill: var(--quiet); font: 11px system-ui, sans-serif; }
.box tspan { fill: var(--tone); font-weight: 700; text-transform: uppercase; }
.entry:not(.keep) rect { fill: color-mix(in srgb, var(--tone) 15%, var(--card)); }
.blocked rect { stroke: var(--quiet); stroke-dasharray: 4 3; }
a.box:hover rect, .box.selected rect { stroke-width: 3; }

@media screen {
  .card { content-visibility: auto; contain-intrinsic-size: auto 320px; }
  .out, .partial .facts { display: none; }
  .partial .shown { display: inline; }
  .faded { opacity: 0.25; }
  .box.hit rect { stroke: var(--ink); stroke-width: 3; }
  article.hit code, article:target code { background: Mark; color: MarkText; }
}
/* The list below each picture says all that the picture does. */
@media screen and (max-width: 800px) {
  body { padding: 12px; }
  h1 { font-size: 21px; }
  section { padding: 10px 12px; }
  form { position: static; }
  ul { padding-left: 14px; }
  figure, .legend, thead, td:empty { display: none; }
  tr { display: flex; flex-wrap: wrap; gap: 0 14px; }
  tbody { display: block; padding: 6px 0; }
  th, td { padding: 0; }
  tbody th { width: 100%; }
  td[data-title]::before { content: attr(data-title) ' '; color: var(--quiet); font-size: 13px; font-weight: 400; }
}
@media print {
  body { padding: 0; background: none; font-size: 13px; }
  form, aside, summary, .legend { display: none; }
  figure svg { max-width: 100%; height: auto; }
  article, figure, tbody { break-inside: avoid; }
}
`;
