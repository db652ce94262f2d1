"""Timing a sample of a full search, in whichever version of the package is asked for.

It runs in processes of its own, so it imports the package late, and only what every release has.
"""

import multiprocessing
import random
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

SPAN, STRATUM = 1 << 13, 512  # units to a span; spans of which two are sampled
EFFORT = 10_000_000

_plans: list[Any] = []


class Sampled(NamedTuple):
    cpu_seconds: float
    error: float
    stepped: int


def sampled(packages: Sequence[Path], rows: int, cols: int, topology: str) -> list[Sampled]:
    """Two random spans from each stratum of neighbours. The packages take each span in turn."""
    with ExitStack() as stack:
        spawn = multiprocessing.get_context("spawn")
        pools = [stack.enter_context(ProcessPoolExecutor(1, spawn)) for _ in packages]
        made = [
            pool.submit(_plan, package, rows, cols, topology).result()
            for pool, package in zip(pools, packages, strict=True)
        ]
        ((units, _),) = {(units, version) for units, version, _ in made}
        totals = [[seconds, 0.0, 0] for *_, seconds in made]
        chance, firsts = random.Random(0), range(0, units, SPAN)
        for stratum in (firsts[n : n + STRATUM] for n in range(0, len(firsts), STRATUM)):
            pair, size = chance.sample(stratum, 2), len(stratum)
            for pool, total in zip(pools, totals, strict=True):
                (a, some), (b, more) = pool.map(_search, pair)
                total[0] += size * (a + b) / 2
                total[1] += size * (size - 2) * (a - b) ** 2 / 4
                total[2] += size * (some + more) // 2
    return [Sampled(seconds, variance**0.5, int(stepped)) for seconds, variance, stepped in totals]


def _plan(package: Path, rows: int, cols: int, topology: str) -> tuple[int, str, float]:
    """The plan's units and version, and the CPU seconds that its tables took."""
    sys.path.insert(0, str(package))
    from lifecat.life.grid import Grid, Topology
    from lifecat.search.full import plan

    assert Path(plan.__file__).is_relative_to(package)
    plan.plan(Grid(6, 6, Topology(topology))).advance(0, 1, 1)  # compile
    began = time.process_time()
    _plans.append(units := plan.plan(Grid(rows, cols, Topology(topology))))
    return units.units, units.version, time.process_time() - began


def _search(first: int) -> tuple[float, int]:
    """The CPU seconds of a span, and how many starts were stepped."""
    began, end, total = time.process_time(), min(first + SPAN, _plans[0].units), 0
    while first < end:
        first, _, stepped = _plans[0].advance(first, end, EFFORT)
        total += stepped
    return time.process_time() - began, total
