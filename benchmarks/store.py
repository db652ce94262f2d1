"""How fast patterns are saved, and how queries fare on a catalogue of over a million.

    python benchmarks/store.py

The catalogues are real ones, and every figure is of a whole command, start-up included. The rate of
saving therefore counts the search, the canonical forms and the properties too.
"""

import tempfile
from pathlib import Path

from lifecat import Catalogue
from measuring import Run, conclude, lifecat

TINY = ("--rows 4 --cols 4 --period 2", "--rows 4 --cols 4")  # which also compiles both searches
RICH = "--rows 8 --cols 8 --period 1 --free"
MORE = ("--rows 8 --cols 8 --period 2 --free", "--rows 6 --cols 6", "--rows 2 --cols 25")
FILTERS = (
    "--period 2",
    "--period 1 --population 20-24",
    "--period 3-",
    "--free --single",
    "--walled --height 4 --width 5",
    "--rows 6 --cols 6",
    "--rows 8 --cols 8 --period 2 --free",
    "--symmetry D8",
    "--name boat",
    "--heat 10- --sort -heat",
)


def populated(db: Path, *censuses: str) -> tuple[int, Run]:
    """How many patterns the catalogue holds, and the run of its last census."""
    runs = [lifecat("populate", "--db", db, "--yes", *census.split()) for census in censuses]
    with Catalogue(db) as catalogue:
        return catalogue.count(), runs[-1]


def query(db: Path, options: str) -> float:
    command = ("query", "--db", db, "--limit", 20, *options.split())
    return min(lifecat(*command).seconds for _ in range(3))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        tiny, large = Path(folder, "tiny.db"), Path(folder, "large.db")
        few, _ = populated(tiny, *TINY)
        saved, saving = populated(large, RICH)
        rate = saved / saving.seconds
        print(
            f"populate {RICH}: {saved:,} patterns, {rate:,.0f} a second, "
            f"{saved / saving.cpu_seconds:,.0f} a CPU second, {saving.memory / 1e6:.0f} MB\n"
        )
        many, _ = populated(large, *MORE)
        print(f"{'query --limit 20, seconds':40}{few:>8,}{many:>12,}   ratio")
        for options in FILTERS:
            quick, slow = query(tiny, options), query(large, options)
            print(f"{options:40}{quick:>8.2f}{slow:>12.2f}{slow / quick:>8.2f}", flush=True)
        some, every = (
            lifecat("query", "--db", large, "--format", "csv", "--limit", limit)
            for limit in (many // 100, many)
        )
    print(
        f"\nCSV: {some.memory / 1e6:.0f} MB for {many // 100:,} rows and "
        f"{every.memory / 1e6:.0f} MB for {many:,}, at {many / every.seconds:,.0f} a second"
    )
    conclude()


if __name__ == "__main__":
    main()
