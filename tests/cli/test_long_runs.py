import signal

import pytest

from lifecat import Catalogue
from support import advance, contents, lifecat, progress, refused, started


@pytest.mark.slow
def test_a_census_stopped_in_every_way_ends_as_an_unbroken_one(tmp_path, long_census):
    (command, whole), db = long_census, tmp_path / "lifecat.db"
    for stop in (signal.SIGKILL, signal.SIGINT, signal.SIGTERM):
        process = started(*command, "--jobs", 1, "--db", db, slowly=True)
        reached = advance(db)
        process.send_signal(stop)
        errors = process.communicate()[1]
        assert process.returncode == (-stop if stop == signal.SIGKILL else 130)
        assert "Traceback" not in errors
        assert ("resumes" in errors) == (stop != signal.SIGKILL)
        assert reached <= progress(db) < 1

    partial = lifecat("query", "--rows", 6, "--cols", 5, "--count", "--db", db)
    assert partial.returncode == 0
    assert "% searched" in partial.stderr
    assert "lifecat populate --rows 5 --cols 6" in partial.stderr
    assert "% searched" in lifecat("stats", "--db", db).stdout
    assert "Incomplete" in refused(lifecat("stats", "--rows", 5, "--cols", 6, "--db", db))

    assert lifecat(*command, "--db", db).returncode == 0
    assert contents(db) == whole


@pytest.mark.slow
def test_runs_of_the_same_and_of_other_grids_on_one_store_leave_it_right(empty, db):
    ranges = ("4-5", "4-5", "2-3")
    runs = [started("populate", "--rows", rows, "--cols", 4, "--db", empty) for rows in ranges]
    for run in runs:
        errors = run.communicate()[1]
        assert run.returncode == 0, errors
    with Catalogue(db.with_name("alone.db")) as alone:
        alone.populate("2-5", 4)
    assert contents(empty) == contents(db.with_name("alone.db"))
