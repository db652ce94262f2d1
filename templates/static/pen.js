// What mouse, fingers and keys do on the playground's board: draw, and move the view.
// One finger only taps, so that it can scroll the page, until it is told to draw. Two move the view.
"use strict";

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const ZOOM = 1.5; // for a press of a key or a button
const STRIDE = 60; // pixels that a key moves the view

/** The keys that move the view, wherever the focus is. */
const VIEW_KEYS = {
  "]": () => stage.zoom(ZOOM),
  "[": () => stage.zoom(1 / ZOOM),
  f: stage.fit,
  F: stage.fit,
};
for (const [key, step] of Object.entries(STEPS)) {
  VIEW_KEYS[`Shift+${key}`] = () => stage.pan(...step.map((way) => (way * STRIDE) / stage.scale()));
}

/** `isAlive(cell)` tells a cell's state. `draw(cells, alive, begins)` sets some, as part of a stroke.
    `prepare()` comes first at each press, and tells whether that may draw. */
function startPen({ prepare, isAlive, draw, endStroke, cancelStroke }) {
  const [holder, fingerDraws] = [byId("stage"), byId("finger")];
  const pressed = new Map(); // the latest event of each pointer that is down
  let [cursor, stroke, taps, drags] = [0, null, false, false];

  const nearest = ({ row, col }) => cellAt(Math.round(row), Math.round(col));
  const cellUnder = (event) => nearest(stage.placeOf(event));
  const isSeen = (cell) => stage.seen([cell]).length > 0;
  const onPlane = () => stage.grid().topology === "plane";
  const tooFar = () => onPlane() && stage.scale() < DOT; // to hit a cell

  /** The cells of a straight line, since a quick drag is reported only here and there. */
  function line(from, to) {
    const [down, across] = [rowOf(to - from), colOf(to - from)];
    const length = Math.max(Math.abs(down), Math.abs(across), 1);
    return upTo(length + 1).map((n) => from + cellAt(Math.round((n * down) / length), Math.round((n * across) / length)));
  }

  function toggle(cell) {
    draw([cell], !isAlive(cell), true);
    endStroke();
  }

  /** A cursor that the view has left behind starts again from its middle. One that walks out takes the view along. */
  function moveCursor(down = 0, across = 0) {
    cursor = (isSeen(cursor) ? cursor : nearest(stage.view())) + cellAt(down, across);
    if (!onPlane()) [cursor] = wrappedOn(stage.grid(), [cursor]);
    if (!isSeen(cursor)) stage.pan(rowOf(cursor) - stage.view().row, colOf(cursor) - stage.view().col);
    const [row, col] = [rowOf(cursor), colOf(cursor)];
    layer(holder.firstChild, "cursor").setAttribute("d", `M${col - 0.05} ${row - 0.5}h1v1h-1z`);
    byId("cell").textContent = `Row ${row + 1}, column ${col + 1}: ${isAlive(cursor) ? "alive" : "dead"}`;
  }

  /** The point between the pointers that are down, and how far apart they are. */
  function grip() {
    const [one, other = one] = pressed.values();
    const [clientX, clientY] = ["clientX", "clientY"].map((axis) => (one[axis] + other[axis]) / 2);
    return { clientX, clientY, spread: Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY) || 1 };
  }

  /** The place that was under the grip stays under it. */
  function drag(before, after) {
    const from = stage.placeOf(before);
    stage.zoom(after.spread / before.spread, from);
    const to = stage.placeOf(after);
    stage.pan(from.row - to.row, from.col - to.col);
  }

  function lift(event, finish) {
    pressed.delete(event.pointerId);
    if (stroke) finish();
    stroke = null;
  }

  holder.onfocus = () => holder.classList.toggle("keyed", holder.matches(":focus-visible")) && moveCursor();
  holder.onblur = () => holder.classList.remove("keyed");
  holder.onkeydown = (event) => {
    if (!holder.matches(".keyed") || event.shiftKey || !(event.key in STEPS || event.key === "Enter")) return;
    event.preventDefault();
    if (event.key === "Enter" && isSeen(cursor)) toggle(cursor);
    moveCursor(...(STEPS[event.key] ?? []));
  };

  holder.onpointerdown = (event) => {
    if (event.isPrimary) pressed.clear();
    else lift(event, cancelStroke);
    pressed.set(event.pointerId, event);
    holder.setPointerCapture(event.pointerId);
    holder.classList.remove("keyed");
    const scrolls = event.pointerType !== "mouse" && fingerDraws.ariaPressed !== "true";
    drags = !event.isPrimary || (!scrolls && (event.button > 0 || event.shiftKey || tooFar()));
    const ready = !drags && prepare() && !tooFar();
    const cell = cellUnder(event);
    taps = ready && scrolls;
    if (!ready || taps || !isSeen(cell)) return;
    stroke = { last: cell, alive: !isAlive(cell) };
    draw([cell], stroke.alive, true);
  };
  holder.onpointermove = (event) => {
    if (!pressed.has(event.pointerId)) return;
    const [before, cell] = [grip(), cellUnder(event)];
    pressed.set(event.pointerId, event);
    if (drags) drag(before, grip());
    if (!stroke || cell === stroke.last) return;
    draw(stage.seen(line(stroke.last, cell)), stroke.alive, false);
    stroke.last = cell;
  };
  holder.onpointercancel = (event) => lift(event, cancelStroke);
  holder.onpointerup = (event) => lift(event, endStroke);
  holder.onclick = (event) => taps && isSeen(cellUnder(event)) && toggle(cellUnder(event));
  holder.oncontextmenu = (event) => event.preventDefault();
  holder.addEventListener("mousedown", (event) => event.button === 1 && event.preventDefault()); // or some browsers would scroll
  // Where the view can zoom no further, the wheel scrolls the page. A trackpad's pinch comes as a wheel with Ctrl.
  holder.onwheel = (event) => {
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 3 : 1);
    if (stage.zoom(ZOOM ** Math.max(-1, Math.min(-pixels / 120, 1)), stage.placeOf(event)) || event.ctrlKey) event.preventDefault();
  };
  holder.addEventListener("touchmove", (event) => event.touches.length > 1 && event.preventDefault()); // or Safari would zoom the page
  fingerDraws.onclick = () => (fingerDraws.ariaPressed = String(holder.classList.toggle("drawing")));
  for (const [id, key] of Object.entries({ closer: "]", further: "[", fit: "f" })) byId(id).onclick = VIEW_KEYS[key];
}
