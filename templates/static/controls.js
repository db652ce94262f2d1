// The buttons and keys that run a board through time, on a pattern's page and in the playground.
"use strict";

/** `show(time)` draws a time, and returns the one that it drew. A page may have `moreKeys` of its own. */
function startControls(show, moreKeys) {
  const speed = byId("speed");
  let [time, playing, onScreen, byKeyboard, clock] = [0, false, true, false, undefined];

  function play(on) {
    playing = on;
    byId("play").textContent = on ? "Pause" : "Play";
    clearInterval(clock);
    if (on && onScreen) clock = setInterval(() => document.hidden || (time = show(time + 1)), 1000 / speed.value);
  }

  function stopAt(wanted) {
    play(false);
    time = show(wanted);
  }

  function hasten(by) {
    speed.selectedIndex = Math.max(0, Math.min(speed.selectedIndex + by, speed.length - 1));
    play(playing);
  }

  const keys = {
    " ": () => play(!playing),
    ArrowLeft: () => stopAt(time - 1),
    ArrowRight: () => stopAt(time + 1),
    "+": () => hasten(1),
    "=": () => hasten(1),
    "-": () => hasten(-1),
    0: () => (time = show(0)),
    ...moreKeys,
  };
  const actionOf = ({ key, shiftKey }) => (shiftKey && keys[`Shift+${key}`]) || (Object.hasOwn(keys, key) && keys[key]);

  /** Forms keep their keys, and Space presses a button that was reached by the keyboard. */
  function isOurs(event) {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const taken = target.closest("form") || (key === " " && byKeyboard && target.matches("button"));
    return actionOf(event) && onScreen && !(taken || ctrlKey || metaKey || altKey);
  }

  addEventListener("focusin", ({ target }) => (byKeyboard = target.matches(":focus-visible")));
  addEventListener("pointerdown", () => (byKeyboard = false));
  addEventListener("keyup", (event) => isOurs(event) && event.preventDefault());
  addEventListener("keydown", (event) => {
    if (event.defaultPrevented || !isOurs(event)) return;
    event.preventDefault();
    actionOf(event)();
  });
  byId("play").onclick = keys[" "];
  byId("back").onclick = keys.ArrowLeft;
  byId("forward").onclick = keys.ArrowRight;
  speed.onchange = () => play(playing);
  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1).isIntersecting;
    play(playing);
  }).observe(document.querySelector(".player"));

  byId("controls").hidden = false;
  return { play, stopAt };
}
