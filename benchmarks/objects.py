"""The search for objects against B, the time of `baseline.c` for the 5×6 grid.

    python benchmarks/objects.py

Ours are the CPU seconds of the whole command on one core, with its kernels compiled. Start-up is
the time of the same command once its answer is stored, and is taken off.
"""

import tempfile
from pathlib import Path

from lifecat import Catalogue
from measuring import baseline_seconds, conclude, lifecat

# A sequence, its period, a number of cells, and the published term.
JOBS = (
    ("strict-still-lifes", None, 20, 112_243),  # The same run counts the pseudo still lifes.
    ("oscillators", 2, 18, 484),
    ("oscillators", 3, 12, 1),
)


def main() -> None:
    checks = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Catalogue(db := Path(folder, "x.db")) as catalogue,
    ):
        catalogue.sequence("strict-still-lifes", 4)
        yardstick = baseline_seconds(5, 6)
        print(f"B is {yardstick:.1f} s")
        for name, period, cells, term in JOBS:
            job = f"{name} --size 1-{cells}" + (f" --period {period}" if period else "")
            whole, start = (
                lifecat("sequence", *job.split(), "--jobs", 1, "--db", db) for _ in "12"
            )
            seconds = whole.cpu_seconds - start.cpu_seconds
            print(
                f"{job}: {seconds:.1f} s, {seconds / yardstick:.2f} B, {whole.memory / 1e6:.0f} MB"
            )
            checks[job] = catalogue.sequence(name, cells, period=period).terms[cells] == term
    conclude(checks)


if __name__ == "__main__":
    main()
