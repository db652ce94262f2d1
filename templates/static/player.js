// The player on a pattern's page, with its strip of phases and its chart.
"use strict";

function startPlayer(svg) {
  const pattern = parseSeed(svg.dataset.seed);
  const [at, paint] = [runner(pattern), painter(svg, pattern)];
  const [slider, strip, chart] = ["phase", "strip", "chart"].map(byId);

  function show(time) {
    const phase = wrapped(time, pattern.period);
    paint(at(time), time);
    slider.value = phase;
    byId("counter").textContent = `${phase} / ${pattern.period}`;
    for (const list of [strip, chart]) {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      list.children[phase]?.setAttribute("aria-current", "true");
    }
    const current = strip.children[phase];
    if (current && !strip.matches(":hover")) {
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

async function copyRle() {
  let copied = true;
  try {
    await navigator.clipboard.writeText(`${byId("rle").textContent}\n`);
  } catch {
    getSelection().selectAllChildren(byId("rle")); // plain HTTP has no clipboard interface
    copied = document.execCommand("copy");
  }
  byId("copy").textContent = copied ? "Copied" : "Selected: now copy it";
  setTimeout(() => (byId("copy").textContent = "Copy"), 2000);
}

byId("copy").hidden = false;
byId("copy").onclick = copyRle;
document.querySelectorAll("#stage svg[data-seed]").forEach(startPlayer);
