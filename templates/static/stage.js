// The playground's picture of its board. On the plane the view widens and moves to follow the cells.
"use strict";

const MOST_SIDE = 100;
const ALL_WALLS = 0o757;
const ROOM = 6; // cells that are left around a pattern on the plane

/** A view of at least this size, with the cells in its middle. */
function viewAround(cells, least) {
  const box = boundsOf(cells);
  const [rows, cols] = ["rows", "cols"].map((side) => Math.min(Math.max(least[side], box[side] + 2 * ROOM), MOST_SIDE));
  return { corner: box.corner - cellAt((rows - box.rows) >> 1, (cols - box.cols) >> 1), rows, cols };
}

/** The cells that are near the middle one, which leaves out the ships that have got away. */
function coreOf(cells) {
  const [row, col] = [rowOf, colOf].map((of) => inOrder(cells.map(of))[cells.length >> 1]);
  const near = (cell) => Math.max(Math.abs(rowOf(cell) - row), Math.abs(colOf(cell) - col)) < MOST_SIDE / 2 - ROOM;
  return cells.some(near) ? cells.filter(near) : cells.slice(0, 1);
}

const stage = (() => {
  const holder = byId("stage");
  let [view, drawnAs, paint] = [null, "", null];

  /** Show a generation of a board on its grid. Returns how many of its cells are out of view. */
  function show(cells, { topology, rows, cols }, time) {
    const seen = (some) => within(view, moved(some, -view.corner));
    if (!time || topology !== "plane") view = { corner: 0, rows, cols };
    else if (seen(cells).length < cells.length) {
      const core = coreOf(cells);
      if (seen(core).length < core.length) view = viewAround(core, view);
    }
    const grid = { topology, rows: view.rows, cols: view.cols, walls: topology === "bounded" ? ALL_WALLS : 0 };
    if (JSON.stringify(grid) !== drawnAs) {
      holder.replaceChildren(picture(grid, []));
      [drawnAs, paint] = [JSON.stringify(grid), painter(holder.firstChild, grid)];
    }
    paint(seen(cells));
    return cells.length - seen(cells).length;
  }

  function fillScreen(on) {
    byId("screen").classList.toggle("full", on);
    byId("full").textContent = on ? "Leave full screen" : "Full screen";
    if (on) byId("screen").requestFullscreen?.().catch(() => {}); // without it, the window is filled
    else if (document.fullscreenElement) document.exitFullscreen();
  }

  byId("full").onclick = () => fillScreen(!byId("screen").matches(".full"));
  document.onfullscreenchange = () => document.fullscreenElement || fillScreen(false);
  addEventListener("keydown", ({ key }) => key === "Escape" && fillScreen(false));
  return { show, view: () => view };
})();
