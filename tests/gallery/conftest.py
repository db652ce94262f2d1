"""One varied catalogue and its gallery, shared by the gallery's tests."""

import numpy as np
import pytest

import naive
from lifecat import Catalogue
from lifecat.life.canonical import pattern_of
from lifecat.life.filter import Filter
from lifecat.life.grid import Grid
from lifecat.life.scope import Question
from lifecat.store import censuses, patterns
from lifecat.store.database import Database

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
    return pattern_of(np.array([naive.board_of(cells, *size) for cells in cycle]), rule)


@pytest.fixture(scope="session")
def db(tmp_path_factory):
    """Complete, narrow and partial censuses, several rules, both topologies and long cycles."""
    path = tmp_path_factory.mktemp("gallery") / "secret-place.db"
    with Catalogue(path) as catalogue:
        catalogue.populate("4-5", "4-5")
        catalogue.populate(5, 6, period="1-2")
        catalogue.populate(8, 8, symmetry="D8")
        catalogue.populate(5, 5, topology="torus")
        catalogue.populate(4, 5, rule="HighLife")
    database, begun = Database(path), Question(Grid(3, 9))
    with database.writing() as connection:
        patterns.save(connection, [reached(*extra) for extra in EXTRAS])
        censuses.begin(connection, begun, "v")
        censuses.record(connection, begun, "v", [(0, 1)], lambda _: 0.25)
    database.close()
    return path


@pytest.fixture(scope="session")
def stored(db):
    database = Database(db)
    with database.reading() as connection:
        yield list(patterns.find(connection, Filter()))
    database.close()


@pytest.fixture(scope="session")
def publish(db):
    def publish(out, **options):
        with Catalogue(db) as catalogue:
            catalogue.gallery(out, **options)
        return out

    return publish


@pytest.fixture(scope="session")
def site(db, publish):
    """Its data is cut into many small files, as a large catalogue's is."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("lifecat.gallery.site._CARDS", 100)
        patch.setattr("lifecat.gallery.site._SHEETS", 50)
        return publish(db.parent / "some where" / "site")
