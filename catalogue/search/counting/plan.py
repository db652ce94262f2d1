"""Running the counter. Each row needs the whole of the one before, so a count has no units.

Its forecast comes from counts of narrower and shorter boards. The work and the memory grow by a
steady factor with each column, and only slowly with the length.
"""

import math
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import wait
from typing import NamedTuple

import numpy as np

from ...errors import TooLargeError
from ...jit.selfcheck import self_check
from ...life.board import pack, step
from ...life.grid import Grid
from ...questions.counts import Count, CountQuestion, ParentCount
from ...questions.scope import Scope
from ...run.driver import Driver
from ...run.estimates import Estimate
from ...run.machine import free_memory, require_memory
from ...run.workers import TICK, Workers, interruptibly, threads
from .puzzle import Puzzle, puzzle_of
from .states import layout_of
from .walk import Walk

MOST_CELLS = 10_000
"""Python would refuse to print a count of many more cells, which can have over 4,300 digits."""

MOST_WIDTH = 28

_START_BYTES = 250e6  # that the process needs before it has any states


class Counting:
    """A count that is ready to run. One that cannot be is refused."""

    begun = 0.0

    def __init__(self, question: CountQuestion | ParentCount, driver: Driver):
        puzzle, otherwise = puzzle_of(question), driver.ask_less(question)
        if puzzle.rows * puzzle.cols > MOST_CELLS or puzzle.cols > MOST_WIDTH:
            raise TooLargeError(
                f"{question} is too large, as the memory grows about fourfold with each column; "
                f"a count takes at most {MOST_CELLS:,} cells and a shorter side of {MOST_WIDTH}, "
                f"so {otherwise}"
            )
        interruptibly(check)
        forecast = interruptibly(forecast_of, puzzle, free_memory()[0])
        needed = forecast.memory(puzzle, driver.workers.size())
        self._check_memory = require_memory(question, needed, otherwise)
        if not (layout := layout_of(puzzle)):
            raise TooLargeError(
                f"{question} is too wide, as two rows must fit 64 bits; {otherwise}"
            )
        cores = driver.workers.cores()
        seconds, memory = forecast.seconds / cores, round(needed + _START_BYTES)
        self.estimate = Estimate(question, seconds, 0, 0, cores, memory_bytes=memory)
        self._question, self._work = question, forecast.work
        self._walk = Walk(puzzle, layout, 1 if puzzle.torus else forecast.bins)

    def outcomes(self, workers: Workers) -> Iterator[Count | int | None]:
        """There is only one: a `Count`, or a number of parents."""
        with threads(1) as walker:
            walk = walker.submit(self._walk.run, workers.map)
            while wait([walk], TICK).not_done:
                self._check_memory()
                yield None
        (boards, densest), question = walk.result(), self._question
        if isinstance(question, ParentCount):
            yield boards.total()
        elif question.by_population:
            cells = None if densest is None else pack(densest.T)
            yield Count(question, boards.total(), dict(sorted(boards.items())), cells)
        else:
            yield Count(question, boards.total())

    def left(self) -> float:
        """If the work outruns the forecast, a tenth is always taken to be left."""
        return 1 - self._walk.work / max(self._work, self._walk.work / 0.9)


_STATE_BYTES = 16
_SHORT = 32  # rows, which is enough for the states to have settled
_TRIAL_SHARE = 0.01  # The trials stop at one that does this part of the work, within these limits.
_LEAST_WORK, _MOST_WORK = 30_000, 2_000_000
_BITS_IN_A_DIGIT = 100  # of the answer, as each half of the board has about half of its bits
_STATES_IN_A_BIN, _MOST_BINS = 1 << 16, 1024


class Forecast(NamedTuple):
    work: float
    states: float  # at the peak
    seconds: float  # on one core
    bits: float  # of the answer

    @property
    def bins(self) -> int:
        """A bin is small enough for the processor's cache, and so that there are some to share."""
        return min(math.ceil(self.states / _STATES_IN_A_BIN), _MOST_BINS)

    def memory(self, puzzle: Puzzle, cores: int) -> int:
        """In bytes. Each core has tables of its own for a torus, and sorts them whole."""
        return round(_STATE_BYTES * self.states * (4 * cores if puzzle.torus else 1.5))


def forecast_of(puzzle: Puzzle, memory: int) -> Forecast:
    """It looks no closer at a count that needs far more than so many bytes."""
    rows, trials = min(puzzle.rows, _SHORT), list[Forecast]()
    for cols in range(1, puzzle.cols + 1):
        narrow = puzzle.shrunk(rows, cols)
        if not layout_of(narrow):
            break
        trials.append(_tried(narrow))
        wide = _widened(trials, puzzle)
        enough = min(_TRIAL_SHARE * wide.work, _MOST_WORK)
        if wide.memory(puzzle, 1) > 10 * memory:
            enough = 0
        if len(trials) > 3 and trials[-1].work > max(enough, _LEAST_WORK):
            break
    return _lengthened(wide, puzzle, puzzle.rows / rows)


def _tried(puzzle: Puzzle) -> Forecast:
    layout = layout_of(puzzle)
    assert layout
    walk, began = Walk(puzzle, layout), time.thread_time()
    bits = walk.run().boards.total().bit_length()
    return Forecast(walk.work + 1, walk.peak + 1, time.thread_time() - began, bits)


def _widened(trials: list[Forecast], puzzle: Puzzle) -> Forecast:
    """The growth is taken over two columns, since odd and even widths differ."""
    last, earlier = trials[-1], trials[max(len(trials) - 3, 0)]
    times = (puzzle.cols - len(trials)) / 2
    work = max(last.work / earlier.work, 1) ** times
    most = 2 ** (4 * puzzle.period)  # Two more columns add four cells to a state.
    states = min(max(last.states / earlier.states, 1), most) ** times
    bits = last.bits * puzzle.cols / len(trials)
    return Forecast(last.work * work, last.states * states, last.seconds * work, bits)


def _lengthened(short: Forecast, puzzle: Puzzle, times: float) -> Forecast:
    """Each digit of the ways has states of its own, and so has each population."""
    digits = (1 + times * short.bits / _BITS_IN_A_DIGIT) / (1 + short.bits / _BITS_IN_A_DIGIT)
    states = digits * times**puzzle.period if puzzle.by_population else digits
    work = times * (1 + states) / 2
    return Forecast(short.work * work, short.states * states, short.seconds * work, short.bits)


# The self-check of the counter: on some tiny grids it must agree with stepping every board.


_TRIALS = [
    CountQuestion(Grid(3, 4, topology, "B2-a3/S1e23"), Scope(period), by_population=True)
    for topology in ("bounded", "torus")
    for period in (1, 2)
]


def check() -> None:
    self_check("the counter", _TRIALS, _passes)


def _passes(trial: CountQuestion) -> bool:
    grid, puzzle = trial.grid, puzzle_of(trial)
    cells = (np.arange(1 << grid.cells)[:, None] >> np.arange(grid.cells)) & 1
    boards = cells.astype(bool).reshape(-1, grid.rows, grid.cols)
    later = step(boards, grid.rule, grid.torus)
    still = (later == boards).all(axis=(1, 2))
    back = (step(later, grid.rule, grid.torus) == boards).all(axis=(1, 2))
    least = np.minimum(boards.sum(axis=(1, 2)), later.sum(axis=(1, 2)))
    phases = Counter(least[still if puzzle.period == 1 else back & ~still].tolist())
    layout = layout_of(puzzle)
    assert layout
    cycles = Walk(puzzle, layout, bins=3).run().boards
    return phases == {population: n * puzzle.period for population, n in cycles.items()}
