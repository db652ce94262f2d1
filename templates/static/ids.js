// The id of a cycle, as `patterns/canonical.py` and `patterns/ids.py` give it.
// Here a phase is a list of rows, each a string of 0 and 1.
"use strict";

const reversed = (items) => [...items].reverse();
const transposed = (phase) => [...phase[0]].map((_, col) => phase.map((row) => row[col]).join(""));
const rolled = (items, by) => items.slice(by).concat(items.slice(0, by));

function orientations(phase) {
  return [phase, transposed(phase)]
    .flatMap((turned) => [turned, reversed(turned)])
    .flatMap((turned) => [turned, turned.map((row) => reversed(row).join(""))]);
}

/** The phases, cut to the smallest rectangle that holds them all. */
function cropped(phases) {
  const live = phases.flatMap((phase) => phase.map((row, n) => [n, row.indexOf("1"), row.lastIndexOf("1")]));
  const end = (pick, part) => live.filter((row) => row[1] >= 0).map((row) => row[part]).reduce((a, b) => pick(a, b));
  const [top, bottom, left, right] = [end(Math.min, 0), end(Math.max, 0), end(Math.min, 1), end(Math.max, 2)];
  return phases.map((phase) => phase.slice(top, bottom + 1).map((row) => row.slice(left, right + 1)));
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

/** The least of all phases and orientations that lie down. */
function leastForm(phases, torus) {
  let [least, cells] = [null, "2"];
  for (const phase of phases) {
    for (const turned of orientations(phase).filter((form) => form.length <= form[0].length)) {
      for (const form of torus ? translations(turned) : [turned]) {
        if (form.join("") < cells) [least, cells] = [form, form.join("")];
      }
    }
  }
  return least;
}

/** Whether a cell would be born around the envelope, if the grid did not end. */
function spills(phases, rule) {
  const [rows, cols] = [phases[0].length + 2, phases[0][0].length + 2];
  const [step, edge] = [stepper({ rule, rows, cols }), "0".repeat(cols)];
  return phases.some((phase, time) => {
    const framed = Uint8Array.from([edge, ...phase.map((row) => `0${row}0`), edge].join(""));
    return step(framed).reduce((sum, cell) => sum + cell) > populationOf(phases[(time + 1) % phases.length]);
  });
}

const populationOf = (phase) => phase.join("").replaceAll("0", "").length;

/** The id of a cycle of boards that are not empty. */
function idOf(boards, { rule, cols, torus }) {
  const whole = boards.map((board) => board.join("").match(new RegExp(`.{${cols}}`, "g")));
  const phases = torus ? whole : cropped(whole);
  const what = phases.length === 1 ? `s${populationOf(phases[0])}` : `p${phases.length}`;
  if (torus || spills(phases, rule)) {
    const form = leastForm(phases, torus);
    return `${torus ? "t" : "w"}${what}_${form.length}x${form[0].length}_${encode(form)}`;
  }
  const codes = phases.flatMap((phase) => orientations(cropped([phase])[0]).map(encode));
  return `x${what}_${codes.reduce((a, b) => (b.length < a.length || (b.length === a.length && b < a) ? b : a))}`;
}
