// The search. It reads the files of cards one by one, shows what it has found so far, and keeps
// only the best, so that a catalogue of any size answers at once and fits in memory.
"use strict";

const PAGE = 60;
const COUNTED_FILES = 50; // past so many, a full page need not wait for an exact total
const KEPT_FILES = 100;

const form = document.getElementById("search");
const [report, results, pager] = ["status", "results", "pager"].map((id) =>
  document.getElementById(id),
);
const kept = new Map();
let latest = 0;

const SORT_KEYS = new Map([
  ["period", (card) => card.period],
  ["population", (card) => card.population],
  ["area", (card) => card.rows * card.cols],
  ["heat", (card) => card.heat],
  ["label", (card) => card.name.toLowerCase() || `~${card.id}`],
]);

function within(key, text) {
  const [, low, dash, high] = text.match(/^(\d+)\s*(?:([-–])\s*(\d*))?$/) ?? [];
  const most = dash ? Number(high || Infinity) : Number(low);
  if (!(Number(low) <= most)) throw new Error(`give the ${key} as a number or a range, such as 2-6`);
  return (card) => card[key] >= Number(low) && card[key] <= most;
}

function fitting(text) {
  const [, rows, cols = rows] = text.match(/^(\d+)\s*(?:[x×*]\s*(\d+))?$/i) ?? [];
  if (!rows) throw new Error("give the size as rows and columns, such as 5x6");
  return (card) => card.rows <= Math.min(rows, cols) && card.cols <= Math.max(rows, cols);
}

/** For each field, the maker of its test from its text. */
const TESTS = {
  q: (text) => {
    const words = text.toLowerCase();
    return (card) => card.id.includes(words) || card.name.toLowerCase().includes(words);
  },
  period: (text) => within("period", text),
  population: (text) => within("population", text),
  size: fitting,
  symmetry: (name) => (card) => card.symmetry.startsWith(name),
  walls: (which) => (card) => !card.torus && (which === "walled") === card.walls > 0,
  kind: (kind) => (card) => (kind === "named" ? card.name : [card.kind, card.tag].includes(kind)),
};

/** How to rank the matches; null if they come in the right order. Ties keep that order. */
function ranking(query) {
  const [sort, words] = [query.get("sort") ?? "", query.get("q")?.toLowerCase()];
  const inexact = (card) => card.id !== words && card.name.toLowerCase() !== words;
  const key = SORT_KEYS.get(sort.replace("-", "")) ?? (words && inexact);
  const sign = sort.startsWith("-") ? -1 : 1;
  return key ? (a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))) : null;
}

async function cached(name) {
  const value = kept.get(name) ?? (await load(name));
  if (kept.size < KEPT_FILES) kept.set(name, value);
  return value;
}

async function search(query, page) {
  const mine = ++latest;
  const tests = [...query].filter(([name]) => name in TESTS).map(([name, text]) => TESTS[name](text));
  const [rank, index] = [ranking(query), await cached("index")];
  const files = index.cards
    .map(([world, size], number) => ({ world, size, number }))
    .filter(({ world }) => world === (query.get("world") ?? world));
  const known = tests.length ? null : files.reduce((sum, file) => sum + file.size, 0);
  const withRule = Object.keys(index.worlds).length > 1 && !query.has("world");
  let [best, matches, read, drawn] = [[], 0, 0, -Infinity];
  for (const { world, number } of files) {
    const rows = await cached(`cards-${number}`);
    if (mine !== latest) return;
    const found = rows.map((row) => cardFrom(row, world)).filter((c) => tests.every((t) => t(c)));
    [best, matches, read] = [best.concat(found), matches + found.length, read + 1];
    best = (rank ? best.sort(rank) : best).slice(0, page * PAGE);
    if (!rank && matches > page * PAGE && (known !== null || read >= COUNTED_FILES)) break;
    if (read < files.length && performance.now() > drawn + 300) {
      drawn = performance.now();
      draw(best, page, withRule);
      report.textContent = `Searching… ${Math.floor((100 * read) / files.length)}%`;
      await new Promise((resume) => setTimeout(resume));
    }
  }
  if (mine !== latest) return;
  const [total, exact] = [known ?? matches, known !== null || read === files.length];
  const pages = Math.ceil(total / PAGE) || 1;
  if (page > pages) return go(query, pages);
  draw(best, page, withRule);
  report.textContent = total
    ? `${exact ? "" : "At least "}${counted(total, "pattern")}`
    : "No pattern in this gallery matches.";
  drawPager(query, page, pages, exact);
}

function draw(best, page, withRule) {
  const cards = best.slice((page - 1) * PAGE);
  results.replaceChildren(...cards.map((card) => cardElement(card, { withRule })));
  motion.watch();
}

function drawPager(query, page, pages, exact) {
  const [previous, place, next] = pager.children;
  for (const [link, to] of [[previous, page - 1], [next, page + 1]]) {
    Object.assign(link, { href: addressFor(query, to), hidden: to < 1 || to > pages });
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      history.pushState(null, "", link.href);
      report.scrollIntoView();
      go(query, to);
    };
  }
  place.textContent = `Page ${thousands(page)}${exact ? ` of ${thousands(pages)}` : ""}`;
  pager.hidden = pages === 1;
}

function addressFor(query, page) {
  const state = new URLSearchParams([...query, ...(page > 1 ? [["page", page]] : [])]).toString();
  return state ? `?${state}` : location.pathname;
}

function go(query, page = 1) {
  history.replaceState(null, "", addressFor(query, page));
  pager.hidden = true;
  search(query, page).catch((error) => {
    results.replaceChildren();
    report.textContent = `Cannot search: ${error.message}.`;
  });
}

function asked() {
  const fields = [...new FormData(form)].map(([name, text]) => [name, text.trim()]);
  return new URLSearchParams(fields.filter(([, text]) => text));
}

function followAddress() {
  const state = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) {
    field.value = state.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  go(asked(), Math.max(parseInt(state.get("page"), 10) || 1, 1));
}

let typing;
function followForm(event) {
  if (event.type === "submit") event.preventDefault();
  clearTimeout(typing);
  typing = setTimeout(() => go(asked()), 120);
}

for (const type of ["input", "submit", "reset"]) form.addEventListener(type, followForm);
addEventListener("popstate", followAddress);
followAddress();
