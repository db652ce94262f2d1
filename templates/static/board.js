// Running a pattern and drawing it. `gallery/pictures.py` writes the seeds, and `formats/svg.py`
// draws the same pictures for readers without scripts.
// A board is a Uint8Array of cells in reading order.
"use strict";

const byId = (id) => document.getElementById(id);

function parseSeed(seed) {
  const [rule, ...words] = seed.split(" ");
  const [rows, cols, period, walls, torus] = words.slice(0, 5).map(Number);
  const [cells, stator] = words.slice(5);
  const move = words.length > 7 ? words.slice(7).map(Number) : null; // of a spaceship
  return { seed, rule, rows, cols, period, walls, torus, cells, stator, move, still: period === 1 && !move };
}

function unpack(hex, { rows, cols }) {
  const cell = (_, n) => (parseInt(hex[n >> 2] ?? "0", 16) >> (3 - (n & 3))) & 1;
  return Uint8Array.from({ length: rows * cols }, cell);
}

/** The index of a cell, wrapped on a torus; -1 beyond the edge of a bounded grid. */
function cellAt({ rows, cols, torus }, row, col) {
  if (torus) return ((row + rows) % rows) * cols + ((col + cols) % cols);
  return row >= 0 && row < rows && col >= 0 && col < cols ? row * cols + col : -1;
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

/** The function from a board of this pattern to the next. */
function stepper(pattern) {
  const table = tableOf(pattern.rule);
  const squares = Int32Array.from({ length: 9 * pattern.rows * pattern.cols }, (_, place) => {
    const [n, k] = [Math.floor(place / 9), place % 9];
    const [row, col] = [Math.floor(n / pattern.cols), n % pattern.cols];
    return cellAt(pattern, row + Math.floor(k / 3) - 1, col + (k % 3) - 1);
  });
  return (board) =>
    board.map((_, n) => {
      let square = 0;
      for (let k = 0; k < 9; k++) if (squares[9 * n + k] >= 0) square |= board[squares[9 * n + k]] << k;
      return table[square];
    });
}

/** A number from 0 up to `length`, whatever its sign was. */
const wrapped = (number, length) => ((number % length) + length) % length;

/** The function from a time to its board. It keeps one board, so a cycle may be of any length. */
function runner(pattern) {
  const [step, first] = [stepper(pattern), unpack(pattern.cells, pattern)];
  let [board, phase] = [first, 0];
  return (time) => {
    const wanted = wrapped(time, pattern.period);
    if (wanted < phase) [board, phase] = [first, 0];
    for (; phase < wanted; phase++) board = step(board);
    return board;
  };
}

function phasesOf(pattern, most = Infinity) {
  const at = runner(pattern);
  return Array.from({ length: Math.min(pattern.period, most) }, (_, time) => at(time));
}

/** The path of the cells that pass, within `margin` cells of the envelope. */
function strokes({ rows, cols }, passes, margin = 0) {
  let path = "";
  for (let row = -margin; row < rows + margin; row++) {
    for (let col = -margin, run = 0; col <= cols + margin; col++) {
      if (col < cols + margin && passes(row, col)) run++;
      else if (run) [path, run] = [`${path}M${col - run} ${row}h${run}`, 0];
    }
  }
  return path;
}

function layer(svg, name) {
  let path = svg.querySelector(`.${name}`);
  if (!path) {
    path = svg.appendChild(document.createElementNS(svg.namespaceURI, "path"));
    path.setAttribute("class", name);
  }
  return path;
}

/** Keep a spaceship in view, and let marks on the ground go by. */
function follow(svg, pattern, time) {
  const { move, period } = pattern;
  const own = move.map((length) => Math.trunc((length * wrapped(time, period)) / period));
  const [down, across] = own.map((n, axis) => n + move[axis] * Math.floor(time / period));
  const marked = (r, c) => (r + down) % 3 === 0 && (c + across) % 3 === 0;
  layer(svg, "rotor").setAttribute("transform", `translate(${-own[1]} ${-own[0]})`);
  svg.querySelector(".dead").after(layer(svg, "mark"));
  layer(svg, "mark").setAttribute("d", strokes(pattern, marked));
}

/** The function that shows a board, and for a spaceship its time, in a picture. */
function painter(svg, pattern) {
  const { rows, cols } = pattern;
  const stator = unpack(pattern.stator, pattern);
  const outside = (row, col) => row < 0 || row >= rows || col < 0 || col >= cols;
  layer(svg, "stator").setAttribute("d", strokes(pattern, (r, c) => stator[r * cols + c]));
  return (board, time) => {
    const rotor = (r, c) => board[r * cols + c] && !stator[r * cols + c];
    layer(svg, "rotor").setAttribute("d", strokes(pattern, rotor));
    if (pattern.move && time !== undefined) follow(svg, pattern, time);
    if (!pattern.torus) return;
    const echo = (r, c) => outside(r, c) && board[cellAt(pattern, r, c)];
    layer(svg, "echo").setAttribute("d", strokes(pattern, echo, 1));
  };
}

function wallPath({ rows, cols, walls }) {
  const [left, top, right, bottom] = [-0.35, -0.8, cols + 0.25, (rows * 10 - 2) / 10];
  const lines = [
    `M${left} ${top}h.5m-.5 0v.5`, `M${left} ${top}H${right}`, `M${right} ${top}h-.5m.5 0v.5`,
    `M${left} ${top}V${bottom}`, "", `M${right} ${top}V${bottom}`,
    `M${left} ${bottom}h.5m-.5 0v-.5`, `M${left} ${bottom}H${right}`,
    `M${right} ${bottom}h-.5m.5 0v-.5`,
  ];
  const has = (bit) => (walls >> bit) & 1;
  const covered = (bit) => bit % 2 === 0 && (has(bit - (bit % 3) + 1) || has((bit % 3) + 3));
  return lines.filter((_, bit) => has(bit) && !covered(bit)).join(""); // a side hides its corners
}

/** A new picture of one of the pattern's boards. */
function picture(pattern, board = unpack(pattern.cells, pattern)) {
  const { rows, cols, torus } = pattern;
  const [across, down] = [cols, rows].map((side) => Math.max(side + 2 + torus, 7));
  const corner = [(cols - across) * 50 - 5, (rows - down - 1) * 50].map((n) => n / 100);
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", [...corner, across, down].join(" "));
  svg.setAttribute("aria-hidden", "true");
  layer(svg, "dead").setAttribute("d", strokes(pattern, () => true));
  if (torus) layer(svg, "seam").setAttribute("d", `M-0.05 -0.5h${cols}v${rows}h-${cols}z`);
  if (pattern.walls) layer(svg, "wall").setAttribute("d", wallPath(pattern));
  painter(svg, pattern)(board);
  return svg;
}
