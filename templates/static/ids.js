// The id of a cycle, as `patterns/canonical.py` and `patterns/ids.py` give it.
// Here a phase is drawn as a list of rows, each a string of 0 and 1. What may take long is a
// generator, which yields so that the page can breathe.
"use strict";

const reversed = (items) => [...items].reverse();
const transposed = (phase) => [...phase[0]].map((_, col) => phase.map((row) => row[col]).join(""));
const rolled = (items, by) => items.slice(by).concat(items.slice(0, by));

function orientations(phase) {
  return [phase, transposed(phase)]
    .flatMap((turned) => [turned, reversed(turned)])
    .flatMap((turned) => [turned, turned.map((row) => reversed(row).join(""))]);
}

function drawn(cells, { corner = 0, rows, cols } = boundsOf(cells)) {
  const phase = upTo(rows).map(() => Array(cols).fill(0));
  for (const cell of moved(cells, -corner)) phase[rowOf(cell)][colOf(cell)] = 1;
  return phase.map((row) => row.join(""));
}

function encode(phase) {
  const strips = [];
  for (let top = 0; top < phase.length; top += 5) {
    const columns = transposed(reversed(phase.slice(top, top + 5)));
    strips.push(columns.map((bits) => parseInt(bits, 2).toString(32)).join("").replace(/0+$/, ""));
  }
  const zeros = ({ length }) => (length < 4 ? "wx"[length - 2] : `y${(length - 4).toString(36)}`);
  return strips.join("z").replace(/z+$/, "").replace(/0{2,39}/g, zeros);
}

/** The translations that can be least: after a longest run of empty rows, ending on a live cell. */
function* translations(phase) {
  const live = [...phase.keys()].filter((n) => phase[n].includes("1"));
  const gaps = live.map((row, n) => wrapped(row - live.at(n - 1) - 1, phase.length));
  const longest = Math.max(...gaps);
  for (const row of live.filter((_, n) => gaps[n] === longest)) {
    const moved = rolled(phase, wrapped(row - longest, phase.length));
    for (const { index } of phase[row].matchAll(/1/g)) yield moved.map((line) => rolled(line, index + 1));
  }
}

/** The least of all phases and orientations that lie down, each drawn in the same frame. */
function* leastForm(boards, frame, torus) {
  let [least, cells] = [null, "2"];
  for (const board of boards) {
    for (const turned of orientations(drawn(board, frame)).filter((form) => form.length <= form[0].length)) {
      for (const form of torus ? translations(turned) : [turned]) {
        if (form.join("") < cells) [least, cells] = [form, form.join("")];
      }
      yield;
    }
  }
  return least;
}

const prefixOf = (boards) => (boards.length === 1 ? `s${boards[0].length}` : `p${boards.length}`);

/** The apgcode of a cycle on the plane, or of a spaceship that `moves`. */
function* apgcodeOf(boards, moves) {
  let least = null;
  for (const board of boards) {
    for (const code of orientations(drawn(board)).map(encode)) {
      if (!least || code.length < least.length || (code.length === least.length && code < least)) least = code;
    }
    yield;
  }
  return `x${moves ? `q${boards.length}` : prefixOf(boards)}_${least}`;
}

/** The id of a cycle of a grid's boards, which are not empty. */
function* idOf(boards, grid) {
  const [torus, step] = [grid.topology === "torus", stepper({ ...grid, topology: "plane" })];
  const free = !torus && boards.every((board, time) => same(step(board), boards[(time + 1) % boards.length]));
  if (free) return yield* apgcodeOf(boards, false);
  const form = yield* leastForm(boards, torus ? grid : boundsOf(boards.flat()), torus);
  return `${torus ? "t" : "w"}${prefixOf(boards)}_${form.length}x${form[0].length}_${encode(form)}`;
}
