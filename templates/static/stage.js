// The playground's picture of its board. The view changes only when it is asked to.
"use strict";

const ALL_WALLS = 0o757;
const ROOM = 6; // cells that are left around a pattern on the plane
const [NARROWEST, WIDEST] = [5, ROW / 16]; // cells across a view
const [SQUARE, DOT] = [5, 2]; // pixels: the least for a cell to be drawn apart from the next, and to be seen

const stage = (() => {
  const holder = byId("stage");
  // A view is the rectangle around `row` and `col` that the picture must show. It may show more along one axis.
  let [view, grid, cells, paint, onChange] = [null, null, [], null, () => {}];
  const clamped = (number, low, high) => Math.max(low, Math.min(number, high));
  const svg = () => holder.firstChild;
  const onPlane = () => grid.topology === "plane";

  /** The view of a rectangle of cells, with some to spare. */
  function around({ corner = 0, rows, cols }, spare = grid.topology === "torus" ? 3 : 2) {
    const [row, col] = [rowOf(corner) + (rows - 1) / 2, colOf(corner) + (cols - 1) / 2];
    return { row, col, rows: Math.max(rows + spare, 7), cols: Math.max(cols + spare, 7) };
  }

  /** The view of the whole grid, or of all the live cells of the plane. */
  function whole() {
    if (!onPlane() || !cells.length) return around(grid);
    const box = boundsOf(cells);
    return around(box, Math.max(2 * ROOM, Math.max(box.rows, box.cols) >> 4));
  }

  /** How many pixels a cell takes. */
  function scale({ rows, cols } = view) {
    const { width, height } = svg().getBoundingClientRect();
    return Math.min(height / rows, width / cols) || 1;
  }

  /** The rectangle of the cells that can be seen. */
  function inView() {
    const { width, height } = svg().getBoundingClientRect();
    const [[top, bottom], [left, right]] = [[view.row, height], [view.col, width]].map(([middle, pixels]) =>
      [-1, 1].map((way) => Math.round(middle + (way * (pixels / scale() - 0.1)) / 2)),
    );
    return { corner: cellAt(top, left), rows: bottom - top + 1, cols: right - left + 1 };
  }

  /** Those of some cells that are in view, and on the grid if there is one. */
  function seen(some) {
    const box = inView();
    return some.filter((cell) => isOn(box, cell - box.corner) && (onPlane() || isOn(grid, cell)));
  }

  function draw() {
    const [{ row, col, rows, cols }, pixels] = [view, scale()];
    svg().setAttribute("viewBox", [col + 0.45 - cols / 2, row - rows / 2, cols, rows].join(" "));
    svg().classList.toggle("far", pixels < SQUARE);
    svg().style.setProperty("--dot", Math.max(1, DOT / pixels));
    svg().classList.toggle("dots", pixels < DOT);
    const shown = seen(cells);
    if (onPlane()) {
      const box = inView();
      const lines = upTo(pixels < SQUARE ? 0 : box.rows).map((n) => `M${colOf(box.corner)} ${rowOf(box.corner) + n}h${box.cols}`);
      layer(svg(), "dead").setAttribute("d", lines.join(""));
      layer(svg(), "rotor").setAttribute("d", strokes(shown));
    } else paint(cells);
    onChange(cells.length, cells.length - shown.length);
  }

  /** Take a view, as far as its middle stays on the grid. */
  function look(wanted) {
    const [row, col] = [["row", "rows"], ["col", "cols"]].map(([axis, side]) => {
      if (onPlane()) return clamped(wanted[axis], -WIDEST, WIDEST);
      const play = Math.max(0, around(grid)[side] - wanted[side]) / 2;
      return clamped(wanted[axis], (grid[side] - 1) / 2 - play, (grid[side] - 1) / 2 + play);
    });
    view = { ...view, ...wanted, row, col };
    draw();
  }

  /** Begin with a board. Unless a view is given, it gets a new one that has all of it. */
  function open(board, given) {
    const next = { ...board.grid, walls: board.grid.topology === "bounded" ? ALL_WALLS : 0 };
    if (JSON.stringify(next) !== JSON.stringify(grid)) {
      holder.replaceChildren(picture(next.topology === "plane" ? { rows: 1, cols: 1 } : next, []));
      paint = painter(svg(), next);
    }
    [grid, cells] = [next, board.cells];
    view = given ?? { ...(within(grid, cells).length === cells.length ? around(grid) : whole()), opened: Math.random() };
  }

  /** Where a point of the screen is, in rows and columns. The middle of a cell has whole numbers. */
  function placeOf({ clientX, clientY }) {
    const { x, y, width, height } = svg().getBoundingClientRect();
    return { row: view.row + (clientY - y - height / 2) / scale(), col: view.col + (clientX - x - width / 2) / scale() };
  }

  /** Magnify about a place, which stays where it is on the screen. False if the view can go no further. */
  function zoom(wanted, { row, col } = view) {
    const least = scale(onPlane() ? { rows: WIDEST, cols: WIDEST } : around(grid));
    const by = clamped(wanted * scale(), Math.min(least, scale()), scale({ rows: NARROWEST, cols: NARROWEST })) / scale();
    look({ row: row + (view.row - row) / by, col: col + (view.col - col) / by, rows: view.rows / by, cols: view.cols / by });
    return Math.abs(by - 1) > 1e-6;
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
  new ResizeObserver(() => view && draw()).observe(holder);
  return {
    open,
    placeOf,
    scale,
    seen,
    zoom,
    view: () => view,
    grid: () => grid,
    fit: () => look(whole()),
    pan: (down, across) => look({ ...view, row: view.row + down, col: view.col + across }),
    show: (some) => ((cells = some), draw()),
    /** The listener is told after each drawing how many cells are alive, and how many of those are out of view. */
    follow: (listener) => (onChange = listener),
  };
})();
