"""The full census against `baseline.c`, per core.

    python benchmarks/census.py [--whole-baseline]

Times are CPU seconds. Ours are of a whole `populate` on one thread into a new SQLite file, in a new
process that has only loaded the kernels: tables, estimate, search, canonical forms, saving and
digest all count. 7×7 is its tables and a seeded sample of its units, with the standard error. The
baseline is timed by its stride. It needs a C compiler.
"""

import argparse
import math
import multiprocessing
import random
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

from lifecat import Catalogue, Grid
from lifecat.census.spans import Span
from lifecat.life.grid import Topology
from lifecat.patterns.reduce import patterns_in
from lifecat.search.full.plan import plan
from lifecat.search.running.tasks import EFFORT
from lifecat.search.running.units import Cycles, Plan, Progress
from measuring import MEMORY_UNIT, conclude, run

SAMPLED, SCALED = Grid(7, 7), Grid(6, 7)
TARGETS = {
    Grid(6, 6): 300,
    Grid(6, 7): 600,
    SAMPLED: 1500,
    Grid(6, 6, Topology.TORUS): 100,
    Grid(6, 6, rule="B36/S23"): 100,
    Grid(3, 12): None,
    Grid(4, 9): None,
    Grid(5, 8): None,
}
BLOCK = 65536  # boards, as in baseline.c
BLOCKS_TIMED = 4000.618  # not round, so that the stride has no pattern in its bits
SPAN, STRATUM = 1 << 14, 256  # units to a span; spans of which two are sampled
ROW = "{:<16}{:>12}{:>16}{:>9}{:>8}{:>10}{:>9}"


class Measured(NamedTuple):
    seconds: float
    cpu_seconds: float
    memory: int
    error: float = 0.0
    stepped: int = 0


def baseline(grid: Grid, folder: Path) -> tuple[Path, int]:
    """The compiled program, and a stride at which it takes a few seconds."""
    (birth, survival), program = grid.rule.counts or (0, 0), folder / "baseline"
    settings = {"ROWS": grid.rows, "COLS": grid.cols, "BIRTH": birth, "SURVIVE": survival}
    flags = [f"-D{name}={value}" for name, value in settings.items()] + ["-DTORUS"] * grid.torus
    run("cc", "-O3", "-march=native", *flags, Path(__file__).with_name("baseline.c"), "-o", program)
    return program, int(2**grid.cells / BLOCK / BLOCKS_TIMED) | 1


def alone(measure: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure, *arguments).result()


def populate(grid: Grid, jobs: int = 1) -> Measured:
    with tempfile.TemporaryDirectory() as folder, Catalogue(Path(folder, "c.db")) as catalogue:
        began, began_cpu = time.perf_counter(), time.process_time()
        catalogue.populate(grid.rows, grid.cols, rule=grid.rule, topology=grid.topology, jobs=jobs)
        return Measured(time.perf_counter() - began, time.process_time() - began_cpu, peak())


def load_kernels(grid: Grid) -> None:
    populate(Grid(5, 6, grid.topology, grid.rule))
    patterns_in(Cycles(np.ones((1, 2, 2), bool), np.ones(1, int)), Grid(2, 2), to_come=math.inf)


def whole(grid: Grid, jobs: int = 1) -> Measured:
    load_kernels(grid)
    advance, stepped = Plan.advance, list[int]()

    def counting(units: Plan, first: int, end: int, effort: int) -> Progress:
        progress = advance(units, first, end, effort)
        stepped.append(progress.stepped * (effort == EFFORT))  # not the estimate's probes
        return progress

    with mock.patch.object(Plan, "advance", counting):
        return populate(grid, jobs)._replace(stepped=sum(stepped))


def sampled(grid: Grid) -> Measured:
    """Two random spans from each stratum of neighbouring ones, and so an estimate and its error."""
    load_kernels(grid)
    began = time.process_time()
    units, chance = plan(grid), random.Random(0)
    seconds, variance, stepped = time.process_time() - began, 0.0, 0
    firsts = range(0, units.units, SPAN)
    for stratum in (firsts[n : n + STRATUM] for n in range(0, len(firsts), STRATUM)):
        (a, some), (b, more) = (
            searched(grid, units, (first, first + SPAN)) for first in chance.sample(stratum, 2)
        )
        seconds += len(stratum) * (a + b) / 2
        variance += len(stratum) * (len(stratum) - 2) * (a - b) ** 2 / 4
        stepped += len(stratum) * (some + more) // 2
    return Measured(seconds, seconds, peak(), variance**0.5, stepped)


def searched(grid: Grid, units: Plan, span: Span) -> tuple[float, int]:
    """The CPU seconds to turn a span into patterns, and how many starts were stepped."""
    began, total = time.process_time(), 0
    for _, cycles, stepped in units.advances(EFFORT, span):
        total += stepped
        if len(cycles.periods):
            patterns_in(cycles, grid, to_come=math.inf)
    return time.process_time() - began, total


def peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * MEMORY_UNIT


def speedups(one: Measured, folder: Path) -> tuple[float, float]:
    """What a second core gives to the census, and to a second copy of the baseline."""
    command = baseline(SCALED, folder)
    with ThreadPoolExecutor(2) as pool:
        together = max(each.seconds for each in pool.map(lambda _: run(*command), range(2)))
    return one.seconds / alone(whole, SCALED, 2).seconds, 2 * run(*command).seconds / together


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--whole-baseline", action="store_true", help="no stride on 6×6; minutes")
    unstrided = [Grid(6, 6)] * parser.parse_args().whole_baseline
    print(ROW.format("grid", "baseline s", "lifecat s", "ratio", "target", "stepped", "peak MB"))
    targets, results = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        for grid, target in TARGETS.items():
            alone(load_kernels, grid)  # compiling would count as memory
            program, stride = baseline(grid, Path(folder))
            stride = 1 if grid in unstrided else stride
            theirs = stride * run(program, stride).cpu_seconds
            ours = results[grid] = alone(sampled if grid == SAMPLED else whole, grid)
            ratio, error = theirs / ours.cpu_seconds, f" ± {ours.error:.0f}" if ours.error else ""
            times = f"{theirs:,.0f}", f"{ours.cpu_seconds:.4g}{error}", f"{ratio:,.0f}×"
            rest = target or "", f"{ours.stepped / 2**grid.cells:.3%}", f"{ours.memory / 1e6:.0f}"
            print(ROW.format(str(grid), *times, *rest), flush=True)
            if target:
                targets[f"{grid} at {target}×"] = ratio >= target
        gain, possible = speedups(results[SCALED], Path(folder))
    print(f"\nTwo cores give {gain:.2f}× on {SCALED}, and {possible:.2f}× to two baselines.")
    targets["a second core"] = gain >= min(1.8, possible)
    targets["under 1 GB of memory"] = max(each.memory for each in results.values()) < 1e9
    conclude(targets)


if __name__ == "__main__":
    main()
