// The shared page of any pattern: view.html#b3s23/xs4_33. It fills what `pattern.html` fills.
"use strict";

const LONGEST_MEASURED = 200000; // phases; more would stall the page

/** The portrait at an address, and its world. The files of each world are in order of id. */
async function lookUp(index, hash) {
  const [rule, id = ""] = hash.slice(1).toLowerCase().split("/");
  const world = `${rule}-${id.startsWith("t") ? "torus" : "bounded"}`;
  const file = (index.portraits[world] ?? []).findLastIndex((start) => start <= id);
  const portraits = file < 0 ? {} : await load(`portraits-${world}-${file}`);
  return [Object.hasOwn(portraits, id) ? portraits[id] : null, world];
}

/** The same as `measured_facts` in `patterns/wording.py`. */
function measuredFacts(pattern) {
  const { period } = pattern;
  if (period === 1 || period > LONGEST_MEASURED) return {};
  const phases = [...phasesOf(pattern)];
  const divisors = phases.map((_, time) => time).filter((time) => period % time === 0);
  let [rotor, stator, strict, changes] = [0, 0, 0, 0];
  phases[0].forEach((alive, cell) => {
    const same = (shift) => (board, time) => board[cell] === phases[(time + shift) % period][cell];
    const own = divisors.find((shift) => phases.every(same(shift))) ?? period;
    if (own === 1) stator += alive;
    else rotor++;
    if (own === period) strict++;
    changes += period - phases.filter(same(1)).length;
  });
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
  const phases = [...phasesOf(pattern, charted)];
  phases.slice(0, pictured).forEach((board, time) => {
    const button = element("button", {}, picture(pattern, board), element("span", {}, `${time}`));
    byId("strip").append(element("li", {}, button));
  });
  const populations = phases.map((board) => board.reduce((sum, cell) => sum + cell));
  for (const cells of populations) {
    const style = `--share:${cells / Math.max(...populations)}`;
    byId("chart").append(element("li", { style, title: cells }, element("span", {}, `${cells}`)));
  }
  if (pattern.period > pictured) {
    const all = thousands(pattern.period);
    byId("strip-note").append(`The first ${pictured} of ${all}; the player runs them all.`);
  }
  if (pattern.period > charted) byId("chart-note").append(`The first ${charted} phases.`);
}

function fill(portrait, world, worldName) {
  const pattern = cardFrom(portrait.card, world);
  const { id, name, period } = pattern;
  const lists = world.replace(/-(\w+)$/, "/$1");
  document.title = (name || id) + document.title.slice("Viewer".length);
  const texts = {
    name: name || id,
    id: name && id,
    summary: portrait.summary,
    habitat: portrait.habitat,
    rle: portrait.rle,
    world: worldName,
    period: period === 1 ? "Still lifes" : `Period ${period}`,
  };
  for (const [place, text] of Object.entries(texts)) byId(place).textContent = text;
  byId("name").classList.toggle("id", !name);
  byId("world").href = `${lists}.html`;
  byId("period").href = `${lists}-period-${period}.html`;
  byId("download").href = `data:text/plain,${encodeURIComponent(`${portrait.rle}\n`)}`;
  byId("download").download = `${id}.rle`;
  if (portrait.catagolue) Object.assign(byId("catagolue"), { href: portrait.catagolue, hidden: false });

  const facts = { ...portrait.facts, ...measuredFacts(pattern) };
  for (const row of document.querySelectorAll("[data-fact]")) {
    if (row.dataset.fact in facts) row.querySelector("dd").append(facts[row.dataset.fact]);
    else row.remove();
  }
  for (const [rows, cols, cycles] of portrait.grids) {
    const href = `${lists}-grid-${rows}x${cols}.html`;
    const number = element("small", {}, counted(cycles, "cycle"));
    byId("grids").append(element("a", { href }, `${rows}×${cols} `, number));
  }
  for (const [part, number, linked] of portrait.parts) {
    const card = cardElement(cardFrom(part, world), { linked, note: `× ${number}` });
    byId("parts").querySelector("ul").append(card);
  }
  byId("parts").hidden = !portrait.parts.length;
  byId("cycle").hidden = period === 1;
  const svg = byId("stage").appendChild(movingPicture(pattern));
  if (period > 1) {
    fillCycle(pattern);
    startPlayer(svg);
  }
  byId("portrait").hidden = false;
  motion.watch();
}

async function openViewer() {
  try {
    const index = await load("index");
    const [portrait, world] = await lookUp(index, location.hash);
    if (portrait) fill(portrait, world, index.worlds[world]);
    else byId("missing").hidden = false;
  } catch (error) {
    byId("missing").querySelector("p").textContent = `The viewer failed: ${error.message}.`;
    byId("missing").hidden = false;
  }
}

// The address names the pattern, so the skip link must leave it alone.
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  byId("main").focus();
};
addEventListener("hashchange", () => {
  scrollTo(0, 0);
  location.reload();
});
openViewer();
