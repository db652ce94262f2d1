// The shared page of any pattern: view.html#b3s23/xs4_33. It fills what `pattern.html` fills.
"use strict";

const LONGEST_MEASURED = 200000; // phases; more would stall the page

/** The same as `measured_facts` in `patterns/wording.py`. */
function measuredFacts(pattern) {
  const { period } = pattern;
  if (period === 1 || pattern.move || period > LONGEST_MEASURED) return {};
  const histories = new Map(); // of each cell that is ever alive
  phasesOf(pattern).forEach((cells, time) => {
    for (const cell of cells) {
      if (!histories.has(cell)) histories.set(cell, new Uint8Array(period));
      histories.get(cell)[time] = 1;
    }
  });
  const divisors = upTo(period).filter((time) => period % time === 0);
  let [rotor, stator, strict, changes] = [0, 0, 0, 0];
  for (const states of histories.values()) {
    const recurs = (shift) => (state, time) => state === states[(time + shift) % period];
    const own = divisors.find((shift) => states.every(recurs(shift))) ?? period;
    if (own === 1) stator++;
    else rotor++;
    if (own === period) strict++;
    changes += period - states.filter(recurs(1)).length;
  }
  const active = rotor + stator;
  const decimal = (number) => `${Math.round(number * 1000) / 1000}`;
  return {
    rotor: `${rotor}`,
    stator: `${stator}`,
    "strict volatility": decimal(strict / active),
    temperature: decimal(changes / period / active),
  };
}

function fillCycle(pattern) {
  const [pictured, charted] = ["strip", "chart"].map((id) => Number(byId(id).dataset.most));
  const phases = phasesOf(pattern, charted);
  phases.slice(0, pictured).forEach((cells, time) => {
    const button = element("button", {}, picture(pattern, cells), element("span", {}, `${time}`));
    byId("strip").append(element("li", {}, button));
  });
  const populations = phases.map((cells) => cells.length);
  for (const cells of populations) {
    const style = `--share:${cells / Math.max(...populations)}`;
    byId("chart").append(element("li", { style, title: cells }, element("span", {}, `${cells}`)));
  }
  if (pattern.period > pictured) {
    const shown = `${pictured} of ${thousands(pattern.period)} phases are pictured`;
    const more = pattern.period > charted ? `, and ${charted} charted` : "";
    byId("cycle-note").append(`The first ${shown}${more}; the player runs them all.`);
  }
}

function fill(portrait, world, worldName) {
  const pattern = cardFrom(portrait.card, world);
  const { id, name, period, still, move } = pattern;
  const lists = world.replace(/-(\w+)$/, "/$1");
  const short = portrait.short ?? id;
  document.title = (name || short) + portrait.setting + document.title.slice("Viewer".length);
  const texts = {
    name: name || short,
    id: name || short !== id ? id : "",
    summary: portrait.summary,
    habitat: portrait.habitat,
    rle: portrait.rle,
    world: worldName,
    period: still ? "Still lifes" : `Period ${period}`,
  };
  for (const [place, text] of Object.entries(texts)) byId(place).textContent = text;
  byId("name").classList.toggle("id", !name);
  byId("world").href = `${lists}.html`;
  byId("period").href = `${lists}-period-${period}.html`;
  byId("playground").href = portrait.playground;
  byId("download").href = `data:text/plain,${encodeURIComponent(`${portrait.rle}\n`)}`;
  byId("download").download = `${short.replace("…", "-")}.rle`;
  if (portrait.catagolue) Object.assign(byId("catagolue"), { href: portrait.catagolue, hidden: false });

  const facts = { ...portrait.facts, ...portrait.range, ...measuredFacts(pattern) };
  for (const row of document.querySelectorAll("[data-fact]")) {
    const [fact, link] = [facts[row.dataset.fact], row.querySelector("a")];
    if (fact === undefined) row.remove();
    else (link ?? row.querySelector("dd")).append(fact);
    if (link) link.href = portrait.playground.replace(pattern.rule, fact);
  }
  for (const [href, size, note] of [...portrait.grids, ...portrait.boxes]) {
    byId("grids").append(element("a", { href }, `${size} `, element("small", {}, note)));
  }
  for (const [kind, kin] of Object.entries(portrait.kin)) {
    for (const [id, note, linked] of kin) {
      const card = cardFrom(portrait.kinCards[id], worldOf(lists.split("/")[0], id));
      byId(kind).querySelector("ul").append(cardElement(card, { linked, note }));
    }
    byId(kind).hidden = !kin.length;
  }
  for (const [title, note, seed, href] of portrait.past) {
    const words = element("div", {}, element("b", {}, title), element("span", {}, note));
    byId("past").querySelector("ul").append(element("li", {}, element("a", { href }, picture(parseSeed(seed)), words)));
    byId("past").hidden = false;
  }
  byId("on-grids").hidden = Boolean(move);
  byId("in-boxes").hidden = !move;
  byId("cycle").hidden = still;
  byId("portrait").hidden = false;
  const svg = byId("stage").appendChild(movingPicture(pattern));
  if (!still) {
    fillCycle(pattern);
    startPlayer(svg);
  }
  motion.watch();
}

async function openViewer() {
  const [rule, id = ""] = location.hash.slice(1).toLowerCase().split("/");
  const [index, world] = [await load("index"), worldOf(rule, id)];
  const portrait = await lookUp(index, world, id);
  if (portrait) fill(portrait, world, index.worlds[world]);
  else byId("missing").hidden = false;
}

addEventListener("hashchange", () => location.reload());
byId("loading").hidden = false;
openViewer()
  .catch(showFailure)
  .finally(() => {
    byId("loading").hidden = true;
    returnToPlace();
  });
