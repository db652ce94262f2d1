// A run in the playground: its boards until one comes again, and how that end is told.
"use strict";

const MOST_CELLS_KEPT = 3e7;
const MOST_CELLS_NAMED = 3e6; // over the phases of a cycle

function runFrom(start, grid) {
  const [step, text] = [stepper(grid), new TextDecoder()];
  const [boards, seen] = [[start], new Map([[text.decode(start), 0]])];
  const limit = Math.min(100000, Math.floor(MOST_CELLS_KEPT / start.length));
  let end = null;

  /** Go on as far as this time. Returns the latest time that can be shown, if that is sooner. */
  function reach(time) {
    while (!end && boards.length <= Math.min(time, limit)) {
      const board = step(boards.at(-1));
      const transient = seen.get(text.decode(board));
      if (transient === undefined) seen.set(text.decode(board), boards.push(board) - 1);
      else end = { transient, cycle: boards.slice(transient) };
    }
    return end ? time : Math.min(time, limit);
  }

  const at = (time) => boards[time] ?? end.cycle[(time - end.transient) % end.cycle.length];
  return { grid, start, limit, reach, at, end: () => end };
}

/** The nodes that say what a run has become, how long that took and how common it is. */
async function tellEnd({ transient, cycle }, grid) {
  const [{ rows, cols, rule, torus }, period, index] = [grid, cycle.length, await load("index")];
  const same = (other) => tableOf(other).join() === tableOf(rule).join();
  const world = Object.keys(index.rules).find((key) => key.endsWith(torus ? "torus" : "bounded") && same(index.rules[key]));
  const [size, after] = [sizeOf(rows, cols), `After ${counted(transient, "generation")}`];
  const [fates, where] = [index.fates[world]?.[size], `${rows}×${cols}${torus ? " torus" : ""}`];

  function common(boards, fate) {
    if (!fates) return `This gallery has not counted how the boards of the ${where}${torus ? "" : " grid"} end.`;
    const all = fates.sample ? `a sample of ${counted(fates.boards, "board")}` : "all boards";
    const odds = boards && boards < fates.boards / 100 ? `: one in ${thousands(Math.round(fates.boards / boards))}` : "";
    return `${boards ? percent(boards / fates.boards) : "None"} of ${all} of the ${where}${torus ? "" : " grid"} ${fate}${odds}.`;
  }

  const told = (first, ...rest) => [element("p", {}, ...first), ...rest.map((text) => element("p", { className: "note" }, text))];
  if (!cycle[0].includes(1)) {
    return told([transient ? `${after} it has died out.` : "The board is empty."], common(fates?.dieOut, "die out"));
  }
  const [start, kind] = [transient ? `${after} it is` : "From the start it is", period === 1 ? "a still life" : `of period ${thousands(period)}`];
  if (period * rows * cols > MOST_CELLS_NAMED) return told([`${start} ${kind}.`], "That is too large to name here; lifecat identify can.");
  const id = idOf(cycle, grid);
  const portrait = world && (await lookUp(index, world, id));
  const card = portrait && cardFrom(portrait.card, world);
  const name = card ? card.name : same("B3/S23") && index.names[id]?.[0];
  const label = element(name ? "b" : "code", {}, name || id);
  const link = card ? element("a", { href: addressOf(card) }, label) : label;
  const note = card ? common(card.basins[size], "end this way") : "This gallery does not list it.";
  return told([`${start} `, link, `, ${kind}.`], note);
}
