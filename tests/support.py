"""What many tests share: the golden data, and ways to run the commands."""

import io
import json
import os
import random
import re
import shutil
import socket
import subprocess
import sys
import time
import tracemalloc
from contextlib import chdir, closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from filelock import FileLock

import naive
from lifecat import Catalogue
from lifecat.cli import app
from lifecat.life.rule import Rule
from lifecat.life.start import settle
from lifecat.patterns.canonical import pattern_of
from lifecat.patterns.reached import pattern_reached
from lifecat.questions.filter import Filter
from lifecat.run.tasks import plan_for
from lifecat.search.table import search_for
from lifecat.store import patterns
from lifecat.store.database import Database
from lifecat.store.location import locate
from lifecat.store.schema import METADATA

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
GOLDEN = [json.loads(line) for line in (DATA / "census.jsonl").read_text().splitlines()]
FATES = [json.loads(line) for line in (DATA / "fates.jsonl").read_text().splitlines()]
CHAOTIC = "B1e2cek3acir4eiknrtw5-kr6aei7e/S1c2-ai3-einr4ceijnqr5-eqy6cek78"  # few empty strips
LIFECAT = [sys.executable, "-m", "lifecat"]
SLOWLY = ROOT / "tests" / "slowly.py"


def program(name, path=None):
    """An outside program. Without it the test is skipped, which CI counts as a failure."""
    return shutil.which(name) or shutil.which(name, path=path) or pytest.skip(f"needs {name}")


def lifecat(*arguments, cwd=".", input=b""):
    """A command in this process, which is many times quicker than starting another."""
    out, errors = (io.TextIOWrapper(io.BytesIO(), "utf-8", "replace") for _ in range(2))
    stdin = io.TextIOWrapper(io.BytesIO(input))
    with chdir(cwd), mock.patch.multiple(sys, stdin=stdin, stdout=out, stderr=errors):
        status = app.run(list(map(str, arguments)))
    for stream in (out, errors):
        stream.seek(0)
    return subprocess.CompletedProcess(arguments, status, out.read(), errors.read())


def in_a_process(*arguments, before=(), **options):
    command = [*before, *LIFECAT, *map(str, arguments)]
    options.setdefault("stdin", subprocess.DEVNULL)
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def messages(errors):
    """The lines of standard error, without those that depend on what has been compiled."""
    return [line for line in errors.splitlines() if not line.startswith("Compiling ")]


def made_once(factory, name, make):
    """A folder that one of pytest's processes fills for all of them. Tests must not change it."""
    base = factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            make(unfinished := factory.mktemp(name))
            unfinished.rename(folder)
    return folder


def catalogue_of(factory, name, *censuses):
    """A catalogue that is made once, from the options of each `populate`."""

    def make(folder):
        for options in censuses:
            assert not lifecat("populate", *options.split(), cwd=folder).returncode

    return made_once(factory, name, make) / "lifecat.db"


def copied(source, target):
    """A catalogue's copy, on either database."""
    if not locate(target).url:
        return str(shutil.copy(source, target))
    with (
        closing(Database(source)) as old,
        closing(Database(target)) as new,
        old.reading() as rows,
        new.writing() as copy,
    ):
        for table in METADATA.sorted_tables:
            if values := rows.execute(table.select()).mappings().all():
                copy.execute(table.insert(), values)
    return target


def described(phases, rule, torus=False):
    """The pattern of a cycle. Tests meet the same ones again and again, so they are remembered."""
    phases = np.asarray(phases, bool)
    return _described(phases.tobytes(), phases.shape, rule, bool(torus))


@cache
def _described(cells, shape, rule, torus):
    return pattern_of(np.frombuffer(cells, bool).reshape(shape), rule, torus)


def settled(start, generations):
    """The pattern that a start settles into."""
    return pattern_reached(start, settle(start, generations))


def seeded_rule(seed):
    """A random rule. For about half of the seeds, only the number of neighbours matters."""
    chance = random.Random(str(seed))
    terms = list(naive.CLASSES if chance.random() < 0.5 else "012345678")
    birth, survival = (
        "".join(x for x in some if chance.random() < 0.4) for some in (terms[1:], terms)
    )
    return Rule(f"B{birth}/S{survival}")


def words_of(boards):
    """Each board as a word, with its first cell most significant."""
    cells = np.reshape(boards, (len(boards), -1)).astype(np.uint64)
    return cells @ (np.uint64(1) << np.arange(cells.shape[1], dtype=np.uint64)[::-1])


def slices_of(words):
    """A block of 512 words as 64 slices of eight lanes, and one more of zeros."""
    bits = words.astype(np.uint64) >> np.arange(64, dtype=np.uint64)[:, None] & np.uint64(1)
    lanes = bits.reshape(64, 64, 8).swapaxes(1, 2).reshape(-1, 64)
    return np.append(words_of(lanes[:, ::-1]), np.zeros(8, np.uint64))


def bits_of_slices(slices):
    """For each slice, its bit of each word of the block."""
    bits = slices.reshape(-1, 1, 8) >> np.arange(64, dtype=np.uint64)[:, None] & np.uint64(1)
    return bits.reshape(-1, 512).astype(bool)


def started(*arguments, slowly=False):
    command, pipe = [sys.executable, SLOWLY] if slowly else LIFECAT, subprocess.PIPE
    return subprocess.Popen([*command, *map(str, arguments)], stdout=pipe, stderr=pipe, text=True)


def refused(result):
    """The one line that a failed command printed."""
    assert result.returncode not in (0, None)
    assert result.stdout == ""
    (line,) = messages(result.stderr)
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
        return rows, [replace(census, imported=False) for census in catalogue.censuses()]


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


def fates_progress(db):
    with closing(Database(db)) as database:
        if not database.exists():
            return 0
        with database.reading() as connection:
            return connection.exec_driver_sql("SELECT max(progress) FROM fates").scalar() or 0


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


def cells_in_path(path):
    """The cells that the strokes of an SVG path draw."""
    runs = (map(int, run) for run in re.findall(r"M(-?\d+) (-?\d+)h(\d+)", path or ""))
    return {(row, col + n) for col, row, length in runs for n in range(length)}


def in_golly(path, steps, reach=60):
    """Generations 0 to `steps` as sets of (row, column), with Golly's origin."""
    look = f"copy {-reach} {-reach} {reach} {reach}\nshowcut\n"
    script = path.with_suffix(".script")
    script.write_text(f"load {path.name}\n{look}" + f"step 1\n{look}" * steps + "quit\n")
    run = [program("bgolly"), "--exec", script.name]
    done = subprocess.run(run, cwd=path.parent, capture_output=True, text=True, timeout=60)
    output = done.stdout  # its `quit` always ends with a failing status
    cuts = [re.findall(r"^(\d+) (\d+)$", cut, re.M) for cut in output.split("pixels copied.")[1:]]
    assert len(cuts) == steps + 1
    return [frozenset((int(y) - reach, int(x) - reach) for x, y in cut) for cut in cuts]


def with_peak(function, *arguments):
    """What a call gives, and the most bytes that it held at once."""
    tracemalloc.start()
    try:
        return function(*arguments), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def plan_of(question, version=None):
    return plan_for(search_for(question).code, question, version)
