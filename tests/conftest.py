import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest

from lifecat import Catalogue
from support import contents, free_port, program

PASSWORD = "s3cret-word"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
    return report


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


@pytest.fixture(params=["sqlite", "postgres"])
def empty(request, tmp_path):
    """A place for a catalogue, on each database."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres")
    return str(tmp_path / "lifecat.db")


@pytest.fixture(scope="session")
def small_grids(tmp_path_factory):
    """A catalogue of every grid from 2×2 to 6×6. Tests must not change it."""
    db = tmp_path_factory.mktemp("small") / "lifecat.db"
    with Catalogue(db) as catalogue:
        catalogue.populate("2-6", "2-6")
    return db


@pytest.fixture(scope="session")
def long_census(tmp_path_factory):
    """The options of a census that is long when run slowly, and what an unbroken run stores."""
    db = tmp_path_factory.mktemp("long") / "lifecat.db"
    with Catalogue(db) as catalogue:
        catalogue.populate(5, 7)
    return ("populate", "--rows", 5, "--cols", 7), contents(db)
