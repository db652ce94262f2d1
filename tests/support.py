"""What many tests share: the golden data, and ways to run the real command."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from lifecat import Catalogue
from lifecat.life.filter import Filter
from lifecat.store import patterns
from lifecat.store.database import Database

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
GOLDEN = [json.loads(line) for line in (DATA / "census.jsonl").read_text().splitlines()]
LIFECAT = [sys.executable, "-m", "lifecat"]
SLOWLY = ROOT / "tests" / "slowly.py"


def program(name, path=None):
    """An outside program. Without it the test is skipped, which CI counts as a failure."""
    return shutil.which(name) or shutil.which(name, path=path) or pytest.skip(f"needs {name}")


def lifecat(*arguments, before=(), **options):
    command = [*before, *LIFECAT, *map(str, arguments)]
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def started(*arguments, slowly=False):
    command, pipe = [sys.executable, SLOWLY] if slowly else LIFECAT, subprocess.PIPE
    return subprocess.Popen([*command, *map(str, arguments)], stdout=pipe, stderr=pipe, text=True)


def refused(result):
    """The one line that a failed command printed."""
    assert result.returncode not in (0, None)
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    assert line.startswith("error: ")
    return line


def unprivileged():
    """A prefix for a command that must obey file permissions, which root does not."""
    return [program("setpriv"), "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []


def contents(db):
    """Every stored row, and what the censuses claim."""
    database = Database(db)
    with database.reading() as connection:
        rows = list(patterns.rows(connection, Filter()))
    database.close()
    with Catalogue(db) as catalogue:
        return rows, catalogue.censuses()


def execute(db, sql):
    database = Database(db)
    with database.writing() as connection:
        changed = connection.exec_driver_sql(sql).rowcount
    database.close()
    return changed


def wait_for(condition, seconds=150):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def progress(db):
    """Of the only census; 0 before it has begun."""
    with Catalogue(db) as catalogue:
        return sum(census.progress for census in catalogue.censuses()) if catalogue.exists() else 0


def advance(db):
    """Wait until a running census records more work, but not all: its progress."""
    before = progress(db)
    wait_for(lambda: progress(db) > before)
    reached = progress(db)
    assert reached < 1
    return reached


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]
