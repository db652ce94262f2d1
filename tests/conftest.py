import gc
import json
import os
import shutil
import sqlite3
import subprocess
import tempfile
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from unittest import mock

import psycopg
import pytest
import typer.main
from sqlalchemy import Pool, create_engine, event, inspect

from lifecat.run.estimates import Profile, profile_of
from lifecat.run.plans import Part, Plan, Yield
from lifecat.run.tasks import plan_for
from lifecat.store import database
from lifecat.store.schema import REVISIONS
from support import catalogue_of, contents, free_port, lifecat, made_once, program

PASSWORD = "s3cret-word"

gc.set_threshold(50_000)  # as the command does
typer.main.get_command = cache(typer.main.get_command)  # or each command would declare them all


@event.listens_for(Pool, "connect")
def _do_not_wait_for_the_disk(connection, _):
    if isinstance(connection, sqlite3.Connection):
        with suppress(sqlite3.DatabaseError):  # A bad file is for the product to find.
            connection.execute("PRAGMA synchronous = OFF")


def pytest_collection_modifyitems(config, items):
    if "gpu" not in config.option.markexpr:
        needing_a_card = [item for item in items if item.get_closest_marker("gpu")]
        config.hook.pytest_deselected(items=needing_a_card)
        items[:] = [item for item in items if item not in needing_a_card]
    for item in items:
        if {"postgres_server", "cluster", "browser"} & set(item.fixturenames) or _is_large(item):
            item.add_marker("slow")


def _is_large(item):
    """Whether a test is of a line of the golden data that has over a million boards."""
    values = item.callspec.params.values() if hasattr(item, "callspec") else ()
    lines = (x for x in values if isinstance(x, dict) and isinstance(x.get("cols"), int))
    return any(line["rows"] * line["cols"] > 20 for line in lines)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


@pytest.fixture(autouse=True, scope="session")
def _migrate_an_empty_file_only_once():
    """Each later one gets a copy of the schema that this made, which is many times quicker."""
    real = database.upgrade
    with create_engine("sqlite://").begin() as db:
        real(db)
        query = "SELECT sql FROM sqlite_master WHERE sql NOTNULL"
        schema = db.exec_driver_sql(query).scalars().all()

    def quickly(db, revision="head"):
        if db.dialect.name != "sqlite" or revision != "head" or inspect(db).get_table_names():
            return real(db, revision)
        for statement in schema:
            db.exec_driver_sql(statement)
        return db.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (REVISIONS[-1],))

    with mock.patch.object(database, "upgrade", quickly):
        yield


@pytest.fixture(autouse=True)
def _no_default_store(monkeypatch):
    monkeypatch.delenv("LIFECAT_DB", raising=False)


@pytest.fixture(scope="session")
def postgres_server():
    """The URL, without a database, of a real PostgreSQL that lives as long as the tests."""
    debian = os.pathsep.join(map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"))))
    initdb, pg_ctl = program("initdb", debian), program("pg_ctl", debian)
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()
    with tempfile.TemporaryDirectory() as home:

        def run(*command):
            subprocess.run(command, user=user, cwd=home, check=True, stdout=subprocess.DEVNULL)

        Path(home, "password").write_text(PASSWORD)
        if user:
            shutil.chown(home, user)
        # ICU sorts as people do, unlike the bytewise order that ids must keep.
        collation = ("--locale=C", "--locale-provider=icu", "--icu-locale=en", "-E", "UTF8")
        run(initdb, "-D", "data", "-U", "life", "-A", "md5", "--pwfile=password", "-N", *collation)
        settings = f"-h 127.0.0.1 -p {port} -k {home} -F"
        run(pg_ctl, "-D", "data", "-l", "log", "-o", settings, "start")
        yield f"postgresql://life:{PASSWORD}@127.0.0.1:{port}"
        run(pg_ctl, "-D", "data", "-m", "immediate", "stop")


@pytest.fixture
def postgres(postgres_server):
    """The URL of an empty database."""
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{postgres_server}/postgres", autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield f"{postgres_server}/{name}"
        server.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.slow)])
def empty(request, tmp_path):
    """A place for a catalogue, on each database."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return str(tmp_path / "lifecat.db")


@pytest.fixture
def db(tmp_path):
    """A place for a catalogue in a file."""
    return tmp_path / "lifecat.db"


@pytest.fixture
def tuned(monkeypatch):
    """Small grids are searched by the tuned kernel, and described by the compiled code."""
    monkeypatch.setattr("lifecat.search.plain.MOST_CELLS", 0)
    monkeypatch.setattr("lifecat.patterns.reduce.FEW", 0)


@pytest.fixture(scope="session")
def small_grids(tmp_path_factory):
    """A catalogue of every grid from 2×2 to 6×6."""
    return catalogue_of(tmp_path_factory, "small_grids", "--rows 2-6 --cols 2-6")


@pytest.fixture(scope="session")
def long_census(tmp_path_factory):
    """The options of a census that is long when run slowly, and what an unbroken run stores."""
    options = "--rows 5 --cols 6"
    return ("populate", *options.split()), contents(catalogue_of(tmp_path_factory, "long", options))


@pytest.fixture(scope="session")
def long_fates(tmp_path_factory):
    """The same for fates, and the JSON that an unbroken run prints."""
    command = ("fates", "--rows", 3, "--cols", 9, "--format", "json")
    folder = made_once(tmp_path_factory, "fates", lambda folder: lifecat(*command, cwd=folder))
    return command, json.loads(lifecat(*command, cwd=folder).stdout)


@pytest.fixture
def hurried(monkeypatch):
    """Estimates give up after a moment."""
    monkeypatch.setattr("lifecat.run.estimates._QUICK_SAMPLE", 0.3)
    monkeypatch.setattr("lifecat.run.estimates._LONGEST_SAMPLE", 0.3)
    monkeypatch.setattr("lifecat.run.estimates._FORECAST_SECONDS", 0.3)


@pytest.fixture
def huge(monkeypatch):
    """Every search of over 24 cells is estimated at a year, with no sample and no kernel."""

    def plan_or_none(code, question, *rest):
        return (
            Plan([Part(1, None)]) if question.grid.cells > 24 else plan_for(code, question, *rest)
        )

    def profile_or_a_year(method, question, *rest):
        return year if question.grid.cells > 24 else profile_of(method, question, *rest)

    year = Profile([0, 1], [0.0, 3e7], Yield(0, 0, 0, False), 1.0)
    monkeypatch.setattr("lifecat.run.driver.plan_for", plan_or_none)
    monkeypatch.setattr("lifecat.run.driver.profile_of", profile_or_a_year)
