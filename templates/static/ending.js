// How the end of a run in the playground is told.
"use strict";

const MOST_KINDS_TOLD = 12;

/** As people write it, such as "c/4 diagonal". */
function speedOf({ move, period }) {
  const [near, far] = inOrder(move.map(Math.abs));
  if (near && near < far) return `(${far},${near})c/${period}`;
  const [length, time] = [far, period].map((n) => n / gcd(far, period));
  return `${length > 1 ? length : ""}c${time > 1 ? `/${time}` : ""} ${near ? "diagonal" : "orthogonal"}`;
}

function kindOf(object) {
  if (object.move) return `a spaceship of period ${thousands(object.period)} and speed ${speedOf(object)}`;
  return object.period === 1 ? "a still life" : `an oscillator of period ${thousands(object.period)}`;
}

/** The object with its `card` if the gallery has it, and its `label`: its name or id, as a link if it can be. */
async function recognised(object, rule, index) {
  if (!object.id) return { ...object, label: "a pattern too large to name here" };
  const world = worldOf(slugOf(rule), object.id);
  const portrait = await lookUp(index, world, object.id);
  const card = portrait && cardFrom(portrait.card, world);
  const name = card ? card.name : object.inLife && index.names[object.id]?.[0];
  const label = element(name ? "b" : "code", {}, name || object.id);
  return { ...object, card, name, label: card ? element("a", { href: addressOf(card) }, label) : label };
}

/** How common a fate is on a grid. `boardsIn` picks its number of boards from the grid's fates. */
function howCommon({ rule, topology, rows, cols }, index, fate, boardsIn) {
  if (topology === "plane") return "";
  const [size, where] = [sizeOf(rows, cols), `the ${rows}×${cols} ${topology === "torus" ? "torus" : "grid"}`];
  const fates = index.fates[`${slugOf(rule)}-${topology}`]?.[size];
  if (!fates) return `This gallery has not counted how the boards of ${where} end.`;
  const [boards, all] = [boardsIn(fates, size), fates.sample ? `a sample of ${counted(fates.boards, "board")}` : "all boards"];
  const odds = boards && boards < fates.boards / 100 ? `: one in ${thousands(Math.round(fates.boards / boards))}` : "";
  return `${boards ? percent(boards / fates.boards) : "None"} of ${all} of ${where} ${fate}${odds}${fates.imported ? " (imported)" : ""}.`;
}

/** The two paragraphs that say what a run has become, how long that took and how common it is. */
async function tellEnd(end, grid) {
  const told = (news, ...notes) => [element("p", {}, ...news), element("p", { className: "note" }, ...notes)];
  const [after, cells] = [`After ${counted(end.generation, "generation")}`, counted(end.population, "cell")];
  if (end.unsettled) {
    const gain = end.growth && `${counted(end.growth.cells, "cell")} every ${counted(end.growth.period, "generation")}`;
    const why = gain ? `Like a gun, a puffer or a rake, it gains ${gain}. lifecat identify tells more.` : "The playground stops here; lifecat identify tells more.";
    return told([`${after} it has ${cells}, and has not settled.`], why);
  }
  const index = await load("index");
  if (!end.population) {
    const news = end.generation ? `${after} it has died out.` : "The board is empty.";
    return told([news], howCommon(grid, index, "die out", (fates) => fates.dieOut));
  }
  const known = [end.whole ?? { period: end.period }, ...end.objects.slice(0, MOST_KINDS_TOLD)];
  const [whole, ...objects] = await Promise.all(known.map((object) => recognised(object, grid.rule, index)));
  const common = whole.card && howCommon(grid, index, "end this way", (_, size) => whole.card.basins[size]);
  const opening = end.generation ? `${after} it is` : "From the start it is";
  if (objects.length > 1 || objects[0]?.count > 1) {
    const list = objects.flatMap(({ count, label }, n) => [n ? ", " : "", count > 1 ? `${thousands(count)}\u00a0×\u00a0` : "", label]);
    const rest = end.objects.length - objects.length;
    const together = whole.card || whole.name ? ["Together they are ", whole.label, ", "] : ["The whole is "];
    const notes = end.period ? [...together, `${kindOf(whole)}. `, common] : ["They never meet again."];
    return told([`${opening} ${cells}: `, ...list, rest ? ` and ${counted(rest, "other kind")}.` : "."], ...notes);
  }
  const one = whole.card ? whole : (objects[0] ?? whole);
  const lap = one.period < end.period && `It goes round the torus in ${counted(end.period, "generation")}. `;
  const speed = !one.move && objects[0]?.move && `It travels at ${speedOf(objects[0])}. `;
  return told([`${opening} ${kindOf(one)}: `, one.label, "."], lap, speed, one.card ? common : "This gallery does not list it.");
}
