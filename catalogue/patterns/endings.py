"""Running a start until it repeats, settles, is seen to grow for ever, or meets a limit.

On the plane, the population only says when it is worth looking at the cells.
"""

import math
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..life.runner import ExplosionError, Populations, Runner, alike
from ..life.start import (
    MAX_POPULATION,
    Cells,
    Displacement,
    Ending,
    Start,
    among,
    bounds,
    places,
    settle,
)
from .ash import LEAD, LONGEST_PART, Ash, Objects, objects_in
from .cores import ash_beside, cores_in, steady_gain
from .engines import Core, Growth, never_interact
from .reached import frame_of, object_of

PLANE_GENERATIONS, GRID_GENERATIONS = 30_000, 20_000
GROWTH_CHECKS = 5_000  # From here on, and at each half of it, steady growth ends a run.
GATHERS_PACE = 1.15
"""An explosion gains so many times as much in its last quarter as in the one before, or more."""

_STEADY = 16  # generations for which the population must have repeated itself before a look
_FIRST_ENGINES = 128  # the generation of the first look for them
_MOST_OBSERVED = 100  # periods

GenerationWatch = Callable[[int, int], None]
"""Told each generation's number and population."""

Fate = tuple[Ending, Ash | None, Growth | None]


def run_out(
    start: Start, runner: Runner, limit: int | None = None, watch: GenerationWatch = lambda *_: None
) -> Fate:
    """Where it stopped, its ash and its growth. With a `limit`, growth alone does not stop it."""
    if start.grid:
        return _on_a_grid(start, limit or GRID_GENERATIONS, watch), None, None
    run, growth = _Run(start, runner, limit or PLANE_GENERATIONS, watch), None
    while True:
        run.advance()
        if not (growth or run.is_huge) and (fate := _settled(run)):
            return fate
        ends = run.is_huge or run.is_over or (not limit and run.grows_steadily())
        growth = growth or _growth(run, ends)
        if ends or (growth and not limit):
            return Ending(run.now, run.cells, run.is_huge and not growth), None, growth


def _on_a_grid(start: Start, limit: int, watch: GenerationWatch) -> Ending:
    def enough(now: int, cells: Cells) -> bool:
        watch(now, len(cells))
        return False

    return settle(start, limit, enough)


