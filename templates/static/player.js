// The player on a pattern's page, with its strip of phases and its chart.
"use strict";

/** The function that draws a time. A spaceship flies over a field, and comes back at the far side. */
function projector(svg, pattern) {
  const at = runner(pattern);
  if (!pattern.move) {
    const paint = painter(svg, pattern);
    return (time) => paint(at(time));
  }
  const rows = Math.max(2 * Math.max(pattern.rows, pattern.cols), 15);
  const field = { rows, cols: Math.ceil(1.6 * rows) };
  const middle = cellAt((field.rows - pattern.rows) >> 1, (field.cols - pattern.cols) >> 1);
  const wide = picture(field, []);
  const paint = painter(wide, field);
  svg.replaceWith(wide);
  return (time) => {
    const [down, across] = pattern.move.map((length) => length * Math.floor(time / pattern.period));
    paint(wrappedOn(field, moved(at(time), middle + cellAt(down % field.rows, across % field.cols))));
  };
}

function startPlayer(svg) {
  const pattern = parseSeed(svg.dataset.seed);
  const project = projector(svg, pattern);
  const [slider, strip, chart] = ["phase", "strip", "chart"].map(byId);

  function show(time) {
    const phase = wrapped(time, pattern.period);
    project(time);
    slider.value = phase;
    byId("counter").textContent = `${phase} / ${pattern.period}`;
    for (const list of [strip, chart]) {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      list.children[phase]?.setAttribute("aria-current", "true");
    }
    const current = strip.children[phase];
    if (current && !strip.matches(":hover, :has(:focus-visible)")) {
      strip.scrollLeft = current.offsetLeft - (strip.clientWidth - current.offsetWidth) / 2;
    }
    return time;
  }

  const { play, stopAt } = startControls(show);
  slider.max = pattern.period - 1;
  slider.oninput = () => stopAt(Number(slider.value));
  for (const list of [strip, chart]) {
    [...list.children].forEach((item, phase) => (item.onclick = () => stopAt(phase)));
  }
  strip.querySelectorAll("button").forEach((button) => (button.disabled = false));
  strip.ontouchstart = () => play(false); // or it would scroll under the finger
  stopAt(0);
  motion.follow(play);
}

offerCopy(byId("rle"));
document.querySelectorAll("#stage svg[data-seed]").forEach(startPlayer);
