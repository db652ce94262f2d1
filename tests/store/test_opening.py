import resource
import shutil
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath
from urllib.parse import quote

import psycopg
import pytest
from alembic.config import main as alembic
from alembic.script import ScriptDirectory

from lifecat import Catalogue, StoreError
from lifecat.store import engines
from lifecat.store.database import copy_at_revision, engine_for
from lifecat.store.engines import file_uri
from lifecat.store.location import locate
from lifecat.store.schema import REVISIONS
from support import (
    DATA,
    ROOT,
    catalogue_of,
    contents,
    execute,
    free_port,
    in_a_process,
    lifecat,
    progress,
    refused,
    started,
    unprivileged,
    wait_for,
)

POPULATE = ("populate", "--rows", 3, "--cols", 3)


@pytest.fixture(scope="module")
def as_written_today(tmp_path_factory):
    """What each catalogue in `data/catalogues` holds."""
    censuses = (
        *("--rows 4 --cols 5", "--rows 5 --cols 5 --topology torus"),
        *("--rows 4 --cols 4 --rule HighLife", "--rows 9 --cols 9 --symmetry D8"),
        "--rows 6 --cols 6 --period 2 --free",
    )
    return contents(catalogue_of(tmp_path_factory, "today", *censuses))


def _restored(revision, target, suffix=""):
    """A copy of a revision's fixture, on either database, not yet upgraded."""
    fixture = DATA / "catalogues" / f"{revision}{suffix}.db"
    if not locate(target).url:
        return shutil.copy(fixture, target)
    source = engines.file_engine(fixture, "immutable=1")
    server = engine_for(locate(target), create=True)
    with source.connect() as old, engines.transaction(server, write=True) as new:
        copy_at_revision(old, new, revision)
    source.dispose()
    return target


def test_the_list_of_revisions_is_that_of_the_migrations():
    scripts = ScriptDirectory(ROOT / "migrations").walk_revisions()
    assert tuple(script.revision for script in scripts)[::-1] == REVISIONS


@pytest.mark.parametrize("revision", REVISIONS)
def test_a_catalogue_of_each_revision_opens_whole(revision, empty, as_written_today):
    assert contents(_restored(revision, empty)) == as_written_today


def test_gardens_that_were_not_counted_are_null_in_old_catalogues_and_new(empty):
    db = _restored("0003", empty, "-fates")
    with Catalogue(db) as catalogue:
        assert catalogue.verify() == []
        catalogue.fates(2, 3, sample=10)
        with catalogue._database.reading() as connection:
            sql = "SELECT sample, gardens_of_eden FROM fates ORDER BY sample"
            assert connection.exec_driver_sql(sql).all() == [(0, 2927), (10, None), (1000, None)]


def test_an_older_catalogue_gains_the_names_that_it_lacks(empty):
    with Catalogue(empty) as catalogue:
        catalogue.add("snorkel loop", "lei")
        catalogue.add("snorkel loop", rule="HighLife")
        catalogue.add("snorkel loop", rows=9, cols=9, topology="torus")
    today = contents(empty)
    assert execute(empty, "UPDATE patterns SET name = NULL WHERE name IS NOT NULL") == 4
    execute(empty, "UPDATE alembic_version SET version_num = '0010'")
    assert contents(empty) == today


def test_the_alembic_command_upgrades_and_finds_the_models_in_step(empty):
    for command in (["upgrade", "head"], ["check"]):
        alembic(["-c", str(ROOT / "alembic.ini"), "-x", f"db={empty}", *command])
    with Catalogue(empty) as catalogue:
        assert catalogue.count() == 0


def test_patterns_stay_clustered_by_their_key_through_an_upgrade(tmp_path):
    db = _restored(REVISIONS[0], tmp_path / "old.db")
    contents(db)
    with closing(sqlite3.connect(db)) as raw:
        (sql,) = raw.execute("SELECT sql FROM sqlite_master WHERE name = 'patterns'").fetchone()
    assert "WITHOUT ROWID" in sql


@pytest.mark.slow
def test_several_processes_can_upgrade_at_once(empty, as_written_today):
    db = _restored(REVISIONS[0], empty)
    processes = [started("query", "--count", "--db", db) for _ in range(3)]
    assert len({process.communicate()[0] for process in processes}) == 1
    assert [process.returncode for process in processes] == [0] * 3
    assert contents(db) == as_written_today


