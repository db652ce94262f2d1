"""How many patterns the boards of a grid end as, and what it costs to describe them.

Under most rules nearly every board ends as a pattern that has been met before. Under some, nearly
every one ends as a new pattern, and describing those is most of the work. A few random boards tell
which: the more patterns that they meet only once, the more there are still to meet.
"""

import time
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...census.fates import FatesQuestion
from ...jit.stopping import StoppedError
from ...patterns.pattern import Pattern
from ...patterns.reduce import patterns_in
from ..estimate.profile import Harvest
from ..running.tasks import EFFORT
from .ends import MOST_KNOWN, Ends, cycles_through
from .plan import plan_of

_MOST_BOARDS = 1 << 16
_BOARDS_FOR_ONE = 16  # The trial runs one board for so many of the search's.


def harvest_of(question: FatesQuestion) -> Harvest:
    """From ever more random boards, until there are enough or the thread is told to stop."""
    grid, harvest = question.grid, Harvest(0.0, 0.0, 0.0, at_least=True, given_up=True)
    most = min(question.boards // _BOARDS_FOR_ONE + 1, _MOST_BOARDS)
    plan = plan_of(replace(question, sample=most))
    boards, basins = Counter[int](), Counter[Pattern]()
    known: dict[int, Pattern] = {}
    tried, seconds = 0, 0.0
    with suppress(StoppedError):
        while tried < most:
            span = tried, min(2 * tried + 1, most)
            ends = Ends.joined(progress.found for progress in plan.advances(EFFORT, span))
            counts = dict(zip(ends.words.tolist(), ends.boards.tolist(), strict=True))
            counts.pop(0, None)
            new = np.array([word for word in counts if word not in known], np.uint64)
            began = time.thread_time()
            patterns = patterns_in(cycles_through(new, grid), grid, len(new) * most / span[1])
            if len(new):  # The latest pace is the truest, since the first calls also load code.
                seconds = (time.thread_time() - began) / len(new)
            known.update(zip(new.tolist(), patterns, strict=True))
            boards.update(counts)
            for word, count in counts.items():
                basins[known[word]] += count
            tried = span[1]
            harvest = _scaled(question, tried, boards, basins, seconds)
    return harvest


def _scaled(
    question: FatesQuestion,
    tried: int,
    ends: Counter[int],
    basins: Counter[Pattern],
    seconds: float,
) -> Harvest:
    """The whole search's harvest, given the ends and the basins of so many boards."""
    # An end is described again once it has been forgotten, so the rate of new ends stops falling
    # when the memory of them is full.
    boards = tried
    while boards < question.boards and kinds_expected(ends.values(), boards / tried) < MOST_KNOWN:
        boards = min(2 * boards, question.boards)
    seconds *= kinds_expected(ends.values(), boards / tried) / boards
    if not (question.sample and basins):  # The census finds the patterns of exact fates.
        return Harvest(seconds, 0.0, 0.0, at_least=False)
    patterns = kinds_expected(basins.values(), question.boards / tried)
    size = sum(2 * len(p.id) + len(p.cells) for p in basins) / len(basins)
    return Harvest(seconds, patterns, patterns * size, at_least=False)


def kinds_expected(counts: Iterable[int], growth: float) -> float:
    """How many kinds a sample would meet if it were `growth` times as large as one with these.

    This is Fisher's model of unseen species, fitted to the numbers of kinds that were met once,
    twice and three times. It grows in step with the sample if no kind was met twice.
    """
    met = Counter(counts)
    if not (met[1] and met[2]):
        return met.total() + met[1] * (growth - 1)
    first, second = 2 * met[2] / met[1], 3 * met[3] / met[2]
    scale = min(max(second - first, first, 0.01), 1.0)
    shape = (first / scale - 1) or 1e-9
    unseen = (1 - (1 + scale * (growth - 1)) ** -shape) / (scale * shape)
    return float(met.total() + met[1] * unseen)
