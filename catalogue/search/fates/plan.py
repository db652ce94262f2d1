"""The work units of fates: one for each start, and then one for each top of a Garden of Eden."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...census.fates import FateCounts, FatesQuestion
from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from .. import plain
from ..boards import Words
from ..units import Part, Plan, Progress
from .basins import unknown_among
from .following import SPARE, Follow, plain_follow, tuned_follow
from .gardens import garden_parts
from .landings import LandingCounter, Landings, Numbers
from .starts import Series, every_class, sampled

_MOST_AT_ONCE = 1 << 15


def plan(question: FatesQuestion, follow: Follow | None = None) -> Plan:
    """Unless `follow` is given, a small grid is run plainly and a larger one in vectors."""
    grid, bits = question.grid, plain.bits_of(question.grid)
    small = grid.cells <= plain.MOST_CELLS
    follow = follow or (plain_follow(grid) if small else tuned_follow(grid))
    lying, standing = (plain.symmetries_of(way, grid.torus) for way in (bits, bits.T))
    run = partial(_run, grid, follow, np.array([lying, standing]))
    series = [sampled(question)] if question.sample else every_class(grid, standing)
    parts = [Part(each.length, partial(run, each)) for each in series]
    if question.has_gardens:
        parts += [Part(count, partial(_count, gardens)) for count, gardens in garden_parts(grid)]
    return Plan(parts, "fates", plain=small)


def _run(
    grid: Grid, follow: Follow, orders: Numbers, series: Series, first: int, end: int, effort: int
) -> Progress:
    most, reached = min(_MOST_AT_ONCE, effort // 4 + 1), first
    starts: Words = np.zeros(most + SPARE, np.uint64)
    followed = np.zeros((3, most + SPARE), np.uint64)
    counter = LandingCounter(orders, most)
    while reached < end and effort > 0 and not counter.full:
        count = min(most, end - reached)
        series.fill(reached, starts[:count])
        effort -= follow(starts, count, followed)
        raise_if_stopped()
        counter.add(followed[:, :count])
        reached += count
    landings = counter.landings(series.weight)
    landings = landings._replace(size=reached - first, work=unknown_among(landings.words, grid))
    return Progress(reached, landings, reached - first)


def _count(
    gardens: Callable[[int], tuple[int, int]], first: int, end: int, effort: int
) -> Progress:
    counts = FateCounts()
    while first < end and effort > 0:
        found, spent = gardens(first)
        counts.gardens += found
        effort -= spent
        first += 1
    return Progress(first, Landings(counts, np.zeros(0, np.uint64), np.zeros(0, np.int64)), 0)
