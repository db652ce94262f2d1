"""The work units of fates on the plane: one for each start.

The starts are a random sample, or one for all its turned and shifted copies. Each is a row of
words, with its cells in reading order from the highest bit on.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ...jit import clock
from ...jit.compiling import i64, inlined, kernel, u64
from ...jit.selfcheck import self_check
from ...life.grid import Box
from ...life.runner import Runner
from ...questions.fates import AshCounts, FatesQuestion
from ...run.plans import EFFORT, Method, Part, Plan, Probe, Progress, Yield
from ..bitboard import Shape, Word, flipped, mirrored, shape_of
from ..cycles import Numbers, Words
from ..forecasts import forecast_from, kinds_expected, stored
from . import stretches
from .kernel import End, Follower
from .runners import runner_for
from .shapes import unknown_among
from .tally import Ends, ashes_of, counts_of, identified, start_in

_MOST_TRIED = 1 << 16  # boards in one call


class Chosen(NamedTuple):
    """The starts to run for some consecutive units."""

    starts: Words
    weights: Numbers  # how many starts each stands for
    units: Numbers  # the number of each, and then that of the first unit that was not tried


def chosen(question: FatesQuestion, first: int, end: int, most: int) -> Chosen:
    """At most so many starts, from the unit `first` on."""
    box = question.place
    if question.sample:
        return _sampled(box.cells, question.seed, first, min(end - first, most))
    units, weights = np.empty((2, most + 1), np.int64)
    count = _classes(
        shape_of(box.rows, box.cols), first, min(end, first + _MOST_TRIED), units, weights
    )
    starts = units[:count, None].astype(np.uint64) << np.uint64(64 - box.cells)
    return Chosen(starts, weights[:count], units[: count + 1])


def _sampled(cells: int, seed: int, first: int, count: int) -> Chosen:
    """Each start takes as many words as it needs from a stream that is the same everywhere."""
    words = (cells + 63) // 64
    starts = np.random.PCG64(seed).advance(first * words).random_raw((count, words))
    starts[:, -1] &= ~np.uint64((1 << (-cells % 64)) - 1)
    return Chosen(starts, np.ones(count, np.int64), np.arange(first, first + count + 1))


@kernel("the search for fates on the plane")
def _classes(box: Shape, first: int, end: int, units: Numbers, weights: Numbers) -> int:
    """A unit's number is its board, as in `bitboard.py`. Only the least of each class is run."""
    count, unit = 0, first
    while unit < end and count < len(units) - 1:
        units[count], weights[count] = unit, _size_of_class(box, u64(unit))
        count += weights[count] > 0
        unit += 1
    units[count] = unit
    return count


@inlined
def _size_of_class(box: Shape, board: Word) -> int:
    """How many of the box's boards are turned or shifted copies of this; 0 if one of them is less.

    The least copy lies in the bottom right corner.
    """
    if not board:
        return 1
    rows, cols = i64(box.rows), i64(box.cols)
    if not (board & box.right) or i64(trailing_zeros(board)) >= cols:
        return 0
    height, width = (63 - i64(leading_zeros(board))) // cols + 1, cols
    while not (board & (box.right << u64(width - 1))):
        width -= 1
    image, places, same = board, 0, 0
    for turn in range(2 if width <= rows else 1):
        if turn:
            image, height, width = _transposed(board, height, width, cols), width, height
        across = mirrored(box, image) >> u64(cols - width)
        spare = u64((rows - height) * cols)
        for copy in (image, across, flipped(box, image) >> spare, flipped(box, across) >> spare):
            if copy < board:
                return 0
            same += copy == board
            places += (rows - height + 1) * (cols - width + 1)
    return places // same


@inlined
def _transposed(board: Word, height: int, width: int, cols: int) -> Word:
    image = u64(0)
    for row in range(height):
        for col in range(width):
            image |= ((board >> u64(row * cols + col)) & u64(1)) << u64(col * cols + row)
    return image


