"""Every command, and the Python behind it, cold and warm, on a small input and on a large one.

    python benchmarks/commands.py [WORD...]

With words, it runs only the jobs that have one of them in their names. Times are CPU seconds: of
the whole command, and of the call in a new process that has imported lifecat. A *cold* run has an
empty cache of kernels, and the warm one follows it. A large input has about a hundred times the
boards, patterns, cells or generations of the small one. Nothing was tuned to the rules.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import lifecat
from measuring import baseline_seconds, conclude, run

Options = dict[str, Any]
RULE, NEAR_LIFE = "B368/S245", "B38/S238"


class Job(NamedTuple):
    """A command with the options for each input. `source` is the argument that has no name."""

    command: str
    small: Options
    large: Options
    both: Options | None = None


def square(side: int, **options: Any) -> Options:
    return {"rows": side, "cols": side, **options}


SMALL, LARGE = {"db": "small.db"}, {"db": "large.db"}
ODD, NEAR = {"rule": RULE}, {"rule": NEAR_LIFE}
JOBS = {
    "populate": Job(
        "populate", {"rows": 5, "cols": 6}, {"rows": 5, "cols": 7, "topology": "torus"}, ODD
    ),
    "populate by period": Job("populate", square(5), square(7), ODD | {"period": 2}),
    "populate by symmetry": Job("populate", square(8), square(12), ODD | {"symmetry": "D8"}),
    "populate with spaceships": Job(
        "populate", square(5), square(8), ODD | {"period": 4, "spaceships": True}
    ),
    "populate by population": Job(
        "populate", {"max_population": 10}, {"max_population": 16}, NEAR | {"period": 1}
    ),
    "fates": Job("fates", {"rows": 3, "cols": 6}, square(5), ODD),
    "fates of a sample": Job("fates", {"sample": 10**4}, {"sample": 10**6}, square(8, **ODD)),
    "fates on the plane": Job(
        "fates", {"rows": 2, "cols": 6}, {"rows": 4, "cols": 5}, NEAR | {"topology": "plane"}
    ),
    "count": Job("count", square(6), square(10), ODD | {"period": 1}),
    "sequence": Job(
        "sequence", {"size": "1-6"}, {"size": "1-10"}, NEAR | {"source": "still-lifes"}
    ),
    "query": Job("query", SMALL, LARGE, NEAR | {"format": "csv"}),
    "query, sorted": Job("query", SMALL, LARGE, NEAR | {"sort": "-heat", "limit": 20}),
    "query by rule range": Job(
        "query", SMALL, LARGE, NEAR | {"works_in": "B3/S23", "format": "csv"}
    ),
    "stats": Job("stats", SMALL | {"rows": 5, "cols": 6}, square(7, **LARGE), NEAR | {"period": 1}),
    "show": Job("show", SMALL, LARGE, NEAR | {"source": "beehive"}),
    "identify": Job("identify", {"source": "16.rle"}, {"source": "160.rle"}, NEAR),
    "add": Job("add", {"source": "16.rle"}, {"source": "160.rle"}, NEAR),
    "evolve": Job("evolve", {"source": "16.rle"}, {"source": "160.rle"}, ODD | {"steps": 200}),
    "parents": Job("parents", {"source": "3o$o!"}, {"source": "20.rle"}, ODD | {"margin": 2}),
    "complete": Job("complete", {"margin": 2}, {"margin": 25}, NEAR | {"source": "4o!"}),
    "rules": Job(
        "rules", {"period": "1-3"}, {"period": "1-6"}, square(5, source="3o$o!", format="csv")
    ),
    "bruteforce": Job("bruteforce", {"rows": 3, "cols": 6}, square(5), ODD),
    "export": Job("export", SMALL, LARGE, NEAR | {"file": "out.rle"}),
    "export of pictures": Job(
        "export",
        SMALL | {"limit": 10},
        LARGE | {"limit": 1000},
        NEAR | {"sheet": True, "file": "out.pdf"},
    ),
    "gallery": Job("gallery", SMALL, LARGE, {"out": "out"}),
    "verify": Job("verify", SMALL, LARGE),
    "merge of a catalogue": Job("merge", {"source": "small.db"}, {"source": "large.db"}),
    "merge of a census": Job("merge", {"source": "small.census"}, {"source": "large.census"}),
    "merge of the results": Job("merge", {"source": "6x7-torus.census.xz"}, {"published": True}),
}
NEED_NO_CATALOGUE = "evolve", "parents", "complete", "rules", "bruteforce"


def write_inputs() -> None:
    chance = np.random.default_rng(40)
    for side in (16, 20, 160):
        soup = chance.random((side, side)) < 0.4
        # These have a parent, since they are the next generation of something.
        board = next(lifecat.evolve(soup, rule=RULE, topology="plane"))
        lifecat.Catalogue().export(board, file=f"{side}.rle")
    for name, grid in (("small", {"rows": 5, "cols": 6}), ("large", square(7))):
        with lifecat.Catalogue(f"{name}.db") as catalogue:
            catalogue.populate(**grid, period=1, rule=NEAR_LIFE)
            catalogue.export(
                **grid, period=1, rule=NEAR_LIFE, format="census", file=f"{name}.census"
            )
            print(f"{name}.db has {catalogue.count(rule=NEAR_LIFE):,} patterns.")
    shutil.copy(Path(__file__).parents[1] / "docs/results/6x7-torus.census.xz", ".")


def in_the_shell(command: str, options: Options) -> list[str]:
    words = ["-m", "lifecat", command]
    nameless = ("rows", "cols") if command == "bruteforce" else ("source",)
    for key, value in options.items():
        flag = f"--{key.replace('_', '-')}"
        option = flag if value is True else f"{flag}={value}"
        words.append(str(value) if key in nameless else option)
    return words


def call(command: str, options: Options) -> None:
    """Time the method, read all that it gives, and write the seconds to a file."""
    began = time.process_time()
    owner = lifecat if command in NEED_NO_CATALOGUE else lifecat.Catalogue(options.pop("db", None))
    sources = [options.pop("source")] if "source" in options else []
    options.pop("format", None)
    answer = getattr(owner, {"count": "count_cycles"}.get(command, command))(*sources, **options)
    if isinstance(answer, Iterator | lifecat.Evolutions):
        for _ in answer:
            pass
    Path("seconds").write_text(str(time.process_time() - began + sum(os.times()[2:4])))


def timed(command: str, options: Options) -> Iterator[float]:
    """The command cold and warm, and then the call cold and warm."""
    for words in in_the_shell(command, options), [__file__, "--call", command, json.dumps(options)]:
        with tempfile.TemporaryDirectory() as cache:
            for _ in "cold", "warm":
                with tempfile.TemporaryDirectory() as empty:
                    places = {"LIFECAT_DB": str(Path(empty, "new.db")), "NUMBA_CACHE_DIR": cache}
                    whole = run(sys.executable, *words, **places).cpu_seconds
                yield float(Path("seconds").read_text()) if "--call" in words else whole
                shutil.rmtree("out", ignore_errors=True)


def main(words: list[str]) -> None:
    from lifecat.cli.app import COMMANDS

    print(f"B is {baseline_seconds(5, 6):.1f} s.")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs()
        least = min(run(sys.executable, "-m", "lifecat", "--help").cpu_seconds for _ in range(5))
        print(f"--help takes {least:.2f} s.\n{'':32}{'command':>16}{'call':>16}")
        print(f"{'':32}{'    cold    warm' * 2}")
        for name, job in JOBS.items():
            for size in ("small", "large") if any(word in name for word in words or [""]) else ():
                times = timed(job.command, (job.both or {}) | getattr(job, size))
                print(f"{name:26}{size:6}{''.join(f'{x:8.2f}' for x in times)}", flush=True)
    untimed = {each.__name__ for each in COMMANDS} - {job.command for job in JOBS.values()}
    conclude({"every command has a job": not untimed})


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        call(sys.argv[2], json.loads(sys.argv[3]))
    else:
        main(sys.argv[1:])
