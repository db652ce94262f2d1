"""Forecasting what a search will find: the patterns of a census, or of a run of starts."""

import math
import random
from collections import Counter
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import partial
from typing import Any

from ..errors import miscompiled
from ..jit import clock
from ..jit.stopping import StoppedError, raise_if_stopped
from ..life.grid import Footprint, placements
from ..life.rule import Rule
from ..life.start import Cells
from ..patterns.columns import Columns, Row
from ..patterns.pattern import Pattern
from ..patterns.reached import object_of
from ..patterns.reduce import FEW, patterns_in
from ..questions.scope import EVERYTHING, Question
from ..run.plans import EFFORT, Method, Plan, Probe, Yield
from .cycles import Cycles

# What the searches that take a census share: describing their cycles, and forecasting that.


_MOST_DESCRIBED, _AT_ONCE = 1000, 100


def forecast(question: Question, probes: list[Probe], describe: Callable[..., Columns]) -> Yield:
    """It describes examples until there are enough, or the thread is told to stop."""
    weights = [probe.weight * probe.finds for probe in probes]
    cycles, seen = sum(weights), sum(probe.finds for probe in probes)
    error = math.hypot(*(probe.weight * probe.finds for probe in probes if probe.weight > 1))
    # A probe that saw nothing might have seen one cycle, and the heaviest would count for most.
    vague = math.hypot(error, max(probe.weight for probe in probes) - 1) > cycles / 3
    if question.scope.period and error:  # In backtracking, a few rare branches may hold most.
        vague = True
    if not seen:
        return Yield(0.0, 0.0, 0.0, vague)

    count = min(seen, _MOST_DESCRIBED if cycles > FEW else _MOST_DESCRIBED // 10)
    chosen = random.Random(0).choices(probes, weights, k=count)
    examples = Cycles.joined(probe.example for probe in chosen)
    to_come = cycles * examples.periods.mean()
    found, described, seconds = list[Row](), 0, 0.0
    with suppress(StoppedError):
        describe(examples.some(0, 1), question.grid, to_come)  # This only loads the code.
        for first in range(0, count, _AT_ONCE):
            some = examples.some(first, _AT_ONCE)
            began = clock.worked()
            found += describe(some, question.grid, to_come).rows()
            seconds += clock.worked() - began
            described += some.size
    if not described:
        return Yield(0.0, 0.0, 0.0, at_least=True, given_up=True)

    each = (max(cycles - 2 * error, seen) if vague else cycles) / described
    new = [each / _times_found(row, question) for row in found]
    sizes = (share * (len(row.id) + len(row.cells)) for share, row in zip(new, found, strict=True))
    return Yield(seconds / described, sum(new), sum(sizes), vague)


def _times_found(p: Row, question: Question) -> float:
    """A full census meets a pattern once for each position, up to the symmetries of the grid."""
    grid = question.grid
    if grid.torus or question.scope != EVERYTHING:
        return 1.0
    footprint = Footprint(p.height, p.width, p.walls, p.symmetry_group, p.images)
    symmetries = 8 if grid.rows == grid.cols else 4
    return max(1.0, placements(footprint, grid.rows, grid.cols) / min(p.images, symmetries))


def ship_of(cells: Cells, rule: Rule, period: int) -> Pattern:
    """The spaceship that a kernel says these cells are."""
    raise_if_stopped()
    ship = object_of(cells, rule, period)
    if not (ship and ship.pattern and ship.pattern.spaceship):
        raise miscompiled("the search for spaceships")
    return ship.pattern


def census_method(
    plan: Callable[[Question], Plan],
    self_check: Callable[[Question], None],
    describe: Callable[..., Columns] = patterns_in,
    lumpy: bool = False,
) -> Method:
    return Method(plan, self_check, describe, partial(forecast, describe=describe), lumpy)


# Forecasting how many patterns a run of starts will meet, on a grid or on the plane.
#
# Under most rules nearly every start ends as patterns that have been met before. Under some, nearly
# every one ends as a new pattern, and describing those is most of the work. A few random starts
# tell which: the more patterns that they meet only once, the more there are still to meet.


def forecast_from(trial: Plan, tally: Callable[[Any, int], Yield]) -> Yield:
    """Run ever more of a sample's starts, until they end or the thread is told to stop.

    `tally` is given what the new ones found and how many have been run, and forecasts from all.
    """
    finds, tried = Yield(0.0, 0.0, 0.0, at_least=True, given_up=True), 0
    with suppress(StoppedError):
        while tried < trial.units:
            first, tried = tried, min(4 * tried + 1, trial.units)
            found = [each.found for each in trial.advances(EFFORT, (first, tried))]
            finds = tally(found[0].joined(found), tried)
    return finds


def kinds_expected(counts: Collection[int], growth: float) -> float:
    """How many kinds a sample would meet if it were `growth` times as large as one with these.

    By Heaps' law they grow as a power of the sample, and the exponent is the share of the kinds
    that have been met only once.
    """
    once = sum(times == 1 for times in counts)
    return float(len(counts) * max(growth, 1) ** (once / (len(counts) + 1)))


def stored(met: Counter[Row], patterns: float, seconds: float) -> Yield:
    """A pattern has three rows, for itself, its count and its origin, and each holds its id."""
    size = sum(3 * len(row.id) + len(row.cells) for row in met) / max(len(met), 1)
    return Yield(seconds, patterns, patterns * size, at_least=False, rows=3)