@pytest.mark.slow
@pytest.mark.parametrize("revision", REVISIONS)
def test_a_read_only_file_is_queried_and_published_but_never_changed(revision, tmp_path):
    (folder := tmp_path / "shelf").mkdir()
    db = _restored(revision, folder / "lifecat.db")
    before = db.read_bytes()
    db.chmod(0o444)
    folder.chmod(0o555)

    def run(*arguments):
        return in_a_process(*arguments, "--db", db, before=unprivileged())

    assert "blinker" in run("query", "--period", 2).stdout
    if revision == REVISIONS[-1]:
        assert run("gallery", "--out", tmp_path / "site", "--period", 18).returncode == 0
        assert "read-only" in refused(run(*POPULATE))
    assert (db.read_bytes(), list(folder.iterdir())) == (before, [db])
    folder.chmod(0o755)


def test_a_read_only_server_with_an_old_schema_is_read_through_a_copy(postgres, as_written_today):
    _restored(REVISIONS[0], postgres)
    assert contents(f"{postgres}?options=-cdefault_transaction_read_only=on") == as_written_today
    with psycopg.connect(postgres) as raw:
        assert raw.execute("SELECT * FROM alembic_version").fetchall() == [(REVISIONS[0],)]


def test_only_populate_and_merge_create_a_store(tmp_path):
    for command in (["query"], ["stats"], ["verify"], ["gallery", "--out", "site"], ["merge", "x"]):
        assert "lifecat populate" in refused(lifecat(*command, cwd=tmp_path))
    assert "does not exist" in refused(lifecat(*POPULATE, "--db", "no/such.db", cwd=tmp_path))
    assert list(tmp_path.iterdir()) == []


def _text(path, _):
    path.write_text("Dear diary, " * 50)


def _foreign(path, _):
    with closing(sqlite3.connect(path)) as raw:
        raw.execute("CREATE TABLE recipes (name)")


def _newer(path, sound):
    execute(shutil.copy(sound, path), "UPDATE alembic_version SET version_num = '9999'")


