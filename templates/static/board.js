// Running a pattern and drawing it. `gallery/pictures.py` writes the seeds, and `formats/svg.py`
// draws the same pictures for readers without scripts.
// A board is a Uint8Array of cells in reading order.
"use strict";

function parseSeed(seed) {
  const [rule, ...words] = seed.split(" ");
  const [rows, cols, period, walls, torus] = words.slice(0, 5).map(Number);
  const [cells, stator] = words.slice(5);
  return { seed, rule, rows, cols, period, walls, torus, cells, stator };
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

/** The function from a board of this pattern to the next. */
function stepper(pattern) {
  const outcomes = new Uint8Array(18);
  pattern.rule.split("/").forEach((counts, alive) => {
    for (const count of counts.slice(1)) outcomes[9 * alive + Number(count)] = 1;
  });
  const around = Array.from({ length: pattern.rows * pattern.cols }, (_, n) => {
    const [row, col] = [Math.floor(n / pattern.cols), n % pattern.cols];
    const at = (k) => cellAt(pattern, row + Math.floor(k / 3) - 1, col + (k % 3) - 1);
    return [0, 1, 2, 3, 5, 6, 7, 8].map(at).filter((cell) => cell >= 0);
  });
  return (board) =>
    board.map((alive, n) => outcomes[around[n].reduce((sum, k) => sum + board[k], 9 * alive)]);
}

function* phasesOf(pattern, most = Infinity) {
  const step = stepper(pattern);
  let board = unpack(pattern.cells, pattern);
  for (let time = 0; time < Math.min(pattern.period, most); time++, board = step(board)) yield board;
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

/** The function that shows a board in a picture. */
function painter(svg, pattern) {
  const { rows, cols } = pattern;
  const stator = unpack(pattern.stator, pattern);
  const outside = (row, col) => row < 0 || row >= rows || col < 0 || col >= cols;
  layer(svg, "stator").setAttribute("d", strokes(pattern, (r, c) => stator[r * cols + c]));
  return (board) => {
    const rotor = (r, c) => board[r * cols + c] && !stator[r * cols + c];
    layer(svg, "rotor").setAttribute("d", strokes(pattern, rotor));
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
