// What the search's fields ask of a card, and the orders that it can give.
"use strict";

function within(key, text) {
  const [matched, low, dash, high] = text.replace(/^(<=|≤)/, "-").match(/^(\d*)\s*(?:([-–])\s*(\d*))?$/) ?? [];
  const most = dash ? Number(high || Infinity) : Number(low);
  if (!matched || !(low || high) || Number(low) > most) {
    throw new Error(`give the ${key} as a number or a range, such as 2-6, 2- or -6`);
  }
  return (card) => card[key] >= Number(low) && card[key] <= most;
}

/** The short side and the long one. */
function sidesIn(text) {
  const [, rows, cols = rows] = text.match(/^(\d+)\s*(?:[x×*]\s*(\d+))?$/i) ?? [];
  if (!rows) throw new Error("give the size as rows and columns, such as 5x6");
  return [Math.min(rows, cols), Math.max(rows, cols)];
}

function fitting(text) {
  const [short, long] = sidesIn(text);
  return ({ rows, cols }) => Math.min(rows, cols) <= short && Math.max(rows, cols) <= long;
}

/** As `offsets` in `life/walls.py`: in some corner, every spill must fall outside the grid. */
function occurring(text) {
  const [short, long] = sidesIn(text);
  const hidden = (spare, first, last) => (spare < 0 ? [] : spare ? [first, last] : [first | last]);
  const stands = (card, rows, cols) =>
    hidden(rows - card.rows, 0o007, 0o700).some((down) =>
      hidden(cols - card.cols, 0o111, 0o444).some((across) => !(card.walls & ~(down | across))),
    );
  return (card) =>
    card.torus
      ? card.rows === short && card.cols === long
      : !card.move && (stands(card, short, long) || stands(card, long, short));
}

/** The function that gives a card's name and its aliases, without case, spaces or punctuation. */
function spellingsFrom(index) {
  const known = new Map(Object.values(index.names).map((all) => [all[0], all.map(plainName)]));
  return ({ name }) => known.get(name) ?? (name ? [plainName(name)] : []);
}

/** For each field, the maker of its test from its text. */
const TESTS = {
  q: (text, index) => {
    const [lower, plain, spellings] = [text.toLowerCase(), plainName(text), spellingsFrom(index)];
    return (card) => card.id.includes(lower) || (plain && spellings(card).some((name) => name.includes(plain)));
  },
  period: (text) => within("period", text),
  population: (text) => within("population", text),
  size: fitting,
  grid: occurring,
  symmetry: (name) => (card) => card.symmetry.startsWith(name),
  walls: (which) => (card) => !card.torus && (which === "walled") === card.walls > 0,
  kind: (kind) => (card) =>
    kind === "named" ? card.name : [card.kind, card.move ? "travels" : card.tag].includes(kind),
};

/** The function that gives a card's share: of the grid asked for, or else of the largest known. */
function sharesFor(query, index) {
  const asked = query.has("grid") && sidesIn(query.get("grid")).join("x");
  return ({ world, basins }) => {
    const size = asked || Object.keys(index.fates[world]).at(-1);
    const fates = index.fates[world][size];
    return basins[size] ? { size, sample: fates.sample, share: basins[size] / fates.boards } : null;
  };
}

/** How to rank the matches; null if they come in the right order. Ties keep that order. */
function ranking(query, index) {
  const [sort, words] = [query.get("sort") ?? "", query.get("q")?.toLowerCase()];
  const [sign, spellings, shareOf] = [sort.startsWith("-") ? -1 : 1, spellingsFrom(index), sharesFor(query, index)];
  const keys = {
    period: (card) => card.period,
    population: (card) => card.population,
    area: (card) => card.rows * card.cols,
    heat: (card) => card.heat,
    label: (card) => card.name.toLowerCase() || `~${card.id}`,
    share: (card) => shareOf(card)?.share ?? sign * Infinity,
    "": words && ((card) => card.id !== words && !spellings(card).includes(plainName(words))),
  };
  const key = keys[sort.replace("-", "")];
  return key ? (a, b) => sign * ((key(a) > key(b)) - (key(a) < key(b))) : null;
}
