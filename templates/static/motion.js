// One clock for all the small pictures. Only those on screen are stepped.
"use strict";

const motion = (() => {
  const reduced = matchMedia("(prefers-reduced-motion: reduce)");
  const button = byId("motion");
  const onScreen = new Set();
  const advances = new WeakMap();
  const listeners = [];
  let allowed, clock;

  function advancer(svg) {
    const pattern = parseSeed(svg.dataset.seed);
    const [at, paint] = [runner(pattern), painter(svg, pattern)];
    let time = 0;
    return () => paint(at(++time), time);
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
    if (on) clock = setInterval(tick, 400);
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
