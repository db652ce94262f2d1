// From disk, a browser shows a JSON file and does not save it. So it is put together here.
"use strict";

async function saveJson(event) {
  event.preventDefault();
  const pieces = [];
  for (let n = 1; n <= event.target.closest("a").dataset.pieces; n++) {
    pieces.push(new Blob([await load(`json-${n}`)]));
  }
  const href = URL.createObjectURL(new Blob(pieces, { type: "application/json" }));
  element("a", { href, download: "catalogue.json" }).click();
}

if (location.protocol === "file:") {
  document.querySelector("[data-pieces]").onclick = (event) => saveJson(event).catch(showFailure);
}
