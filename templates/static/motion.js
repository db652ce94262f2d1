// One clock for all the small pictures. Only those on screen are stepped.
"use strict";

const motion = (() => {
  const TICK = 80; // milliseconds
  const SLOW = 5; // ticks for each phase of a cycle; a long run on the plane takes one
  const reduced = matchMedia("(prefers-reduced-motion: reduce)");
  const button = byId("motion");
  const onScreen = new Set();
  const advances = new WeakMap();
  const listeners = [];
  let [ticks, allowed, clock] = [0, false, undefined];

  /** Keep a spaceship in view, and let marks on the ground go by. */
  function track(svg, pattern, time) {
    const { move, period } = pattern;
    const own = move.map((length) => Math.trunc((length * (time % period)) / period));
    const [down, across] = own.map((n, axis) => n + move[axis] * Math.floor(time / period));
    const marked = (cell) => (rowOf(cell) + down) % 3 === 0 && (colOf(cell) + across) % 3 === 0;
    layer(svg, "rotor").setAttribute("transform", `translate(${-own[1]} ${-own[0]})`);
    svg.querySelector(".dead").after(layer(svg, "mark"));
    layer(svg, "mark").setAttribute("d", strokes(everyCell(pattern).filter(marked)));
  }

  function advancer(svg) {
    const pattern = parseSeed(svg.dataset.seed);
    const [at, paint] = [runner(pattern), painter(svg, pattern)];
    const slow = pattern.topology !== "plane" || pattern.move;
    let time = 0;
    return () => {
      if (slow && ticks % SLOW) return;
      paint(at(++time));
      if (pattern.move) track(svg, pattern, time);
    };
  }

  /** What the visitor chose on any page, and now chooses. A browser may refuse to keep it. */
  function remembered(choice) {
    try {
      if (choice) localStorage.setItem("lifecat-motion", choice);
      return localStorage.getItem("lifecat-motion");
    } catch {
      return null;
    }
  }

  const welcome = () => !reduced.matches && remembered() !== "paused";

  function tick() {
    ticks++;
    for (const svg of document.hidden ? [] : onScreen) {
      if (!advances.has(svg)) advances.set(svg, advancer(svg));
      advances.get(svg)();
    }
  }

  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) onScreen.add(target);
      else onScreen.delete(target);
    }
  });

  function allow(on) {
    allowed = on;
    button.textContent = on ? "Pause all" : "Play all";
    clearInterval(clock);
    if (on) clock = setInterval(tick, TICK);
    for (const listener of listeners) listener(on);
  }

  /** Animate the cards that are now on the page, and forget any others. */
  function watch() {
    observer.disconnect();
    onScreen.clear();
    for (const svg of document.querySelectorAll(":is(li, figure) svg[data-seed]")) observer.observe(svg);
  }

  /** Tell a listener, now and at each change, whether things may move. */
  function follow(listener) {
    listeners.push(listener);
    listener(allowed);
  }

  reduced.addEventListener("change", () => allow(welcome()));
  addEventListener("pageshow", (event) => event.persisted && allow(welcome()));
  button.addEventListener("click", () => {
    remembered(allowed ? "paused" : "playing");
    allow(!allowed);
  });
  button.hidden = false;
  allow(welcome());
  watch();
  return { watch, follow };
})();
