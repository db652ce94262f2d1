// Keeping the visitor's place. From disk, going back loads a page anew, which forgets the focus.
"use strict";

const linksTo = (href) => [...document.links].filter((link) => link.href === href);
const notePlace = (place) => history.replaceState({ ...history.state, ...place }, "");

function focusLinkFollowed() {
  const { href, nth } = history.state ?? {};
  linksTo(href)[nth]?.focus({ preventScroll: true });
}

/** For a page that scripts fill, which is still empty when the browser would restore its place. */
function returnToPlace() {
  history.scrollRestoration = "manual";
  if (history.state?.scrollY) scrollTo(0, history.state.scrollY);
  document.onscrollend = () => notePlace({ scrollY });
  focusLinkFollowed();
}

function noteLinkFollowed({ target }) {
  const link = target.closest("a[href]:not(.skip)");
  if (link) notePlace({ scrollY, href: link.href, nth: linksTo(link.href).indexOf(link) });
}

addEventListener("click", noteLinkFollowed, true);
addEventListener("pageshow", focusLinkFollowed);

// On some pages the address names a pattern or a board, so the skip link must leave it alone.
document.querySelector(".skip").onclick = (event) => {
  event.preventDefault();
  byId("main").focus();
};
