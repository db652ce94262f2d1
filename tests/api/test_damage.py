"""A catalogue that has lost rows, or has rows that make no sense, proves nothing by them."""

import shutil
import sqlite3
import warnings
from contextlib import closing

import pytest

from lifecat import Catalogue
from lifecat.errors import IncompleteWarning
from lifecat.store import censuses
from lifecat.store.schema import PATTERNS
from support import DATA, catalogue_of, contents, copied, execute, lifecat, progress, refused

GRID = ("--rows", 4, "--cols", 5)


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return catalogue_of(tmp_path_factory, "four_by_five", "--rows 4 --cols 5")


def test_a_lost_row_unproves_its_census_until_it_is_searched_again(sound, empty):
    db = copied(sound, empty)
    assert execute(db, "DELETE FROM patterns WHERE period = 18") == 1
    for smaller in (GRID, ("--rows", 3, "--cols", 3, "--free")):
        note = lifecat("query", *smaller, "--period", 18, "--db", db).stderr
        assert "4×5 is damaged" in note and "proved" not in note and "occurs" not in note
    assert "damaged" in refused(lifecat("stats", *GRID, "--db", db))
    assert "damaged" in lifecat("stats", "--db", db).stdout
    assert "searched in" in lifecat("populate", *GRID, "--db", db).stdout
    assert contents(db) == contents(sound)


def test_a_repair_does_not_certify_a_row_that_was_added(sound, db):
    copied(sound, db)
    columns = ", ".join("'xs4_ff'" if c.name == "id" else c.name for c in PATTERNS.columns)
    execute(db, f"INSERT INTO patterns SELECT {columns} FROM patterns WHERE id = 'xs4_33'")
    assert lifecat("populate", *GRID, "--db", db).returncode == 0
    assert contents(db) == contents(sound)


def _leave_unfinished(db):
    """As if the search of 4×5 had been stopped before its last unit."""
    execute(db, "UPDATE censuses SET digest = NULL, finished = '0-fffff', progress = 0.9")


def test_a_row_lost_from_an_unfinished_census_is_missed_though_others_are_added(sound, db):
    _leave_unfinished(copied(sound, db))
    execute(db, "DELETE FROM patterns WHERE id = 'xs4_33'")
    execute(db, "UPDATE censuses SET patterns = 64")  # so the block is still to be found
    execute(db, "DELETE FROM patterns WHERE period = 18")
    with Catalogue(db) as catalogue:
        catalogue.populate(2, 2)
        assert [fault[:35] for fault in catalogue.verify()] == [
            "census of 4×5: patterns have been l"
        ]
        catalogue.populate(4, 5)
        assert catalogue.verify() == []
        assert catalogue.count(rows=4, cols=5) == 65


def test_a_row_lost_during_the_search_is_found_again(sound, db, monkeypatch):
    def save(connection, found, save=censuses.save):
        save(connection, found)
        if connection.exec_driver_sql("DELETE FROM patterns WHERE period = 18").rowcount:
            monkeypatch.undo()

    monkeypatch.setattr(censuses, "save", save)
    with Catalogue(db) as catalogue:
        catalogue.populate(4, 5)
    assert contents(db) == contents(sound)
    assert censuses.save.__module__ == censuses.__name__  # So the row was lost.


@pytest.mark.parametrize("lost", [False, True])
def test_a_census_that_the_last_release_left_unfinished_keeps_its_work_and_is_checked(
    db, long_census, lost
):
    shutil.copy(DATA / "catalogues" / "0002-unfinished.db", db)
    with closing(sqlite3.connect(db)) as raw:
        (before,) = raw.execute("SELECT progress FROM censuses").fetchone()
    assert progress(db) == before > 0
    if lost:
        assert execute(db, "DELETE FROM patterns WHERE id = (SELECT min(id) FROM patterns)") == 1
    result = lifecat(*long_census[0], "--db", db)
    assert ("damaged" in result.stderr) == lost
    assert contents(db) == long_census[1]


@pytest.mark.parametrize(
    "change",
    [
        *(f"censuses SET {x}" for x in ("symmetry = 'Z9'", "finished = 'lots'", "rule = 'b3s23'")),
        *(
            f"censuses SET {x}"
            for x in ("rows = 0", "period = 'x'", "patterns = NULL", "progress = 'x'")
        ),
        *(
            f"patterns SET {x} WHERE period = 1"
            for x in ("cells = x''", "walls = 'x'", "height = 0")
        ),
        "patterns SET symmetry_group = 0",
    ],
)
def test_verify_reports_a_row_that_makes_no_sense_and_other_commands_point_to_it(sound, db, change):
    execute(copied(sound, db), f"UPDATE {change}")
    checked = lifecat("verify", "--db", db)
    assert checked.returncode == 1 and checked.stdout
    for command in (["query"], ["export"], ["gallery", "--out", db.parent / "site"]):
        assert "lifecat verify" in refused(lifecat(*command, "--db", db))


def test_python_warns_of_an_answer_that_is_not_proved(sound):
    with Catalogue(sound) as catalogue:
        for ask in (catalogue.count, catalogue.query):
            with pytest.warns(IncompleteWarning, match="7×7 has not been searched") as caught:
                ask(rows=7, cols=7)
            assert caught[0].filename == __file__
        with warnings.catch_warnings(action="error"):
            assert catalogue.count(rows=5, cols=4) == catalogue.count() == 65
