// The playground: a board that visitors draw, paste or throw. It is kept in the address, and every
// change to it can be undone.
"use strict";

const SLICE = 12; // milliseconds of work between two breaths of the page
const KEPT_CHANGES = 50; // that can still be undone after going back to the page, or reloading it
const NOTED_AFTER = 500; // milliseconds; browsers limit how often the history may be written
const [setting, paste, rleBox] = ["setting", "paste", "rle"].map(byId);
// The states that `present` gives, from before each change and each undoing.
const [undone, done] = ["undone", "done"].map((name) => [...(history.state?.[name] ?? [])]);
let [board, run, time, told, hurrying, noting, typedIn] = [null, null, 0, false, undefined, undefined, false];

// Running

function show(wanted) {
  stopHurrying();
  run.work(SLICE, wanted > 0 ? 2 * wanted + 32 : 0); // on the plane, the end is seen some time after it comes
  time = Math.max(0, Math.min(wanted, run.end?.unsettled ? run.end.generation : Infinity));
  stage.show(run.at(time));
  if (!typedIn) rleBox.value = rleOf(run.at(time), board.grid);
  if (!told && time > 0 && time >= run.end?.generation) tell();
  return time;
}

const controls = startControls(show, VIEW_KEYS);

stage.follow((alive, unseen) => {
  const census = counted(alive, "cell") + (unseen ? `, ${thousands(unseen)} out of view` : "");
  byId("counter").textContent = `Generation ${thousands(time)} · ${census}`;
  noting ??= setTimeout(noteState, NOTED_AFTER);
});

async function tell() {
  const ended = run;
  told = true;
  const nodes = await tellEnd(run.end, board.grid).catch((error) => [
    element("p", {}, `It has settled, but cannot be named. ${error.message} `, element("button", { onclick: tell }, "Try again")),
  ]);
  if (ended === run) byId("ending").replaceChildren(...nodes);
  if (document.activeElement === document.body) focusLinkFollowed();
}

/** Find the end and tell it, and then show it or else the `wanted` generation. */
function hurry(wanted) {
  run.work(4 * SLICE);
  if (run.end) {
    told = true;
    controls.stopAt(wanted ?? run.end.generation);
    return tell();
  }
  byId("finish").textContent = "Stop";
  byId("counter").textContent = `Running… generation ${thousands(run.reached)}`;
  hurrying = setTimeout(() => hurry(wanted));
}

function stopHurrying() {
  hurrying = clearTimeout(hurrying);
  byId("finish").textContent = "To the end";
}

const pause = () => controls.stopAt(hurrying ? run.reached : time);

// Changing the board

function warn(text = "", ...buttons) {
  byId("fault").replaceChildren(text, ...buttons, element("button", { onclick: () => warn(), ariaLabel: "Close" }, "×"));
  byId("fault").hidden = !text;
}

/** Start from a board, or take up a state of it that `present` gave. Without a view it gets a new one. */
function begin(next, state = {}) {
  [board, run, told] = [next, state.run ?? runOf(next.cells, next.grid), false];
  for (const [name, value] of Object.entries(next.grid)) setting.elements[name].value = value;
  byId("named").value = next.grid.rule;
  byId("named").value ||= "";
  document.title = document.title.replace(/^Playground( under \S+)?/, `Playground under ${next.grid.rule}`);
  byId("undo").ariaDisabled = String(!done.length);
  byId("redo").ariaDisabled = String(!undone.length);
  byId("ending").replaceChildren();
  warn();
  stage.open(next, state.view);
  controls.stopAt(state.told ? 0 : (state.time ?? 0));
  if (state.told) hurry(state.time);
}

const present = () => ({ hash: hashOf(board), run, time, told, view: stage.view() });

/** Keep all that a reload or a return to the page needs, but for runs, which are made again. */
function noteState() {
  noting = clearTimeout(noting);
  const stored = ({ run, ...rest }) => rest;
  const latest = (list) => list.slice(-KEPT_CHANGES).map(stored);
  if (!hurrying) notePlace({ now: stored(present()), done: latest(done), undone: latest(undone) });
}

function writeAddress() {
  history.replaceState(history.state, "", hashOf(board));
  noteState();
}

function remember() {
  done.push(present());
  undone.length = 0;
}

function change(next, state) {
  if (hashOf(next) !== hashOf(board)) remember();
  begin(next, state);
  writeAddress();
}

/** Go back to the latest state of one list, and put the present one on the other.
    The view stays, unless the change brought a new one. */
function retrace(from, to) {
  if (!from.length) return;
  to.push(present());
  const state = from.pop();
  begin(boardAt(state.hash), state.view.opened === stage.view().opened ? { ...state, view: stage.view() } : state);
  writeAddress();
}

