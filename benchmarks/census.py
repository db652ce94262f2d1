"""Censuses against `baseline.c`, per core.

    python benchmarks/census.py [JOB ...]

Times are CPU seconds of a whole `populate` on one thread into a new SQLite file, with its kernels
compiled. The 7×7 grids are their tables and a seeded sample of their units, with the standard
error. The baseline is timed by its stride, and needs a C compiler.
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from measuring import Run, baseline, baseline_seconds, conclude, lifecat, run
from sampling import sampled


class Job(NamedTuple):
    rows: int
    cols: int
    topology: str = "bounded"
    scope: str = ""


JOBS = {
    "6x6": Job(6, 6),
    "5x8": Job(5, 8),
    "6x7": Job(6, 7),
    "7x7": Job(7, 7),
    "6x7-torus": Job(6, 7, "torus"),
    "7x7-torus": Job(7, 7, "torus"),
    "8x8-still": Job(8, 8, scope="--period 1 --free"),
}
ROW = "{:<11}{:>14}{:>13}{:>9}{:>9}{:>9}"


def populate(job: Job, jobs: int = 1) -> Run:
    """The same census of 6×6 or, by period, of 7×7 compiles the kernels first."""
    options = "--topology", job.topology, *job.scope.split(), "--jobs", jobs
    with tempfile.TemporaryDirectory() as folder:
        side = 7 if job.scope else 6
        lifecat("populate", "--rows", side, "--cols", side, *options, "--db", Path(folder, "a.db"))
        size = "--rows", job.rows, "--cols", job.cols
        return lifecat("populate", *size, *options, "--db", Path(folder, "b.db"))


def print_row(name: str, job: Job) -> None:
    if job.rows * job.cols > 48 and not job.scope:
        seconds, error, stepped = sampled(*job[:3])
        time, rest = (
            f"{seconds:,.0f} ± {error:.0f}",
            (f"{stepped / 2 ** (job.rows * job.cols):.3%}", ""),
        )
    else:
        _, seconds, memory = populate(job)
        time, rest = f"{seconds:.1f}", ("", f"{memory / 1e6:.0f}")
    plain = 0 if job.scope else baseline_seconds(*job[:3])
    against = (f"{plain:,.0f}", f"{plain / seconds:,.0f}×") if plain else ("", "")
    print(ROW.format(name, time, *against, *rest), flush=True)


def second_core(job: Job) -> tuple[float, float]:
    """What it gives to the census, and to a second copy of the baseline."""
    with baseline(*job[:3]) as command, ThreadPoolExecutor(2) as pool:
        together = max(each.seconds for each in pool.map(lambda _: run(*command), range(2)))
        possible = 2 * run(*command).seconds / together
    return populate(job).seconds / populate(job, 2).seconds, possible


def main(*names: str) -> None:
    print(ROW.format("", "seconds", "baseline", "ratio", "stepped", "peak MB"))
    for name in names or JOBS:
        print_row(name, JOBS[name])
    if "6x7" in (names or JOBS):
        gain, possible = second_core(JOBS["6x7"])
        print(f"\nTwo cores give {gain:.2f}× on 6×7, and {possible:.2f}× to two baselines.")
    conclude()


if __name__ == "__main__":
    main(*sys.argv[1:])
