// Loading the catalogue's data, and making cards from it as `gallery/pictures.py` does.
"use strict";

const delivered = new Map();

/** Each file in `data/` is a call of this: a page opened from disk may not use `fetch`. */
function deliver(name, value) {
  delivered.set(name, value);
}

const PATIENCE = 15; // seconds
const loading = new Map();

class LoadError extends Error {}

function load(name) {
  if (!loading.has(name)) {
    const arrival = new Promise((resolve, reject) => {
      const script = element("script", { src: `data/${name}.js` });
      const fail = (why) => reject(new LoadError(`The file data/${name}.js ${why}.`));
      script.onload = () => (delivered.has(name) ? resolve(delivered.get(name)) : fail("is damaged"));
      script.onerror = () => fail("is missing, or the connection was lost");
      setTimeout(fail, 1000 * PATIENCE, `has not arrived in ${PATIENCE} seconds`);
      document.head.append(script);
    });
    loading.set(name, arrival.finally(() => [loading, delivered].forEach((map) => map.delete(name))));
  }
  return loading.get(name);
}

function showFailure(error) {
  byId("failure").querySelector("p").textContent = error.message;
  byId("failure").querySelector("button").onclick = () => location.reload();
  byId("failure").hidden = false;
}

/** A rule as addresses spell it, such as `b3s23`. */
const slugOf = (rule) => rule.toLowerCase().replace("/", "");

/** The world of an id under a rule such as `b3s23`. */
const worldOf = (rule, id) => `${rule}-${id[0] === "t" ? "torus" : id[1] === "q" ? "plane" : "bounded"}`;

/** A pattern's portrait, or null. The files of each world are in order of id, and hold only once what portraits share. */
async function lookUp(index, world, id) {
  const file = (index.portraits[world] ?? []).findLastIndex((start) => start <= id);
  const [portraits, shares, kinCards] = file < 0 ? [{}] : await load(`portraits-${world}-${file}`);
  if (!Object.hasOwn(portraits, id)) return null;
  const [own, shared] = [portraits[id], shares[portraits[id].shared]];
  return { ...shared, ...own, card: [...own.card, ...shared.values], kinCards };
}

/** A new element. Strings among its children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const thousands = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toLocaleString("en", { maximumSignificantDigits: 3 })}%`;
const plainName = (name) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
const sizeOf = (rows, cols) => `${Math.min(rows, cols)}x${Math.max(rows, cols)}`;

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(keyOf(item))) groups.set(keyOf(item), []);
    groups.get(keyOf(item)).push(item);
  }
  return [...groups.values()];
}

/** A pattern from its values in `gallery/pictures.py`. A world is such as `b3s23-torus`. */
function cardFrom([id, seed, ownPage, name, population, heat, symmetry, kind, tag, origin, room, basins = {}], world) {
  const card = { id, name, population, heat, symmetry, kind, tag, ownPage, origin, room, basins, world };
  return Object.assign(card, parseSeed(seed));
}

function addressOf({ id, ownPage, world }) {
  const key = `${world.replace(/-\w+$/, "")}/${encodeURIComponent(id)}`;
  return ownPage ? `${key}.html` : `view.html#${key}`;
}

function movingPicture(pattern) {
  const svg = picture(pattern);
  if (!pattern.still) svg.dataset.seed = pattern.seed;
  return svg;
}

function cardElement(card, { linked = true, note = card.tag, remarks = [] } = {}) {
  const what = card.still ? "still" : `p${card.period}`;
  const size = card.move ? "" : `${card.rows}×${card.cols} · `;
  const body = [
    movingPicture(card),
    element(card.name ? "b" : "code", {}, card.name || card.id),
    element("span", {}, `${what} · ${size}${counted(card.population, "cell")}`),
    ...remarks.map((remark) => remark && element("span", {}, remark)),
    note && element("em", {}, note),
    !linked && element("span", {}, "not in this gallery"),
  ];
  const [tag, properties] = linked ? ["a", { href: addressOf(card) }] : ["div", {}];
  return element("li", {}, element(tag, properties, ...body));
}
