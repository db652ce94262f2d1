// Jumping to any page of a list.
"use strict";

for (const form of document.querySelectorAll(".pager form")) {
  form.hidden = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    const page = form.querySelector("input").valueAsNumber;
    location.href = form.dataset.first.replace(/\.html$/, `${page > 1 ? `-page-${page}` : ""}.html`);
  };
}
