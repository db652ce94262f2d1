// Where the playground's boards come from: an address, a form or RLE. Here a board has a `grid` and
// its `cells`. Faults are thrown, as sentences.
"use strict";

const MOST_SIDE = 100;

function checkedGrid(grid) {
  if (!["bounded", "torus", "plane"].includes(grid.topology)) {
    throw new Error(`The topology “${grid.topology}” is not bounded, torus or plane.`);
  }
  if (![grid.rows, grid.cols].every((side) => Number.isInteger(side) && side >= 1 && side <= MOST_SIDE)) {
    throw new Error(`A grid’s rows and columns are whole numbers from 1 to ${MOST_SIDE}.`);
  }
  return grid;
}

const checkedBoard = (grid, cells) => ({ grid: checkedGrid(grid), cells: checkedCells(grid, cells) });

/** The grid that an address or the form names. */
function gridIn(fields) {
  const [rows, cols] = ["rows", "cols"].map((side) => Number(fields.get(side)));
  return { rule: parseRule(fields.get("rule") ?? LIFE), topology: fields.get("topology") ?? "bounded", rows, cols };
}

/** The cells in the middle of a grid that has room for them, and is no smaller than this one.
    On the plane they may reach beyond its rows and columns. */
function centredOn(grid, cells) {
  const box = boundsOf(cells);
  const fits = grid.topology !== "plane" && box.rows <= grid.rows && box.cols <= grid.cols;
  const [rows, cols] = ["rows", "cols"].map((side) => (fits ? grid[side] : Math.min(Math.max(grid[side], box[side] + 2 * ROOM), MOST_SIDE)));
  const corner = cellAt((rows >> 1) - (box.rows >> 1), (cols >> 1) - (box.cols >> 1));
  return checkedBoard({ ...grid, rows, cols }, moved(cells, corner - box.corner));
}

/** How far to move some rows or columns, so that as many as can be are from 0 up to `side`. */
function shiftFor(lines, side) {
  let [shift, most, first] = [0, lines.filter((line) => line >= 0 && line < side).length, 0];
  inOrder(lines).forEach((line, last) => {
    while (line - lines[first] >= side) first++;
    if (last - first >= most) [shift, most] = [Math.max(-lines[first], Math.min(0, side - 1 - line)), last - first + 1];
  });
  return shift;
}

/** A board's cells on another grid. They move only to save some, and those that lie across a torus's seam may be joined. */
function carriedTo(grid, board) {
  if (grid.topology === "plane") return board.cells;
  const slid = (cells) => {
    const across = moved(cells, shiftFor(cells.map(colOf), grid.cols));
    const kept = across.filter((cell) => colOf(cell) >= 0 && colOf(cell) < grid.cols);
    return within(grid, moved(kept, cellAt(shiftFor(kept.map(rowOf), grid.rows), 0)));
  };
  const plain = slid(board.cells);
  const joined = board.grid.topology === "torus" && plain.length < board.cells.length ? slid(cutOpen(board.cells, board.grid)) : [];
  return joined.length > plain.length ? joined : plain;
}

function boardAt(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const known = ["rule", "topology", "rows", "cols", "margin", "top", "left", "board"];
  const stray = [...fields.keys()].find((name) => !known.includes(name));
  if (stray !== undefined) throw new Error(`There is no setting “${stray}”.`);
  const [top, left] = ["top", "left"].map((name) => Number(fields.get(name) ?? fields.get("margin")));
  if (![top, left].every((n) => Number.isInteger(n) && Math.abs(n) < ROW / 4)) throw new Error("A margin is a whole number.");
  const [grid, { cells }] = [gridIn(fields), parseRuns(fields.get("board") ?? "")];
  const unsized = grid.topology === "plane" && !fields.has("rows") && !fields.has("cols");
  return unsized ? centredOn(grid, cells) : checkedBoard(grid, moved(cells, cellAt(top, left)));
}

function hashOf({ grid, cells }) {
  const { corner } = boundsOf([0, ...cells]);
  const place = corner ? `&top=${rowOf(corner)}&left=${colOf(corner)}` : "";
  const size = `rows=${grid.rows}&cols=${grid.cols}${place}`;
  return `#rule=${grid.rule}&topology=${grid.topology}&${size}&board=${runsOf(moved(cells, -corner))}`;
}

/** A file runs where `identify` would run it. Bare runs name no place, and go on the `present` grid. */
function boardIn({ grid, cells, bare }, present) {
  if (bare) return centredOn(present, cells);
  return grid.topology === "plane" ? centredOn({ ...grid, rows: 1, cols: 1 }, cells) : checkedBoard(grid, cells);
}
