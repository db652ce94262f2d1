// Loading the catalogue's data, and making cards from it as `pieces.html` does.
"use strict";

const delivered = new Map();

/** Each file in `data/` is a call of this: a page opened from disk may not use `fetch`. */
function deliver(name, value) {
  delivered.set(name, value);
}

const loading = new Map();

function load(name) {
  if (!loading.has(name)) {
    const arrival = new Promise((resolve, reject) => {
      const script = element("script", { src: `data/${name}.js` });
      script.onload = () => resolve(delivered.get(name));
      script.onerror = () => reject(new Error(`cannot load data/${name}.js`));
      document.head.append(script);
    });
    loading.set(name, arrival.finally(() => [loading, delivered].forEach((map) => map.delete(name))));
  }
  return loading.get(name);
}

/** A new element. Strings among its children become text, never markup. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const thousands = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;

/** A pattern from its values in `gallery/portraits.py`. A world is such as `b3s23-torus`. */
function cardFrom([id, name, seed, population, heat, symmetry, kind, tag, ownPage], world) {
  const card = { id, name, population, heat, symmetry, kind, tag, ownPage, world };
  return Object.assign(card, parseSeed(seed));
}

function addressOf({ id, ownPage, world }) {
  const key = `${world.replace(/-\w+$/, "")}/${encodeURIComponent(id)}`;
  return ownPage ? `${key}.html` : `view.html#${key}`;
}

function movingPicture(pattern) {
  const svg = picture(pattern);
  if (pattern.period > 1) svg.dataset.seed = pattern.seed;
  return svg;
}

function cardElement(card, { linked = true, note = card.tag, withRule = false } = {}) {
  const what = card.period === 1 ? "still" : `p${card.period}`;
  const body = [
    movingPicture(card),
    element(card.name ? "b" : "code", {}, card.name || card.id),
    element("span", {}, `${what} · ${card.rows}×${card.cols} · ${counted(card.population, "cell")}`),
    withRule && element("span", {}, card.rule + (card.torus ? " torus" : "")),
    note && element("em", {}, note),
  ];
  const [tag, properties] = linked ? ["a", { href: addressOf(card) }] : ["div", {}];
  return element("li", {}, element(tag, properties, ...body));
}
