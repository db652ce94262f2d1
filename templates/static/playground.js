// The playground: a board that visitors draw, paste or throw, kept in the address.
"use strict";

const [stage, setting, paste] = ["stage", "setting", "paste"].map(byId);
const NAMED_RULES = JSON.parse(byId("rule-names").textContent);
let run, paint, told, cursor, ink;

function show(wanted) {
  const time = run.reach(Math.max(wanted, 0));
  paint(run.at(time));
  byId("counter").textContent = `Generation ${thousands(time)}`;
  if (told !== run && (run.end() || time === run.limit)) tell((told = run));
  return time;
}

async function tell(ended) {
  const text = `It has not repeated in ${counted(ended.limit, "generation")}; lifecat identify goes further.`;
  const nodes = ended.end() ? await tellEnd(ended.end(), ended.grid).catch((error) => [`It has repeated, but cannot be named. ${error.message}`]) : [text];
  if (ended === run) byId("ending").replaceChildren(...nodes);
}

const controls = startControls(show);

/** Start again with these live cells. Those beyond the grid are dropped. */
function begin(grid, cells) {
  const { rows, cols, rule, torus } = grid;
  if (![rows, cols].every((side) => Number.isInteger(side) && side >= 1 && side <= MOST_SIDE)) {
    throw new Error(`Rows and columns are whole numbers from 1 to ${MOST_SIDE}.`);
  }
  const board = new Uint8Array(rows * cols);
  for (const [row, col] of cells) if (cellAt({ rows, cols }, row, col) >= 0) board[row * cols + col] = 1;
  const drawn = { ...grid, stator: "" };
  if (!run || ["rows", "cols", "torus"].some((key) => run.grid[key] !== grid[key])) {
    stage.replaceChildren(picture(drawn, board));
    [paint, cursor] = [painter(stage.firstChild, drawn), [0, 0]];
  }
  run = runFrom(board, grid);
  const topology = torus ? "torus" : "bounded";
  for (const [name, value] of Object.entries({ rows, cols, rule, topology })) setting.elements[name].value = value;
  byId("named").value = rule;
  byId("named").value ||= "";
  paste.elements[0].value = rleOf(board, grid);
  byId("ending").replaceChildren();
  controls.stopAt(0);
  if (ink === undefined) writeAddress();
}

function writeAddress() {
  const { rule, topology, rows, cols } = Object.fromEntries(new FormData(setting));
  const board = runsOf(run.start, run.grid);
  history.replaceState(null, "", `#rule=${rule}&topology=${topology}&rows=${rows}&cols=${cols}&board=${board}`);
}

const liveIn = (board) => [...board.keys()].filter((n) => board[n]).map((n) => [Math.floor(n / run.grid.cols), n % run.grid.cols]);
const moved = (cells, down, across) => cells.map(([row, col]) => [row + down, col + across]);

/** A handler whose faults are shown, and change nothing. */
const checked = (handler) => (event) => {
  event?.preventDefault();
  try {
    handler();
    byId("fault").hidden = true;
  } catch (error) {
    Object.assign(byId("fault"), { textContent: error.message, hidden: false });
  }
};

function gridFrom(fields) {
  const topology = fields.get("topology") ?? "bounded";
  if (!["bounded", "torus"].includes(topology)) throw new Error(`The topology “${topology}” is neither bounded nor torus.`);
  const [rows, cols] = ["rows", "cols"].map((side) => Number(fields.get(side)));
  return { rule: parseRule(fields.get("rule") ?? "Life", NAMED_RULES), rows, cols, torus: Number(topology === "torus") };
}

function beginWithin(grid, cells) {
  if (cells.some(([row, col]) => !(cellAt({ ...grid, torus: 0 }, row, col) >= 0))) {
    throw new Error(`Live cells fall outside the ${grid.rows}×${grid.cols} grid.`);
  }
  begin(grid, cells);
}

function followAddress(hash) {
  const fields = new URLSearchParams(hash);
  const margin = parseInt(fields.get("margin"), 10) || 0;
  beginWithin(gridFrom(fields), moved(cellsIn(fields.get("board") ?? ""), margin, margin));
}

