"""What the tests in Chromium ask of a page."""

from playwright.sync_api import expect

import naive
from lifecat.gallery.pictures import seed_of
from lifecat.life.board import unpack
from support import cells_in_path

PATHS = "svg => Object.fromEntries([...svg.children].map(p => [p.classList, p.getAttribute('d')]))"
PHONE, LAPTOP = {"width": 360, "height": 640}, {"width": 1366, "height": 657}
expect.set_options(timeout=20_000)


def live(svg):
    paths = svg.evaluate(PATHS)
    return cells_in_path(paths.get("stator")) | cells_in_path(paths.get("rotor"))


def true_phases(p):
    """From the first phase as it is drawn, which on a torus may have been moved off the seam."""
    first = unpack(seed_of(p).cells, p.height, p.width)
    return naive.cycle_reached(naive.cells_of(first), p.height, p.width, p.rule, p.torus)


def find(stored, **wanted):
    return next(p for p in stored if all(getattr(p, key) == wanted[key] for key in wanted))


def found(page, number):
    """The ids or names that a finished search shows."""
    expect(page.locator("#status")).to_have_text(f"{number:,} pattern{'s' * (number != 1)}")
    return page.locator("#results :is(b, code)").all_text_contents()


def ready(page):
    if "search.html" in page.url:
        expect(page.locator("#status")).to_contain_text("patterns")
    expect(page.locator("h1:visible")).to_have_count(1)