/** Drawing makes the generation that is showing the start. */
function draw(some, alive, begins) {
  const cells = new Set(run.at(time));
  for (const cell of some) cells[alive ? "add" : "delete"](cell);
  if (begins) remember();
  begin({ ...board, cells: inOrder([...cells]) }, { view: stage.view() });
}

function changeGrid() {
  const grid = checkedGrid(gridIn(new FormData(setting)));
  const cells = carriedTo(grid, board);
  const lost = board.cells.length - cells.length;
  const onlyRule = ["topology", "rows", "cols"].every((name) => grid[name] === board.grid[name]);
  change({ grid, cells }, { view: onlyRule ? stage.view() : null });
  if (lost) warn(`${counted(lost, "cell")} fell outside the grid.`, element("button", { onclick: byId("undo").onclick }, "Bring back"));
}

const isEdited = (field) => field.value !== String(board.grid[field.name]);

/** Take what is typed in the form before a change of the board overwrites it. False if that brings a warning. */
function takeSetting() {
  if (![...setting.querySelectorAll("input")].some(isEdited)) return true;
  setting.querySelector(":focus")?.blur(); // only then does a field report its change
  return byId("fault").hidden;
}

/** What is typed in the RLE box stays there until it is loaded or discarded. */
function markTyped(typed) {
  typedIn = typed;
  byId("discard").hidden = !typed;
}

function loadRle() {
  const file = parseRle(rleBox.value);
  const next = boardIn(file, board.grid);
  markTyped(false);
  change(next);
  if (file.more) warn("The text holds another pattern; only the first was read.");
  byId("screen").scrollIntoView({ block: "nearest" });
}

/** Whether pasted text is meant as a new board, and not as a change to the text in the box. */
function isWholeBoard(text) {
  const selected = rleBox.selectionEnd - rleBox.selectionStart;
  const [hasHeader, hasCells] = [/\bx\s*=/i.test(text), /[$!]|\do/.test(text)];
  return selected === rleBox.value.length || (hasCells && (hasHeader || !(selected || typedIn)));
}

/** A handler whose faults are shown, and change nothing. */
const checked = (handler, opening = "") => (event) => {
  event?.preventDefault();
  try {
    handler();
  } catch (error) {
    warn(opening + error.message);
  }
};

/** Hand the board of the address, or else the gallery's own first board, to `begin` or to `change`.
    One that the visitor has come back to is as it was left. */
function followAddress(take) {
  const hash = location.hash || new URL(byId("playground").dataset.first, location).hash;
  const now = history.state?.now;
  checked(() => {
    const next = boardAt(hash);
    take(next, now?.hash === hashOf(next) ? now : {});
  }, "The board in this link cannot be shown. ")();
}

// The buttons and keys

byId("restart").onclick = () => controls.stopAt(0);
byId("finish").onclick = () => {
  const stops = hurrying;
  pause();
  if (!stops) hurry();
};
byId("undo").onclick = () => retrace(done, undone);
byId("redo").onclick = () => retrace(undone, done);
byId("clear").onclick = () => takeSetting() && change({ ...board, cells: [] }, { view: stage.view() });
byId("random").onclick = () => takeSetting() && change({ ...board, cells: everyCell(board.grid).filter(() => Math.random() < 0.5) });
byId("named").onchange = ({ target }) => (setting.elements.rule.value = target.value || setting.elements.rule.value);
setting.onchange = setting.onsubmit = checked(changeGrid);
paste.onsubmit = checked(loadRle);
paste.onreset = (event) => {
  event.preventDefault();
  markTyped(false);
  pause();
};
rleBox.oninput = () => markTyped(true);
rleBox.onfocus = () => controls.play(false); // or the text would change under the cursor
rleBox.addEventListener("beforeinput", (event) => {
  if (!/^insertFrom/.test(event.inputType) || !event.data || !isWholeBoard(event.data)) return;
  rleBox.value = event.data;
  markTyped(true);
  checked(loadRle)(event);
});
offerCopy(rleBox, pause);
addEventListener("click", ({ target }) => target.closest("a[href]") && noteState(), true);
addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  const { target } = event;
  const typing = target === rleBox || (target.matches("input") && isEdited(target));
  if (!["y", "z"].includes(key) || typing) return;
  event.preventDefault();
  byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
});
addEventListener("hashchange", () => {
  followAddress(change);
  byId("screen").scrollIntoView({ block: "nearest" });
});
startPen({
  prepare: takeSetting,
  isAlive: (cell) => run.at(time).includes(cell),
  draw,
  endStroke: writeAddress,
  cancelStroke: () => retrace(done, []),
});

byId("playground").hidden = false;
begin(boardAt("#rows=6&cols=6")); // A damaged link leaves this empty board, which cannot be taken for the one that was meant.
motion.follow((allowed) => allowed || pause());
followAddress(begin);
