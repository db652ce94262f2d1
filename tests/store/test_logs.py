"""SQLite's write-ahead log: copies that lack one, crashes that leave one, and checkpoints."""

import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from lifecat import Catalogue
from lifecat.store import engines
from support import ROOT, contents, lifecat


@pytest.fixture
def vacuumed(db):
    """A copy that has no write-ahead log, and a reader that holds it for half a second."""
    lifecat("populate", "--rows", 2, "--cols", 2, "--db", db)
    copy = db.with_name("copy.db")
    with closing(sqlite3.connect(db)) as raw:
        raw.execute("VACUUM INTO ?", [str(copy)])
    with closing(sqlite3.connect(copy, isolation_level=None, check_same_thread=False)) as reader:
        reader.execute("BEGIN")
        assert reader.execute("SELECT count(*) FROM patterns").fetchone() == (1,)
        (leaving := threading.Timer(0.6, reader.rollback)).start()
        yield copy
        leaving.join()


def test_a_copy_gets_its_log_back_once_its_reader_has_gone(vacuumed):
    with Catalogue(vacuumed) as catalogue:
        assert catalogue.populate(4, 4)[0].tally.boards == 194
    with closing(sqlite3.connect(vacuumed)) as raw:
        assert raw.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_commit_waits_for_a_reader(vacuumed):
    engine = engines.file_engine(vacuumed, "mode=rw")
    with engines.transaction(engine, write=True) as db:
        db.exec_driver_sql("DELETE FROM patterns")
    engine.dispose()
    assert contents(vacuumed)[0] == []


@pytest.mark.slow
def test_the_documented_copy_is_whole_after_a_kill(db, tmp_path):
    killed = (
        "import lifecat, os; (c := lifecat.Catalogue()).populate(4, 4); os.kill(os.getpid(), 9)"
    )
    assert subprocess.run([sys.executable, "-c", killed], cwd=tmp_path).returncode == -9
    assert db.with_name("lifecat.db-wal").stat().st_size
    command = re.search("^python3 .*VACUUM.*", (ROOT / "docs/database.md").read_text(), re.M)[0]
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    with Catalogue(tmp_path / "copy.db") as copy:
        assert copy.stats(4, 4).boards == 194


def test_no_other_writer_can_commit_during_a_checkpoint(db):
    locked_out = []

    def try_to_write(connection, _cursor, statement, *_):
        raw = connection.connection.dbapi_connection
        assert raw.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(db, 0)) as other:
                with pytest.raises(sqlite3.OperationalError, match="locked"):
                    other.execute("BEGIN IMMEDIATE")
                locked_out.append(statement)

    event.listen(Engine, "before_cursor_execute", try_to_write)
    try:
        assert lifecat("populate", "--rows", 3, "--cols", 3, "--db", db).returncode == 0
    finally:
        event.remove(Engine, "before_cursor_execute", try_to_write)
    assert locked_out


def test_the_log_does_not_grow_with_the_number_of_commits(db):
    engine, sizes = engines.file_engine(db, "mode=rwc"), []
    engines.use_write_ahead_log(engine)
    for n in range(12):
        with engines.transaction(engine, write=True) as connection:
            connection.exec_driver_sql(f"CREATE TABLE t{n} AS SELECT zeroblob(100000)")
        sizes.append(db.with_name("lifecat.db-wal").stat().st_size)
    engine.dispose()
    assert sizes[-1] < 2 * sizes[0]
