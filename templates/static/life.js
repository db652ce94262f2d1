// Running a board. A cell is the number row × ROW + column, so adding one cell to another moves it.
// A board is an array of its live cells in reading order, and a grid has a rule, a topology, rows
// and cols. On the plane, the rows and cols are only what is in view.
"use strict";

const ROW = 2 ** 20;
const KEPT_EVERY = 64; // generations, so that no earlier one is far to seek

const cellAt = (row, col) => row * ROW + col;
const rowOf = (cell) => Math.round(cell / ROW);
const colOf = (cell) => cell - rowOf(cell) * ROW;
const inOrder = (cells) => cells.sort((a, b) => a - b);
const moved = (cells, by) => cells.map((cell) => cell + by);
const same = (one, other) => one.length === other.length && one.every((cell, n) => cell === other[n]);
const upTo = (length) => Array.from({ length }, (_, n) => n);

/** A number from 0 up to `length`, whatever its sign was. */
const wrapped = (number, length) => ((number % length) + length) % length;

const isOn = ({ rows, cols }, cell) => cell >= 0 && rowOf(cell) < rows && colOf(cell) >= 0 && colOf(cell) < cols;
const within = (grid, cells) => cells.filter((cell) => isOn(grid, cell));
const everyCell = ({ rows, cols }) => upTo(rows * cols).map((n) => cellAt(Math.floor(n / cols), n % cols));

/** The cells with each brought on to the grid, as if its edges were joined. */
function wrappedOn({ rows, cols }, cells) {
  return inOrder(cells.map((cell) => cellAt(wrapped(rowOf(cell), rows), wrapped(colOf(cell), cols))));
}

/** The smallest rectangle around some cells. */
function boundsOf(cells) {
  const ends = (of) => [Math.min, Math.max].map((pick) => cells.reduce((x, cell) => pick(x, of(cell)), of(cells[0] ?? 0)));
  const [[top, bottom], [left, right]] = [ends(rowOf), ends(colOf)];
  return { corner: cellAt(top, left), rows: bottom - top + 1, cols: right - left + 1 };
}

// For each count of neighbours, Hensel's letters and the least neighbourhood of each one's class.
// A neighbourhood is a number, with bit 3 × row + column for each cell of the 3 × 3 square.
const LETTERS = [
  { "": 0 },
  { c: 1, e: 2 },
  { a: 3, c: 5, e: 10, i: 40, k: 12, n: 68 },
  { a: 11, c: 69, e: 42, i: 7, j: 14, k: 98, n: 13, q: 70, r: 41, y: 97 },
  { a: 15, c: 325, e: 170, i: 45, j: 106, k: 99, n: 71, q: 102, r: 43, t: 105, w: 78, y: 101, z: 108 },
  { a: 79, c: 171, e: 327, i: 47, j: 103, k: 229, n: 107, q: 110, r: 109, y: 173 },
  { a: 111, c: 175, e: 335, i: 365, k: 231, n: 238 },
  { c: 239, e: 367 },
  { "": 495 },
];
const RING = [0, 1, 2, 5, 8, 7, 6, 3];
const tables = new Map();

/** The next state of a cell by its neighbourhood, under a rule such as B3/S2-i34q. */
function tableOf(rule) {
  if (tables.has(rule)) return tables.get(rule);
  const table = new Uint8Array(512);
  rule.split("/").forEach((terms, alive) => {
    for (const [, digit, minus, letters] of terms.matchAll(/(\d)(-?)([a-z]*)/g)) {
      for (const [letter, least] of Object.entries(LETTERS[digit])) {
        if (letters && letters.includes(letter) === Boolean(minus)) continue;
        for (let way = 0; way < 8; way++) {
          const turned = (n) => RING[(2 * way + (way < 4 ? n : 10 - n)) % 8];
          table[RING.reduce((x, bit, n) => x | (((least >> bit) & 1) << turned(n)), 16 * alive)] = 1;
        }
      }
    }
  });
  return tables.set(rule, table).get(rule);
}

/** The next board on the plane. A 3 × 3 square slides along each row, and jumps over empty space. */
function stepOnPlane(cells, table) {
  const unread = (n) => (n < cells.length ? cells[n] : Infinity);
  const next = [];
  let [above, level, below, centre, square] = [0, 0, 0, 0, 0];
  while (square || above < cells.length) {
    centre = square ? centre + 1 : Math.min(unread(above) + ROW, unread(level), unread(below) - ROW) - 1;
    square = (square >> 1) & 0o333;
    if (unread(above) === centre + 1 - ROW) [square, above] = [square | 0o004, above + 1];
    if (unread(level) === centre + 1) [square, level] = [square | 0o040, level + 1];
    if (unread(below) === centre + 1 + ROW) [square, below] = [square | 0o400, below + 1];
    if (table[square]) next.push(centre);
  }
  return next;
}

/** The board of a torus, in a ring where the cells of the far side show again. */
function ringed({ rows, cols }, cells) {
  const extended = (some, of, side, by) => [
    ...moved(some.filter((cell) => of(cell) === side - 1), -by),
    ...some,
    ...moved(some.filter((cell) => of(cell) === 0), by),
  ];
  return extended(inOrder(extended(cells, colOf, cols, cols)), rowOf, rows, rows * ROW);
}

/** The function from a board of this grid to the next. */
function stepper(grid) {
  const table = tableOf(grid.rule);
  if (grid.topology === "plane") return (cells) => stepOnPlane(cells, table);
  return (cells) => within(grid, stepOnPlane(grid.topology === "torus" ? ringed(grid, cells) : cells, table));
}

/** The function from a time to its board. It keeps few boards, so a run may be of any length. */
function timeline(start, grid) {
  const [step, kept] = [stepper(grid), [start]];
  let [cells, now] = [start, 0];
  return (time) => {
    const nearest = Math.min(Math.floor(time / KEPT_EVERY), kept.length - 1);
    if (time < now || nearest * KEPT_EVERY > now) [cells, now] = [kept[nearest], nearest * KEPT_EVERY];
    while (now < time) {
      [cells, now] = [step(cells), now + 1];
      if (now % KEPT_EVERY === 0) kept[now / KEPT_EVERY] = cells;
    }
    return cells;
  };
}