_MOST_AT_ONCE = 1 << 12
_LEAST_EFFORT = 1000  # of a typical start, under the quietest rules
_SHORTEST_CALL = 300_000  # Less effort is mostly overhead, which would swell an estimate.
_SHAPE_WORK = 50  # still lifes of a census that take as long as describing one shape


def plan(question: FatesQuestion) -> Plan:
    idle: SimpleQueue[Follower] = SimpleQueue()
    return Plan([Part(question.boards, partial(_run, question, idle))], "plane, with engines")


def _run(
    question: FatesQuestion, idle: SimpleQueue[Follower], first: int, end: int, effort: int
) -> Progress:
    """A thread takes a follower that no other is using, and leaves it for the next."""
    effort = max(effort, _SHORTEST_CALL)
    box, most = question.place, min(effort // _LEAST_EFFORT + 1, _MOST_AT_ONCE)
    starts, weights, units = chosen(question, first, end, most)
    try:
        follower = idle.get_nowait()
    except Empty:
        follower = Follower(box.rule)
    followed = follower.follow(box, starts, effort)
    if not follower.is_spent:
        idle.put(follower)
    # Those that do not settle are decided here, so that an estimate counts the time that they take.
    for n in np.flatnonzero(followed.ends == End.UNDECIDED):
        decided = identified(start_in(starts[n], box), runner_for(box.rule))[0]
        followed.ends[n] = decided if decided > End.RETURNS else End.UNDECIDED
    done = len(followed.starts)
    unknown = unknown_among(followed.shapes, box.rule) + int((followed.ends == End.RETURNS).sum())
    return Progress(
        int(units[done]), Ends([(followed, weights[:done])], _SHAPE_WORK * unknown), done
    )


def check(question: FatesQuestion) -> None:
    """Only the step depends on the rule. Under another rule, a plain run can take minutes."""
    self_check("the search for fates on the plane", [FatesQuestion(Box(3, 3))], _ends_alike)
    stretches.check(question.place.rule)


def _ends_alike(trial: FatesQuestion) -> bool:
    box, (starts, weights, _) = trial.place, chosen(trial, 0, trial.boards, trial.boards)
    ashes = ashes_of(Follower(box.rule).follow(box, starts, 10 * EFFORT), box)
    for n in range(len(starts)):
        end, transient, objects = identified(start_in(starts[n], box), Runner(box.rule))
        ours = Counter(ashes.objects[kind] for kind in ashes.kinds[ashes.owners == n])
        if (ashes.ends[n], ashes.transients[n], ours) != (end, transient, Counter(objects)):
            return False
    return bool(weights.sum() == trial.boards)


_MOST_STARTS = 1 << 10
_STARTS_FOR_ONE = 64  # The trial runs one start for so many of the search's.
_START_SECONDS, _PATTERN_SECONDS = 1e-6, 4e-3  # to count one; to describe one, with its clusters


def _forecast(question: FatesQuestion, probes: list[Probe]) -> Yield:
    runs = max(sum(probe.weight * probe.finds for probe in probes), 1)
    counts, seconds = AshCounts(), 0.0

    def tally(found: Ends, tried: int) -> Yield:
        nonlocal seconds
        began = clock.worked()
        counts.add(counts_of(found, question.place))
        seconds += clock.worked() - began
        met = Counter({row: left.times for row, left in counts.objects.items()})
        met.update(counts.wholes - met.keys())
        patterns = kinds_expected(met.values(), runs / tried)
        # What an earlier trial has described costs this one nothing, so there is a least cost.
        each = max(seconds / max(len(met), 1), _PATTERN_SECONDS)
        return stored(met, patterns, _START_SECONDS + patterns * each / runs)

    most = min(int(runs) // _STARTS_FOR_ONE + 1, _MOST_STARTS)
    return forecast_from(plan(replace(question, sample=most)), tally)


METHOD = Method(plan, check, counts_of, _forecast)
