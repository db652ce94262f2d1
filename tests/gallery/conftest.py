"""One varied catalogue and its gallery, shared by the gallery's tests."""

import numpy as np
import pytest

import naive
from lifecat import Catalogue
from lifecat.census.filter import Filter
from lifecat.census.scope import Question
from lifecat.life.grid import Grid
from lifecat.life.rule import Rule
from lifecat.patterns.canonical import pattern_of
from lifecat.store import censuses, patterns
from lifecat.store.database import Database
from support import made_once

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
    database, begun = Database(path), Question(Grid(3, 9))
    with database.writing() as connection:
        patterns.save(connection, [reached(*extra) for extra in EXTRAS])
        censuses.begin(connection, begun, "v")
        censuses.record(connection, begun, [(0, 1)], 0.25)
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
