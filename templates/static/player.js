// The player on a pattern's page. It keeps one board, so a cycle may be of any length.
"use strict";

const byId = (id) => document.getElementById(id);

function startPlayer(svg) {
  const pattern = parseSeed(svg.dataset.seed);
  const [step, paint] = [stepper(pattern), painter(svg, pattern)];
  const [speed, slider] = [byId("speed"), byId("phase")];
  const first = unpack(pattern.cells, pattern);
  let [board, time, playing, onScreen, clock] = [first, 0, false, true, undefined];

  function show(wanted) {
    wanted = (wanted + pattern.period) % pattern.period;
    if (wanted < time) [board, time] = [first, 0];
    for (; time < wanted; time++) board = step(board);
    paint(board);
    slider.value = time;
    byId("counter").textContent = `${time} / ${pattern.period}`;
    for (const list of [byId("strip"), byId("chart")]) {
      list.querySelector("[aria-current]")?.removeAttribute("aria-current");
      list.children[time]?.setAttribute("aria-current", "true");
    }
  }

  function play(on) {
    playing = on;
    byId("play").textContent = on ? "Pause" : "Play";
    clearInterval(clock);
    if (on && onScreen) clock = setInterval(() => document.hidden || show(time + 1), 1000 / speed.value);
  }

  function stopAt(wanted) {
    play(false);
    show(wanted);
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
    0: () => show(0),
  };
  document.addEventListener("keydown", (event) => {
    const taken = event.target.matches(event.key === " " ? "button, select" : "input, select");
    if (taken || !onScreen || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!Object.hasOwn(keys, event.key)) return;
    event.preventDefault();
    keys[event.key]();
  });
  byId("play").onclick = keys[" "];
  byId("back").onclick = keys.ArrowLeft;
  byId("forward").onclick = keys.ArrowRight;
  speed.onchange = () => play(playing);
  slider.max = pattern.period - 1;
  slider.oninput = () => stopAt(Number(slider.value));
  byId("strip").querySelectorAll("button").forEach((button, phase) => {
    button.disabled = false;
    button.onclick = () => stopAt(phase);
  });
  new IntersectionObserver((entries) => {
    onScreen = entries.at(-1).isIntersecting;
    play(playing);
  }).observe(svg);

  byId("controls").hidden = false;
  show(0);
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