def _truncated(path, sound):
    path.write_bytes(sound.read_bytes()[:20_000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (_text, "not a lifecat"),
        (_foreign, "not a lifecat"),
        (_newer, "newer"),
        (_truncated, "truncated"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_alone(tmp_path, small_grids, make, cause):
    make(db := tmp_path / "odd.db", small_grids)
    before = db.read_bytes()
    for command in (["query"], POPULATE):
        assert cause in refused(lifecat(*command, "--db", db))
    assert (db.read_bytes(), list(tmp_path.iterdir())) == (before, [db])


def test_odd_paths_and_sqlite_urls_name_the_same_file(tmp_path, monkeypatch):
    db = tmp_path / "a b#c%20d.db"
    monkeypatch.setenv("LIFECAT_DB", str(db))
    with Catalogue() as catalogue:
        catalogue.populate(3, 3)
    assert list(tmp_path.iterdir()) == [db]
    with Catalogue(f"sqlite:///{db.rename(tmp_path / 'plain.db')}") as catalogue:
        assert catalogue.count() == 5


def test_a_locked_file_can_be_read_and_says_why_it_cannot_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(engines, "PATIENCE", 0.1)
    with Catalogue(tmp_path / "lifecat.db") as catalogue:
        catalogue.populate(3, 3)
        with closing(sqlite3.connect(tmp_path / "lifecat.db", isolation_level=None)) as raw:
            raw.execute("BEGIN IMMEDIATE")
            assert catalogue.count() == 5
            with pytest.raises(StoreError, match="locked by another program"):
                catalogue.populate(4, 4)
        assert catalogue.populate(4, 4)[0].tally.boards == 194


@pytest.mark.slow
def test_a_full_disk_is_named_and_the_run_resumes(tmp_path):
    command = ("populate", "--rows", 3, "--cols", "10-12", "--db")
    assert lifecat(*command, tmp_path / "whole.db").returncode == 0

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    cramped = in_a_process(*command, tmp_path / "cramped.db", preexec_fn=little_room)
    assert cramped.returncode == 1
    assert "disk" in cramped.stderr.splitlines()[-1]
    assert "3×10: already complete" in lifecat(*command, tmp_path / "cramped.db").stdout
    assert contents(tmp_path / "cramped.db") == contents(tmp_path / "whole.db")


def test_a_lost_server_is_named_and_the_run_resumes(postgres_server, postgres, long_census):
    (command, whole), name = long_census, postgres.rpartition("/")[2]
    process = started(*command, "--jobs", 1, "--db", postgres, slowly=True)
    wait_for(lambda: progress(postgres))
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        errors = process.communicate()[1]
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert process.returncode == 1
    assert errors.splitlines()[-1].startswith("error: lost the connection")
    assert 0 < progress(postgres) < 1
    assert lifecat(*command, "--db", postgres).returncode == 0
    assert contents(postgres) == whole


def test_passwords_never_appear(postgres, tmp_path):
    password = locate(postgres).url.password
    results = [
        lifecat(*command, "--db", postgres)
        for command in (["stats"], POPULATE, ["stats"], ["gallery", "--out", tmp_path / "site"])
    ]
    assert [result.returncode for result in results] == [1, 0, 0, 0]
    for wrong in (
        postgres.replace(password, f"{password}x"),
        postgres.replace(password, f"a@{password}"),
        postgres.replace("://", ":/"),
        postgres.replace("postgresql", "mysql"),
        postgres.replace(f":{password}", "") + f"?password={password}x",
    ):
        refused(result := lifecat("query", "--db", wrong))
        results.append(result)
    results.append(lifecat("query", postgres))
    assert not any(password in result.stdout + result.stderr for result in results)
    assert password not in repr(Catalogue(postgres))
    files = (file for file in (tmp_path / "site").rglob("*") if file.is_file())
    assert not any(password.encode() in file.read_bytes() for file in files)


@pytest.fixture
def reader(db, monkeypatch):
    """A catalogue of 3×3, opened by a user who may not write it."""
    in_a_process(*POPULATE, "--db", db)
    monkeypatch.setattr("lifecat.store.database._writable", lambda _: False)
    with Catalogue(db) as catalogue:
        yield catalogue


@pytest.mark.slow
def test_a_reader_who_may_not_write_sees_each_later_state_whole(reader, db):
    assert reader.count() == 5
    in_a_process("populate", "--rows", 4, "--cols", 4, "--db", db)
    assert sum(reader.stats(4, 4).patterns.values()) == 34
    with closing(sqlite3.connect(db)) as owner:  # whose change stays in the log
        owner.execute("DELETE FROM patterns WHERE period = 3")
        owner.commit()
        assert reader.count() == 33
        for suffix in ("", "-wal"):
            shutil.copy(f"{db}{suffix}", db.with_name(f"copy.db{suffix}"))
    with Catalogue(db.with_name("copy.db")) as copy:
        assert copy.count() == 33


@pytest.mark.slow
def test_a_reader_who_may_not_write_is_told_of_a_change_in_mid_answer(reader, db):
    next(stream := reader.query())
    with closing(sqlite3.connect(db)) as owner:
        owner.execute("DELETE FROM patterns")
        owner.commit()
    with pytest.raises(StoreError, match="changed while it was being read"):
        list(stream)


def test_a_database_in_sql_ascii_and_every_form_of_libpq_url_work(postgres_server):
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as server:
        server.execute(
            "CREATE DATABASE plain TEMPLATE template0 ENCODING SQL_ASCII LOCALE_PROVIDER libc"
        )
        (folder,) = server.execute("SHOW unix_socket_directories").fetchone()
    assert lifecat(*POPULATE, "--db", f"{postgres_server}/plain").returncode == 0
    user, port = postgres_server.split("@")[0], postgres_server.rpartition(":")[2]
    for rest in (
        f"{quote(folder, safe='')}:{port}/plain",
        f"/plain?host={folder}&port={port}",
        f"127.0.0.1:{free_port()},127.0.0.1:{port}/plain?connect_timeout=9",
    ):
        assert lifecat("query", "--count", "--db", f"{user}@{rest}").stdout == "5\n"
    assert "USER@HOST:PORT/NAME, with" in refused(lifecat("query", "--db", f"{user}@a@b/c"))


def test_a_windows_path_becomes_a_uri_without_a_host():
    assert file_uri(PureWindowsPath(r"\\server\share\a b.db")) == "file:////server/share/a%20b.db"
    assert file_uri(PureWindowsPath(r"C:\life.db")) == "file:///C:/life.db"