/** RLE without a grid of its own is centred on this one, which grows if it must. */
function loadRle() {
  const { cells, height, width, rule, grid: own } = parseRle(paste.elements[0].value);
  const fits = height <= run.grid.rows && width <= run.grid.cols;
  const [rows, cols] = [[run.grid.rows, height], [run.grid.cols, width]].map(([side, needed]) => Math.max(side, needed, Math.min(needed + 8, MOST_SIDE)));
  const grid = { ...run.grid, ...(own ?? (fits ? {} : { rows, cols })), ...(rule && { rule: parseRule(rule, NAMED_RULES) }) };
  beginWithin(grid, moved(cells, (grid.rows >> 1) - (height >> 1), (grid.cols >> 1) - (width >> 1)));
}

/** Change a cell of the board that is showing, which becomes the start. Returns its new state. */
function draw([row, col], state) {
  const [board, cell] = [run.at(controls.now()).slice(), row * run.grid.cols + col];
  state ??= 1 - board[cell];
  if (board[cell] !== state) {
    board[cell] = state;
    begin(run.grid, liveIn(board));
  }
  return state;
}

function cellUnder({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(stage.firstChild.getScreenCTM().inverse());
  const cell = [Math.floor(y + 0.5), Math.floor(x + 0.05)];
  return cellAt({ ...run.grid, torus: 0 }, ...cell) < 0 ? null : cell;
}

function showCursor() {
  const [row, col] = cursor;
  const state = run.at(controls.now())[row * run.grid.cols + col] ? "alive" : "dead";
  layer(stage.firstChild, "cursor").setAttribute("d", `M${col - 0.05} ${row - 0.5}h1v1h-1z`);
  byId("cell").textContent = `Row ${row + 1}, column ${col + 1}: ${state}`;
}

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

stage.onfocus = () => stage.classList.toggle("keyed", stage.matches(":focus-visible")) && showCursor();
stage.onblur = () => stage.classList.remove("keyed");
stage.onkeydown = (event) => {
  const step = STEPS[event.key];
  if (!stage.matches(".keyed") || !(step || event.key === "Enter")) return;
  event.preventDefault();
  if (step) cursor = [run.grid.rows, run.grid.cols].map((side, axis) => wrapped(cursor[axis] + step[axis], side));
  else draw(cursor);
  showCursor();
};
stage.onpointerdown = (event) => {
  const cell = cellUnder(event);
  if (!cell || event.button) return;
  stage.classList.remove("keyed");
  stage.setPointerCapture(event.pointerId);
  ink = null; // the address waits for the end of the stroke
  ink = draw(cell);
};
stage.onpointermove = (event) => {
  const cell = ink !== undefined && cellUnder(event);
  if (cell) draw(cell, ink);
};
stage.onlostpointercapture = () => {
  ink = undefined;
  writeAddress();
};

function fillScreen(on) {
  byId("screen").classList.toggle("full", on);
  byId("full").textContent = on ? "Leave full screen" : "Full screen";
  if (on) byId("screen").requestFullscreen?.().catch(() => {}); // without it, the window is filled
  else if (document.fullscreenElement) document.exitFullscreen();
}

byId("full").onclick = () => fillScreen(!byId("screen").matches(".full"));
document.onfullscreenchange = () => document.fullscreenElement || fillScreen(false);
addEventListener("keydown", ({ key }) => key === "Escape" && fillScreen(false));
byId("restart").onclick = () => controls.stopAt(0);
byId("finish").onclick = () => controls.stopAt((run.reach(run.limit), run.end()?.transient ?? run.limit));
byId("clear").onclick = checked(() => begin(run.grid, []));
byId("random").onclick = checked(() => begin(run.grid, liveIn(run.start.map(() => Math.random() < 0.5))));
byId("named").onchange = ({ target }) => (setting.elements.rule.value = target.value || setting.elements.rule.value);
setting.onchange = setting.onsubmit = checked(() => begin(gridFrom(new FormData(setting)), liveIn(run.start)));
paste.onsubmit = checked(loadRle);
paste.onpaste = (event) => {
  paste.elements[0].value = event.clipboardData.getData("text");
  checked(loadRle)(event);
};

const wanted = location.hash.slice(1);
followAddress(byId("playground").dataset.first.split("#")[1]);
if (wanted) checked(() => followAddress(wanted))();
addEventListener("hashchange", checked(() => followAddress(location.hash.slice(1))));
byId("playground").hidden = false;
