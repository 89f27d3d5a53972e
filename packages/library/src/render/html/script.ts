/**
 * The filter and the evidence panel. It reads the page's own text, and never builds markup from a string. The filter
 * only sets classes, which the stylesheet ignores on paper.
 */
export const SCRIPT = `
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const textOf = (element) => (element?.textContent ?? '').toLowerCase();
const panel = document.querySelector('aside');
const filter = document.querySelector('form');
const articleOf = (box) => document.getElementById(box.getAttribute('href').slice(1));
let selected;
let cards;

function select(box) {
  selected?.classList.remove('selected');
  selected = box;
  panel.hidden = !box;
  if (!box) return;
  box.classList.add('selected');
  panel.querySelector('div').replaceChildren(...articleOf(box).cloneNode(true).childNodes);
  for (const evidence of all('details', panel)) evidence.open = true;
}

function readCard(card) {
  const headings = textOf(card.parentNode.querySelector(':scope > h2')) + ' ' + textOf(card.querySelector('h3'));
  const entries = all('article', card).map((article) => ({
    article,
    names: all('code, .name', article).map(textOf),
    text: headings + ' ' + all('p, dl', article).map(textOf).join(' '),
  }));
  return { card, entries };
}

function applyFilter() {
  cards ??= all('.card').map(readCard);
  const entries = cards.flatMap((card) => card.entries);
  const query = filter.elements.words.value.trim().toLowerCase();
  const words = query.split(/\\s+/);
  const tone = filter.elements.tone.value;
  // A whole ID or name finds that resource alone, without those whose evidence mentions it.
  const named = entries.filter(({ names }) => query !== '' && names.includes(query));
  const found = named.length > 0 ? named : entries.filter(({ text }) => words.every((word) => text.includes(word)));
  const ofTone = (wanted) => found.filter(({ article }) => wanted === '' || article.classList.contains(wanted));
  const shown = new Set(ofTone(tone).map(({ article }) => article));

  for (const { article, names } of entries) {
    article.classList.toggle('out', !shown.has(article));
    article.classList.toggle('hit', shown.has(article) && query !== '' && names.some((name) => name.includes(query)));
  }
  for (const card of cards) showCard(card, shown, query !== '' || tone !== '');
  for (const chapter of all('.chapter')) chapter.classList.toggle('out', !chapter.querySelector('.card:not(.out)'));
  for (const choice of all('[type=radio]')) choice.nextElementSibling.textContent = ofTone(choice.value).length;
  filter.elements.shown.value = shown.size + ' of ' + entries.length;
  if (selected && !shown.has(articleOf(selected))) select(null);
}

function showCard({ card, entries }, shown, isFiltered) {
  const amount = entries.filter(({ article }) => shown.has(article)).length;
  card.classList.toggle('out', isFiltered && amount === 0);
  card.classList.toggle('partial', amount < entries.length);
  card.querySelector('.shown').textContent = amount + ' of ' + entries.length + ' shown';
  for (const box of all('a.box', card)) {
    box.classList.toggle('faded', !shown.has(articleOf(box)));
    box.classList.toggle('hit', articleOf(box).classList.contains('hit'));
  }
  for (const figure of all('figure', card)) figure.classList.toggle('out', !figure.querySelector('.entry:not(.faded)'));
}

document.addEventListener('click', (event) => {
  const box = event.target.closest('a.box');
  if (box) event.preventDefault();
  if (box || event.target.closest('aside button')) select(box);
});
document.addEventListener('keydown', (event) => event.key === 'Escape' && select(null));
addEventListener('beforeprint', () => {
  const closed = all('details:not([open])');
  for (const evidence of closed) evidence.open = true;
  addEventListener('afterprint', () => closed.forEach((evidence) => (evidence.open = false)), { once: true });
});
if (filter) {
  filter.hidden = false;
  filter.addEventListener('input', applyFilter);
  filter.addEventListener('submit', (event) => event.preventDefault());
}
`;
