// What the search's fields ask of a card, and the orders that it can give. Faults are thrown.
"use strict";

const CATAGOLUE = /^<?(?:https?:\/\/)?(?:[\w-]+\.)*(?:catagolue|hatsya)[\w.]*\/object([/?][^#>]*)/;

/** The ends of each range in a list such as `2, 4-6`. */
function rangesIn(key, text) {
  return text.split(",").map((term) => {
    const [matched, low, dash, high] = term.trim().replace(/^(<=|≤)/, "-").match(/^(\d*)\s*(?:([-–])\s*(\d*))?$/) ?? [];
    const ends = [Number(low || 1), dash ? Number(high || Infinity) : Number(low)];
    if (!matched || !(low || high) || ends[0] > ends[1] || /,\d{3}\b/.test(text)) {
      throw new Error(`give the ${key} as a number or a range, such as 2-6, 2- or -6, or as several, such as 2, 3`);
    }
    return ends;
  });
}

/** A size, lying down. */
function sizeIn(text) {
  const [, rows, cols = rows] = text.match(/^0*([1-9]\d*)\s*(?:[x×*]\s*0*([1-9]\d*))?$/i) ?? [];
  if (!rows) throw new Error("give the size as rows and columns, such as 5x6");
  return { rows: Math.min(rows, cols), cols: Math.max(rows, cols) };
}

/** The id and any rule in an address at Catagolue, or in text such as `xq5_27/b3s2-i34q`. */
function codeAndRuleIn(text) {
  const [, page] = text.match(CATAGOLUE) ?? [];
  if (!page) return text.match(/^([xwt][spq]\d+_\w+)\/([\w-]*)\/?$/)?.slice(1);
  const [path, search] = page.split("?");
  const [asked, names] = [new URLSearchParams(search), path.split("/").filter(Boolean)];
  return names.length ? names : [asked.get("apgcode"), asked.get("rule")];
}

/** The function that gives a card's name and its aliases, without case, spaces or punctuation. */
function spellingsFrom(index) {
  const known = new Map(Object.values(index.names).map((all) => [all[0], all.map(plainName)]));
  return ({ name }) => known.get(name) ?? (name ? [plainName(name)] : []);
}

function called(text, index) {
  const [lower, plain, spellings] = [text.toLowerCase(), plainName(text), spellingsFrom(index)];
  const [id, rule] = codeAndRuleIn(lower) ?? [];
  if (id) return (card) => card.id === id && (!rule || slugOf(card.rule) === rule);
  return (card) => card.id.includes(lower) || (plain && spellings(card).some((name) => name.includes(plain)));
}

function among(key, text) {
  const ranges = rangesIn(key, text);
  return (card) => ranges.some(([low, high]) => card[key] >= low && card[key] <= high);
}

function fitting(text) {
  const size = sizeIn(text);
  return ({ rows, cols }) => Math.min(rows, cols) <= size.rows && Math.max(rows, cols) <= size.cols;
}

/** On a bounded grid a symmetry is about the grid's centre. `room_of` in `gallery/pictures.py` explains `room`. */
function occurring(text, index, query) {
  const [{ rows, cols }, symmetry] = [sizeIn(text), query.get("symmetry")];
  const kindOf = (spare) => (spare ? 2 - (spare % 2) : 0);
  const stands = (card, [down, across]) => {
    const way = 3 * kindOf(down - card.rows) + kindOf(across - card.cols);
    const fits = card.rows <= down && card.cols <= across;
    return fits && groupsOn(index, symmetry, down, across).some((group) => card.room[group] & (1 << way));
  };
  const tests = {
    bounded: (card) => eitherWay({ rows, cols }).some((sides) => stands(card, sides)),
    torus: (card) => card.rows === rows && card.cols === cols,
    plane: (card) => parseInt(card.room[Math.min(rows, card.room.length) - 1], 36) <= Math.min(cols, 34),
  };
  return (card) => tests[card.topology](card);
}

function symmetric(name, _, query) {
  const centred = (card) => query.has("grid") && (card.topology === "bounded" || name === "C1");
  return (card) => centred(card) || card.symmetry.startsWith(name);
}

/** For each field, the maker of its test from its text, the gallery's index and the whole query. */
const TESTS = {
  q: called,
  period: (text) => among("period", text),
  population: (text) => among("population", text),
  size: fitting,
  grid: occurring,
  symmetry: symmetric,
  from: (origin) => (card) => card.origin === origin,
  walls: (which) => (card) => (which === "walled") === card.walls > 0,
  kind: (kind) => (card) =>
    kind === "named" ? card.name : [card.kind, card.move ? "travels" : card.tag].includes(kind),
};

/** What a query with a grid asks of the censuses. */
function questionOf(query) {
  const ranges = (key) => (query.has(key) ? rangesIn(key, query.get(key)) : null);
  return {
    ...sizeIn(query.get("grid")),
    periods: ranges("period"),
    population: Math.max(...(ranges("population")?.flat() ?? [Infinity])),
    free: query.get("walls") === "free",
    symmetry: query.get("symmetry") ?? "",
    kind: query.get("kind"),
  };
}

/** The size whose fates give the shares in a world: the grid asked for, or else the largest that has any. */
function sizeForShares(query, world, index) {
  if (!query.has("grid")) return Object.keys(index.fates[world]).at(-1);
  const { rows, cols } = sizeIn(query.get("grid"));
  return sizeOf(rows, cols);
}

/** Why a world cannot answer a query, if it cannot. The command refuses the same. */
function refusalOf(query, world, index) {
  const [topology, symmetry, rule] = [world.split("-").at(-1), query.get("symmetry"), index.rules[world]];
  const { rows, cols } = query.has("grid") ? sizeIn(query.get("grid")) : {};
  if (topology === "torus" && (symmetry || query.has("walls"))) return "A torus has no walls and no centre.";
  if (topology === "plane" && query.get("walls") === "walled") return "A spaceship has no walls.";
  if (topology === "plane" && /^(C[24]|D[48])/.test(symmetry)) return "A spaceship can only be mirrored along its flight.";
  if (topology === "bounded" && rows && !groupsOn(index, symmetry, rows, cols)) {
    return `The centre of ${rows}×${cols} does not allow ${symmetry}.`;
  }
  if (!query.get("sort")?.endsWith("share") || index.fates[world][sizeForShares(query, world, index)]) return null;
  if (topology === "plane") return "A spaceship has no share of a grid’s boards to sort by.";
  if (!rows) return "There are no fates to sort by; run: lifecat fates";
  const options = [
    `--rows ${rows} --cols ${cols}`,
    topology === "torus" && "--topology torus",
    rule !== "B3/S23" && `--rule ${rule}`,
    rows * cols > 36 && "--sample 1000000 --seed 0",
  ];
  const cure = rows * cols > 64 ? "it is too large" : `run: lifecat fates ${options.filter(Boolean).join(" ")}`;
  const published = index.publishedFates.includes(`${rule} ${topology} ${Math.min(rows, cols)}×${Math.max(rows, cols)}`);
  return `${rows}×${cols} has no fates to sort by; ${cure}${published ? ", or: lifecat merge --published" : ""}`;
}

/** The function that gives a card's share, or null if it does not occur on the grid of the shares. */
function sharesFor(query, index) {
  const sizes = Object.fromEntries(Object.keys(index.worlds).map((world) => [world, sizeForShares(query, world, index)]));
  return ({ world, basins }) => {
    const [size, fates] = [sizes[world], index.fates[world][sizes[world]]];
    return basins[size] || query.has("grid") ? { ...fates, size, share: (basins[size] ?? 0) / fates.boards } : null;
  };
}

/** How to rank the matches; null if they come in the right order. Under a chosen order, ties go as in `query`. */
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
  const compare = (x, y) => (x > y) - (x < y);
  const ties = sort ? ["rule", "topology", "period", "population", "id"] : [];
  return key ? (a, b) => ties.reduce((way, tie) => way || compare(a[tie], b[tie]), sign * compare(key(a), key(b))) : null;
}

/** All that a query asks: the `worlds` to search, whether a card `passes`, and `notices` on each world. */
function planOf(query, index) {
  const tests = [...query].filter(([name]) => name in TESTS).map(([name, text]) => TESTS[name](text, index, query));
  const asked = query.has("world") ? [query.get("world")] : Object.keys(index.worlds);
  const notices = asked.map((world) => {
    const words = refusalOf(query, world, index);
    if (words) return { world, words, refused: true };
    return { world, ...(query.has("grid") && verdictOn(questionOf(query), world, index)) };
  });
  return {
    worlds: notices.filter(({ refused }) => !refused).map(({ world }) => world),
    passes: tests.length ? (card) => tests.every((test) => test(card)) : null,
    rank: ranking(query, index),
    notices: notices.filter(({ words }) => words),
  };
}
