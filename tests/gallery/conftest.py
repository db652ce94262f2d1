"""One varied catalogue and its gallery, and a browser to see it in."""

import shutil
import threading
from contextlib import ExitStack
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import patch
from urllib.parse import quote

import numpy as np
import pytest
from jinja2 import Environment, FileSystemBytecodeCache
from playwright.sync_api import sync_playwright

import naive
from browsing import LAPTOP
from lifecat import Catalogue
from lifecat.life.grid import Grid
from lifecat.life.rule import Rule
from lifecat.patterns.canonical import pattern_of
from lifecat.patterns.columns import Columns
from lifecat.patterns.pattern import Origin
from lifecat.questions.filter import Filter
from lifecat.questions.scope import Question
from lifecat.search.results import CENSUSES
from lifecat.store import censuses, origins, patterns
from lifecat.store.database import Database
from support import made_once, program

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
EXTRAS = [
    ("B3/S23", "oo.....oo / oo.....oo / ......... / ......... / ...ooo... / ........."),
    ("B1/S1", "o..........."),  # period 126
    ("B1/S1", "o................."),  # period 1,022
    ("B3/S23", " / ".join(["oo.." * 130] * 2)),  # has a very long id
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
        catalogue.populate(period="1-2", max_population=8)
        catalogue.fates(4, "4-5")
        catalogue.fates(4, 4, topology="torus")
        catalogue.fates(3, 6, sample=500)
        catalogue.fates(5, 6, sample=300)
        catalogue.fates(3, 4, topology="plane")
        catalogue.fates(5, 5, topology="plane", sample=20)
        for side in (3, 4):
            catalogue.count_cycles(side, side, period=1, free=True)
    database, begun = Database(path), Question(Grid(3, 9))
    with database.writing() as connection:
        origins.save(connection, Columns.of([reached(*extra) for extra in EXTRAS]), Origin.ADD)
        censuses.RUNS.begin(connection, begun, "v", **CENSUSES.clear(connection, begun, False))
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
        yield list(origins.marked(connection, patterns.find(connection, Filter())))
    database.close()


@pytest.fixture(scope="session", autouse=True)
def compiled_templates(tmp_path_factory):
    """The templates are compiled only once, since that is half of a small build."""
    compiled = FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))
    with patch("lifecat.gallery.files.Environment", partial(Environment, bytecode_cache=compiled)):
        yield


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
    with (
        patch.multiple("lifecat.gallery.site", _CARDS=100, _PORTRAITS=50),
        patch("lifecat.gallery.shelves._HELD", 70),
    ):
        folder = made_once(tmp_path_factory, "published", lambda x: publish(x / "some where/site"))
    return folder / "some where/site"


@pytest.fixture(scope="session")
def merged_site(tmp_path_factory):
    """The gallery of a catalogue that has nothing but what came by a merge."""

    def make(folder):
        with Catalogue(folder / "a.db") as theirs, Catalogue(folder / "b.db") as ours:
            theirs.fates(4, 4)
            theirs.fates(3, 5, sample=50)
            theirs.fates(3, 3, topology="plane")
            theirs.populate(4, 5, period=2)
            ours.merge(theirs)
            ours.gallery(folder / "site")
            ours.gallery(folder / "selection", period=2)

    return made_once(tmp_path_factory, "merged", make) / "site"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def browser():
    """It can reach no other host, so a request beyond the site is an error in its console."""
    chromium = shutil.which("chromium-headless-shell") or program(
        "chromium"
    )  # the first is quicker
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[OFFLINE])


@pytest.fixture(scope="module")
def served(site):
    handler = partial(QuietHandler, directory=site.parent.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{quote(site.parent.name)}/{site.name}/"
        server.shutdown()


@pytest.fixture
def disk(site):
    return site.as_uri() + "/"


@pytest.fixture(scope="module")
def tab(browser):
    """A new tab costs more than most tests, so those that leave nothing behind share this one."""
    return browser.new_page(permissions=["clipboard-read", "clipboard-write"])


@pytest.fixture
def visit(browser, tab):
    """Opens a page. Any error in its console fails the test.

    With a fake clock, or any other option of a context, the page gets a tab of its own.
    """
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda m: faults.append(m.text) if m.type == "error" else None,
    }

    def visit(url, *, size=LAPTOP, motion="reduce", fake_clock=False, **options):
        page = tab
        if fake_clock or options:
            page = opened.enter_context(browser.new_context(**options)).new_page()
        for event, listener in listeners.items():
            page.on(event, listener)
            opened.callback(page.remove_listener, event, listener)
        if fake_clock:
            page.clock.install()
        if page.viewport_size != size:
            page.set_viewport_size(size)
        page.emulate_media(media="screen", color_scheme="light", reduced_motion=motion)
        if page.url.partition("#")[0] == url.partition("#")[0]:
            page.goto("about:blank")  # or it would not be loaded again
        page.goto(url)
        return page

    with ExitStack() as opened:
        yield visit
    assert not faults
