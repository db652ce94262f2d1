"""One varied catalogue and its gallery, and a browser to see it in."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import numpy as np
import pytest
from playwright.sync_api import sync_playwright

import naive
from lifecat import Catalogue
from lifecat.census.filter import Filter
from lifecat.census.scope import Question
from lifecat.life.grid import Grid
from lifecat.life.rule import Rule
from lifecat.patterns.canonical import pattern_of
from lifecat.patterns.columns import Columns
from lifecat.search.censuses import results
from lifecat.store import censuses, patterns
from lifecat.store.database import Database
from support import made_once, program

EXTRAS = [
    ("B3/S23", "oo.....oo / oo.....oo / ......... / ......... / ...ooo... / ........."),
    ("B1/S1", "o..........."),  # period 126
    ("B1/S1", "o................."),  # period 1,022
    ("B1/S3", "oo / oo"),  # spills at its corners alone
]


def reached(rule, picture):
    board = [[cell == "o" for cell in row] for row in picture.split(" / ")]
    size = len(board), len(board[0])
    cycle = naive.cycle_reached(naive.cells_of(board), *size, rule)
    return pattern_of(np.array([naive.board_of(cells, *size) for cells in cycle]), Rule(rule))


def _fill(folder):
    path = folder / "secret-place.db"
    with Catalogue(path) as catalogue:
        catalogue.populate("4-5", "4-5")
        catalogue.populate(5, 6, period="1-2")
        catalogue.populate(8, 8, symmetry="D8")
        catalogue.populate(5, 5, topology="torus")
        catalogue.populate(4, 5, rule="HighLife")
        catalogue.populate(4, 4, rule="tlife")
        catalogue.populate(5, 6, period="1-4", spaceships=True)
        catalogue.fates(4, "4-5")
        catalogue.fates(4, 4, topology="torus")
        catalogue.fates(3, 6, sample=500)
    database, begun = Database(path), Question(Grid(3, 9))
    with database.writing() as connection:
        patterns.save(connection, Columns.of([reached(*extra) for extra in EXTRAS]))
        censuses.RUNS.begin(connection, begun, "v", **results.clear(connection, begun, False))
        censuses.RUNS.record(connection, begun, [(0, 1)], 0.25)
    database.close()


@pytest.fixture(scope="session")
def varied(tmp_path_factory):
    """Complete, narrow and partial censuses, several rules, both topologies and long cycles."""
    return made_once(tmp_path_factory, "varied", _fill) / "secret-place.db"


@pytest.fixture(scope="session")
def stored(varied):
    database = Database(varied)
    with database.reading() as connection:
        yield list(patterns.find(connection, Filter()))
    database.close()


@pytest.fixture(scope="session")
def publish(varied):
    def publish(out, **options):
        with Catalogue(varied) as catalogue:
            catalogue.gallery(out, **options)
        return out

    return publish


@pytest.fixture(scope="session")
def site(tmp_path_factory, publish):
    """Its data is cut into many small files, as a large catalogue's is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lifecat.gallery.site._CARDS", 100)
        patch.setattr("lifecat.gallery.site._PORTRAITS", 50)
        folder = made_once(tmp_path_factory, "published", lambda x: publish(x / "some where/site"))
    return folder / "some where/site"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="module")
def served(site):
    handler = partial(QuietHandler, directory=site.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{quote(site.parent.name)}/{site.name}/"
        server.shutdown()


@pytest.fixture
def disk(site):
    return site.as_uri() + "/"


@pytest.fixture(params=["disk", "served"])
def root(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def visit(browser, served):
    """Opens a page. Any console error, or request beyond the site, fails the test."""
    contexts, faults = [], []

    def visit(url, *, reduced_motion="reduce", fake_clock=False, **options):
        contexts.append(browser.new_context(reduced_motion=reduced_motion, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda m: faults.append(m.text) if m.type == "error" else None)
        page.on("request", lambda r: r.url.startswith(("file:", served)) or faults.append(r.url))
        if fake_clock:
            page.clock.install()
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not faults