class _Run:
    """The generations of a start on the plane: every population, and now and then the cells."""

    def __init__(self, start: Start, runner: Runner, limit: int, watch: GenerationWatch):
        self.start, self.runner, self.limit, self._watch = start, runner, limit, watch
        self.now, self.cells = 0, start.cells
        self.most = max(MAX_POPULATION, 2 * len(self.cells))
        self._boards, self.populations = {0: self.cells}, np.array([len(self.cells)])
        self.window = self.ash_due = self.widest = 0  # of the looks for ash
        self.engines_due = _FIRST_ENGINES
        watch(0, len(self.cells))

    @property
    def is_huge(self) -> bool:
        return len(self.cells) > self.most

    @property
    def is_over(self) -> bool:
        return self.now == self.limit

    def advance(self) -> None:
        """Run on a little, in proportion to its age."""
        to_check = GROWTH_CHECKS // 2 - self.now % (GROWTH_CHECKS // 2)
        generations = min(_STEADY + self.now // 16, to_check, self.limit - self.now)
        self.cells, populations, _ = self.runner.run(self.cells, generations, self.most)
        for now, population in enumerate(populations.tolist(), self.now + 1):
            self._watch(now, population)
        self.now += len(populations)
        self._boards[self.now] = self.cells
        self.populations = np.append(self.populations, populations)

    def at(self, time: int) -> Cells:
        then = max(each for each in self._boards if each <= time)
        return self.runner.run(self._boards[then], time - then, self.most).cells

    def area(self, time: int) -> int:
        return math.prod(bounds([self.at(time)])[2])

    def steady_growth(self) -> Growth | None:
        """If the later half of the run has gained in just the same way in each of some period."""
        recent = self.populations[(self.now + 1) // 2 :]
        steady = steady_gain(recent, len(recent) // 4 - 1)
        return Growth(*steady) if steady and steady[0] > 0 else None

    def grows_steadily(self) -> bool:
        """It must spread too, since a stream that has yet to pass all the rest may be eaten."""
        if self.now < GROWTH_CHECKS or self.now % (GROWTH_CHECKS // 2):
            return False
        spreads = self.area(self.now) > self.area(self.now - GROWTH_CHECKS // 2)
        return spreads and bool(self.steady_growth())


# Ash, and a board that recurs as a whole.


def _settled(run: _Run) -> Fate | None:
    """Look for ash, if it is time to. While the population repeats, each look is twice the last."""
    longest = min(16 << (run.now // 256).bit_length(), LONGEST_PART)
    if run.is_over:
        ahead = run.runner.run(run.cells, _STEADY, run.most).populations
        lags, run.window = _lags(np.append(run.populations, ahead)), longest
    elif not len(lags := _lags(run.populations)):
        run.window = 0
        return None
    elif run.now < run.ash_due:
        return None
    else:
        run.window = max(min(2 * run.window, longest), min(int(lags[0]), LONGEST_PART), 16)
    run.ash_due = run.now + 2 * run.window
    if fate := _ash(run, run.window):
        return fate
    # A board that keeps spreading does not recur, and it can take long to try each lag.
    widest, run.widest = run.widest, max(run.widest, run.area(run.now))
    if len(lags) and (run.is_over or run.widest == widest):
        period = run.runner.period_of(run.cells, int(lags[-1]), run.most)
        if period:
            return _ash(run, min(period, LONGEST_PART)) or _whole(run, period)
    return None


def _lags(populations: Populations) -> Populations:
    """How long ago the latest few populations were seen before, the least first."""
    ends = np.arange(len(populations) - 2, _STEADY - 2, -1)
    for back in range(_STEADY if len(ends) else 0):
        ends = ends[populations[ends - back] == populations[-1 - back]]
    return len(populations) - 1 - ends


def _ash(run: _Run, window: int) -> Fate | None:
    lead, objects = int(LEAD * window), None
    with suppress(ExplosionError):
        objects = objects_in(run.runner, run.cells, window, lead)
    found = run.now + lead
    if not objects or (since := _since(run, objects, found)) > run.now:
        return None
    counts = objects.counted()
    ash = None if counts is None else Ash(since, int(run.populations[since]), counts)
    if len({each.velocity for each in objects.places}) > 1:
        return (Ending(run.now, run.cells), ash, None) if ash else None
    period = math.lcm(*(each.period for each in objects.places))
    return _cycle(run, lambda time: objects.at(time - found), since, period), ash, None


def _since(run: _Run, objects: Objects, found: int) -> int:
    """The generation from which the board has been just these objects, which were `found` then."""
    differ = objects.populations(np.arange(run.now + 1) - found) != run.populations
    since = int(np.flatnonzero(differ).max(initial=-1)) + 1
    for time, cells in zip(range(since, found), run.runner.history(run.at(since)), strict=False):
        if not np.array_equal(cells, objects.at(time - found)):
            since = time + 1
        elif (time - since).bit_count() <= 1 and objects.stay_apart(time - found):
            break
    return since


def _whole(run: _Run, period: int) -> Fate:
    """The board recurs, though its clusters do not: a spark may outlive any lead."""

    def recurs(time: int) -> bool:
        return alike(cells := run.at(time), run.runner.run(cells, period, run.most).cells)

    since, ash = bisect_left(range(run.now), True, key=recurs), None
    whole = frame_of(run.start, run.cells, period) and object_of(run.cells, run.start.rule, period)
    if whole and (counts := Objects.of([(whole, 0)]).counted()):
        ash = Ash(since, int(run.populations[since]), counts)
    return _cycle(run, run.at, since, period), ash, None


def _cycle(run: _Run, at: Callable[[int], Cells], since: int, period: int) -> Ending:
    """The end of a run whose whole board recurs: when it first does, unless the limit is sooner."""
    if since + period > run.limit:
        return Ending(run.limit, at(run.limit))
    cells = at(since + period)
    down, across = map(int, places(cells[:1].sum() - at(since)[:1].sum()))
    moved = Displacement(down, across, period) if down or across else None
    return Ending(since + period, cells, False, since, period, moved)


# Growth.


def _growth(run: _Run, ends: bool) -> Growth | None:
    """Look for engines, if it is time to. Unless the run `ends`, only a proof counts."""
    if run.now < _STEADY:
        return None
    if run.is_huge:
        worthwhile = not _gathers_pace(run.populations)
    else:
        due = ends or run.now >= run.engines_due
        worthwhile = due and (run.now == PLANE_GENERATIONS or _rises(run.populations))
    if not worthwhile:
        return None
    run.engines_due = run.now + run.now // 2
    window, cores, ash = min(run.now // 4, LONGEST_PART), list[Core](), None
    with suppress(ExplosionError):
        if cores := cores_in(run.runner, run.cells, window, hasty=not ends):
            ash = ash_beside(run.runner, run.cells, [core.cells for core in cores], window)
        if ash and all(core.goes_on_alone for core in cores) and never_interact(cores, ash):
            return Growth.of([core.engine(None) for core in cores], True)
    if not ends:
        return None
    engines = [core.engine(seen) for core in cores if (seen := _observed(run, core)) > 1]
    steady = run.steady_growth() if run.is_huge or run.now >= GROWTH_CHECKS else None
    if not engines:
        return steady
    growth = Growth.of(engines, bool(ash) and len(engines) == len(cores))
    return replace(steady, engines=growth.engines) if steady and not growth.rest_settled else growth


def _rises(populations: Populations) -> bool:
    """Whether it has of late risen periodically or, as several periods can hide that, evenly."""
    half, eighth = (populations[-len(populations) // share :] for share in (2, 8))
    if any((steady_gain(x, len(x) // 3) or (0, 0))[0] > 0 for x in (half, eighth)):
        return True
    gains = np.diff([part.mean() for part in np.array_split(half, 4)])
    return bool(0 < gains.max() < GATHERS_PACE * gains.min())


def _gathers_pace(populations: Populations) -> bool:
    now = len(populations) - 1
    first, second, third = populations[[now // 2, now - now // 4, now]]
    return bool(third - second >= GATHERS_PACE * (second - first))


def _observed(run: _Run, core: Core) -> int:
    """For how many of the latest periods the core has been on the board."""
    periods = min(run.now // core.period, _MOST_OBSERVED)
    boards = run.runner.history(run.at(run.now - periods * core.period), core.period)
    for ago, cells in zip(range(periods, -1, -1), boards, strict=False):
        if not among(core.cells - ago * core.move, cells).all():
            periods = ago - 1
    return periods
