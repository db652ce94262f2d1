"""The work units of fates: one for each start, and then one for each top of a Garden of Eden."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...jit import clock
from ...jit.compiling import is_set, kernel, u64
from ...jit.selfcheck import self_check
from ...jit.stopping import Flag, raise_if_stopped, stop_flag
from ...life.grid import Grid
from ...patterns.columns import Row
from ...patterns.reduce import patterns_in
from ...questions.fates import FateCounts, FatesQuestion
from ...run.plans import EFFORT, Method, Part, Plan, Probe, Progress, Yield
from .. import plain
from ..cycles import Cycles, Numbers, Words
from ..forecasts import forecast_from, kinds_expected, stored
from ..plain import bits_of
from .gardens import garden_parts
from .kernel import (
    SPARE,
    Follow,
    LandingCounter,
    Landings,
    Series,
    every_class,
    plain_follow,
    sampled,
    tuned_follow,
)

# From landings to the patterns that they are phases of, and so to basins.


Bytes = NDArray[np.uint8]

MOST_KNOWN = 100_000
"""How many landings are remembered with their patterns."""

_OUTSIDE = 64  # This stands for the bit of a cell beyond a bounded grid, which is always dead.


def counts_of(landings: Landings, grid: Grid) -> FateCounts:
    counts, known = landings.counts, _known_on(grid)
    boards = dict(zip(landings.words.tolist(), landings.boards.tolist(), strict=True))
    counts.die_out = boards.pop(0, 0)
    new = []
    for word, number in boards.items():
        if pattern := known.get(word):
            counts.basins[pattern] += number
        else:
            new.append(word)
    if len(known) > MOST_KNOWN:
        known.clear()
    for word, pattern in zip(new, patterns_of(new, grid), strict=True):
        known[word] = pattern
        counts.basins[pattern] += boards[word]
    return counts


def unknown_among(words: Words, grid: Grid) -> int:
    """Roughly how many of these landings have yet to be described."""
    known = _known_on(grid)
    return 16 * sum(word not in known for word in words[::16].tolist())


@lru_cache(maxsize=1)
def _known_on(grid: Grid) -> dict[int, Row]:
    """The patterns of the landings that have been met. All threads share it."""
    return {}


def patterns_of(landings: list[int], grid: Grid, to_come: float = 0) -> list[Row]:
    words, bits = np.array(landings, np.uint64), bits_of(grid)
    framed = np.pad(bits, 1, "wrap") if grid.torus else np.pad(bits, 1, constant_values=_OUTSIDE)
    squares = np.empty((grid.cells, 9), np.uint8)
    squares[bits.ravel()] = sliding_window_view(framed, (3, 3)).reshape(-1, 9)
    periods = _periods(words, squares, grid.rule.table.astype(np.uint8), stop_flag())
    raise_if_stopped()
    cycles = Cycles.from_words(np.stack([words, periods], axis=1), bits)
    return list(patterns_in(cycles, grid, to_come).rows())


@kernel("the counting of fates")
def _periods(words: Words, squares: Bytes, rule: Bytes, stop: Flag) -> Words:
    """Step each board until it is back. `squares` has the nine bits around each bit of a board."""
    periods, cells = np.zeros_like(words), np.zeros(_OUTSIDE + 1, np.uint8)
    for n in range(len(words)):
        board = words[n]
        while (periods[n] == 0 or board != words[n]) and not is_set(stop):
            for bit in range(len(squares)):
                cells[bit] = (board >> u64(bit)) & u64(1)
            board = u64(0)
            for bit in range(len(squares)):
                square = 0
                for place in range(9):
                    square |= cells[squares[bit, place]] << place
                board |= u64(rule[square]) << u64(bit)
            periods[n] += u64(1)
    return periods


_FIRST_FEW, _MOST_AT_ONCE = 1 << 12, 1 << 15  # starts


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
    # If most starts have a landing of their own, the first few are work enough to describe.
    while reached < end and effort > 0 and counter.filled < min(most, (reached - first) / 2 + 1):
        count = min(most, end - reached, _FIRST_FEW if reached == first else most)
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


def check(question: FatesQuestion) -> None:
    trial = FatesQuestion(replace(question.grid, rows=4, cols=5), sample=5000)
    self_check("the search for fates", [trial], _passes)


def _passes(trial: FatesQuestion) -> bool:
    return _counts(trial, tuned_follow(trial.grid)) == _counts(trial, plain_follow(trial.grid))


def _counts(trial: FatesQuestion, follow: Follow) -> FateCounts:
    found = (progress.found for progress in plan(trial, follow).advances(EFFORT))
    return counts_of(Landings.joined(found), trial.grid)


_MOST_BOARDS = 1 << 16
_BOARDS_FOR_ONE = 16  # The trial runs one board for so many of the search's.


def _forecast(question: FatesQuestion, probes: list[Probe]) -> Yield:
    most = min(question.boards // _BOARDS_FOR_ONE + 1, _MOST_BOARDS)
    landings, basins, known, pace = Counter[int](), Counter[Row](), dict[int, Row](), 0.0

    def tally(found: Landings, tried: int) -> Yield:
        nonlocal pace
        boards = dict(zip(found.words.tolist(), found.boards.tolist(), strict=True))
        boards.pop(0, None)
        landings.update(boards)
        if new := [word for word in boards if word not in known]:
            began, to_come = clock.worked(), kinds_expected(landings.values(), most / tried)
            known.update(zip(new, patterns_of(new, question.grid, to_come), strict=True))
            pace = (clock.worked() - began) / len(new)  # The first calls also load code.
        for word, number in boards.items():
            basins[known[word]] += number
        # A landing is described again once it has been forgotten, so the rate of new ones stops
        # falling when the memory of them is full.
        run = tried
        while run < question.boards and kinds_expected(landings.values(), run / tried) < MOST_KNOWN:
            run = min(2 * run, question.boards)
        seconds = pace * kinds_expected(landings.values(), run / tried) / run
        # The census finds the patterns of exact fates.
        patterns = (
            kinds_expected(basins.values(), question.sample / tried) if question.sample else 0
        )
        return stored(basins, patterns, seconds)

    return forecast_from(plan(replace(question, sample=most)), tally)


METHOD = Method(plan, check, counts_of, _forecast)
