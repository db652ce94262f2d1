"""Censuses against the last release and against `baseline.c`, per core.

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

from measuring import RELEASE, Run, baseline, baseline_seconds, conclude, installed, run
from sampling import sampled


class Job(NamedTuple):
    rows: int
    cols: int
    topology: str = "bounded"
    least_gain: float = 0
    scope: str = ""


JOBS = {
    "6x6": Job(6, 6),
    "5x8": Job(5, 8),
    "6x7": Job(6, 7, least_gain=0.95),
    "7x7": Job(7, 7),
    "6x7-torus": Job(6, 7, "torus", 0.95),
    "7x7-torus": Job(7, 7, "torus"),
    "8x8-still": Job(8, 8, least_gain=2, scope="--period 1 --free"),
}
ROW = "{:<11}{:>14}{:>15}{:>7}{:>13}{:>9}{:>9}{:>9}"


def populate(package: Path, job: Job, jobs: int = 1) -> Run:
    """The same census of 6×6 or, by period, of 7×7 compiles the kernels first."""
    with tempfile.TemporaryDirectory() as folder:
        side = 7 if job.scope else 6
        return [
            run(
                *(sys.executable, "-m", "lifecat", "populate", "--rows", rows, "--cols", cols),
                *("--topology", job.topology, *job.scope.split(), "--jobs", jobs),
                PYTHONPATH=str(package),
                LIFECAT_DB=str(Path(folder, f"{n}.db")),
            )
            for n, (rows, cols) in enumerate([(side, side), (job.rows, job.cols)])
        ][-1]


def compare(name: str, job: Job, packages: list[Path]) -> float:
    """Print a row, and return how many times as fast as the release the job has become."""
    if job.rows * job.cols > 48 and not job.scope:
        now, then = sampled(packages, *job[:3])
        times = [f"{each.cpu_seconds:,.0f} ± {each.error:.0f}" for each in (now, then)]
        rest = f"{now.stepped / 2 ** (job.rows * job.cols):.3%}", ""
    else:
        now, then = (populate(package, job) for package in packages)
        times = [f"{each.cpu_seconds:.1f}" for each in (now, then)]
        rest = "", f"{now.memory / 1e6:.0f}"
    plain = 0 if job.scope else baseline_seconds(*job[:3])
    against = (f"{plain:,.0f}", f"{plain / now.cpu_seconds:,.0f}×") if plain else ("", "")
    gain = then.cpu_seconds / now.cpu_seconds
    print(ROW.format(name, *times, f"{gain:.2f}×", *against, *rest), flush=True)
    return gain


def second_core(package: Path, job: Job) -> tuple[float, float]:
    """What it gives to the census, and to a second copy of the baseline."""
    with baseline(*job[:3]) as command, ThreadPoolExecutor(2) as pool:
        together = max(each.seconds for each in pool.map(lambda _: run(*command), range(2)))
        possible = 2 * run(*command).seconds / together
    return populate(package, job).seconds / populate(package, job, 2).seconds, possible


def main(*names: str) -> None:
    targets = {}
    with tempfile.TemporaryDirectory() as folder:
        packages = [installed(Path(folder)), installed(Path(folder), RELEASE)]
        print(ROW.format("", "now", RELEASE, "gain", "baseline", "ratio", "stepped", "peak MB"))
        for name in names or JOBS:
            gain = compare(name, job := JOBS[name], packages)
            if job.least_gain:
                targets[f"{name} at {job.least_gain}×"] = gain >= job.least_gain
        if "6x7" in (names or JOBS):
            gain, possible = second_core(packages[0], JOBS["6x7"])
            print(f"\nTwo cores give {gain:.2f}× on 6×7, and {possible:.2f}× to two baselines.")
            targets["a second core at 1.8×"] = gain >= 1.8
    conclude(targets)


if __name__ == "__main__":
    main(*sys.argv[1:])
