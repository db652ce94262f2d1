// The search. It reads the files of cards one by one, shows what it has found so far, and keeps
// only the best, so that a catalogue of any size answers at once and fits in memory.
"use strict";

const PAGE = 60;
const COUNTED_FILES = 50; // past so many, a full page need not wait for an exact total
const KEPT_FILES = 100;

const [form, report, results] = ["search", "status", "results"].map(byId);
const [pagers, drawer] = [document.querySelectorAll(".pager"), form.querySelector("details")];
const kept = new Map();
let latest = 0;

async function cached(name) {
  const value = kept.get(name) ?? (await load(name));
  if (kept.size < KEPT_FILES) kept.set(name, value);
  return value;
}

async function search(query, page) {
  const mine = ++latest;
  const index = await cached("index");
  const [{ worlds, passes, rank, notices }, captions] = [planOf(query, index), captionsFor(query, index)];
  if (mine !== latest) return;
  drawNotices(notices, index, query);
  const files = index.cards.map(([world, size], number) => ({ world, size, number })).filter(({ world }) => worlds.includes(world));
  const known = passes ? null : files.reduce((sum, file) => sum + file.size, 0);
  let [best, matches, read, drawn] = [[], 0, 0, -Infinity];
  for (const { world, number } of files) {
    const rows = await cached(`cards-${number}`);
    if (mine !== latest) return;
    const found = rows.map((row) => cardFrom(row, world)).filter(passes ?? Boolean);
    [best, matches, read] = [best.concat(found), matches + found.length, read + 1];
    best = (rank ? best.sort(rank) : best).slice(0, page * PAGE);
    if (!rank && matches > page * PAGE && (known !== null || read >= COUNTED_FILES)) break;
    if (read < files.length && performance.now() > drawn + 300) {
      drawn = performance.now();
      draw(best, page, captions);
      report.textContent = `Searching… ${Math.floor((100 * read) / files.length)}%`;
      await new Promise((resume) => setTimeout(resume));
    }
  }
  if (mine !== latest) return;
  const [total, exact] = [known ?? matches, known !== null || read === files.length];
  const pages = Math.ceil(total / PAGE) || 1;
  if (page > pages) return go(query, pages);
  draw(best, page, captions);
  const none = notices.length && !worlds.length ? "Cannot search." : "No pattern in this gallery matches.";
  report.textContent = total ? `${exact ? "" : "At least "}${counted(total, "pattern")}` : none;
  for (const pager of pagers) drawPager(pager, query, page, pages, exact);
}

/** Worlds of which the same is said share a line, and are named unless it is said of all that were asked. */
function drawNotices(notices, index, query) {
  const asked = query.has("world") ? 1 : Object.keys(index.worlds).length;
  const lines = groupedBy(notices, ({ words }) => words).map((alike) => {
    const [{ complete, refused, words }] = alike;
    const where = alike.map(({ world }) => index.worlds[world]).join("; ");
    const label = alike.length < asked && element("small", {}, `${refused ? "Left out" : "For"}: ${where}`);
    return element("p", { className: `coverage ${complete ? "complete" : "partial"}` }, words, label);
  });
  byId("notices").replaceChildren(...lines);
}

/** What a card adds to its caption: its origin, its world if there are several, and its share if that sorts. */
function captionsFor(query, index) {
  const mixed = Object.keys(index.worlds).length > 1 && !query.has("world");
  const shareOf = query.get("sort")?.endsWith("share") ? sharesFor(query, index) : () => null;
  return (card) => {
    const { size, sample, imported, share } = shareOf(card) ?? {};
    const note = size && `${percent(share)} of ${sample ? "a sample of " : ""}${size.replace("x", "×")}${imported ? " (imported)" : ""}`;
    return { remarks: [index.origins[card.origin], mixed && index.worlds[card.world]], note };
  };
}

function draw(best, page, captions) {
  const cards = best.slice((page - 1) * PAGE);
  results.replaceChildren(...cards.map((card) => cardElement(card, captions(card))));
  motion.watch();
}

function drawPager(pager, query, page, pages, exact) {
  const [previous, place, next, jump] = pager.children;
  const turnTo = (to, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", addressFor(query, to));
    report.focus({ preventScroll: true });
    report.scrollIntoView();
    go(query, to);
  };
  for (const [link, to] of [[previous, page - 1], [next, page + 1]]) {
    Object.assign(link, { href: addressFor(query, to), hidden: to < 1 || to > pages });
    link.onclick = (event) => turnTo(to, event);
  }
  jump.onsubmit = (event) => turnTo(jump.querySelector("input").valueAsNumber, event);
  place.textContent = `Page ${thousands(page)}${exact ? ` of ${thousands(pages)}` : ""}`;
  pager.hidden = pages === 1;
}

function addressFor(query, page) {
  const state = new URLSearchParams([...query, ...(page > 1 ? [["page", page]] : [])]).toString();
  return state ? `?${state}` : location.pathname;
}

async function go(query, page = 1) {
  history.replaceState(history.state, "", addressFor(query, page));
  const set = [...query.keys()].filter((name) => drawer.contains(form.elements[name])).length;
  drawer.querySelector("span").textContent = set ? ` (${set} set)` : "";
  report.textContent = "Searching…";
  byId("failure").hidden = true;
  try {
    await search(query, page);
  } catch (error) {
    for (const list of [results, byId("notices")]) list.replaceChildren();
    for (const pager of pagers) pager.hidden = true;
    report.textContent = error instanceof LoadError ? "" : `Cannot search: ${error.message}.`;
    if (error instanceof LoadError) showFailure(error);
  }
}

function asked() {
  const fields = [...new FormData(form)].map(([name, text]) => [name, text.trim()]);
  return new URLSearchParams(fields.filter(([, text]) => text));
}

async function followAddress() {
  const state = new URLSearchParams(location.search);
  for (const field of form.querySelectorAll("[name]")) {
    field.value = state.get(field.name) ?? "";
    if (field.selectedIndex < 0) field.value = "";
  }
  const query = asked();
  const unknown = [...state].filter(([name, text]) => text.trim() && name !== "page" && !query.has(name));
  const ignored = unknown.filter(([name, text]) => name !== "world" || text !== form.dataset.world);
  const listed = ignored.map((pair) => `“${pair.join("=")}”`).join(" or ");
  Object.assign(byId("ignored"), { textContent: `This gallery has no ${listed}, so that is ignored.`, hidden: !listed });
  await go(query, Math.max(parseInt(state.get("page"), 10) || 1, 1));
  returnToPlace();
}

let typing;
function followForm(event) {
  clearTimeout(typing);
  byId("ignored").hidden = true;
  if (event.type !== "submit") return (typing = setTimeout(() => go(asked()), 120));
  event.preventDefault();
  if (matchMedia("(hover: none)").matches) document.activeElement.blur(); // puts the keyboard away
  go(asked()).then(() => results.getBoundingClientRect().top > innerHeight / 2 && report.scrollIntoView());
}

for (const type of ["input", "submit", "reset"]) form.addEventListener(type, followForm);
addEventListener("popstate", followAddress);
drawer.open = matchMedia("(min-width: 44rem)").matches;
followAddress();
