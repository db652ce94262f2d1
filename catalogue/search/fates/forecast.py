"""How many patterns the boards of a grid end as, and what it costs to describe them.

Under most rules nearly every board ends as a pattern that has been met before. Under some, nearly
every one ends as a new pattern, and describing those is most of the work. A few random boards tell
which: the more patterns that they meet only once, the more there are still to meet.
"""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from ...census.fates import FatesQuestion
from ...jit import clock
from ...jit.stopping import StoppedError
from ...patterns.columns import Row
from ..harvest import Harvest
from ..units import EFFORT
from .basins import MOST_KNOWN, patterns_of
from .landings import Landings
from .plan import plan

_MOST_BOARDS = 1 << 16
_BOARDS_FOR_ONE = 16  # The trial runs one board for so many of the search's.


def harvest_of(question: FatesQuestion) -> Harvest:
    """From ever more random boards, until there are enough or the thread is told to stop."""
    grid, harvest = question.grid, Harvest(0.0, 0.0, 0.0, at_least=True, given_up=True)
    most = min(question.boards // _BOARDS_FOR_ONE + 1, _MOST_BOARDS)
    trial = plan(replace(question, sample=most))
    landings, basins, known = Counter[int](), Counter[Row](), dict[int, Row]()
    tried, seconds = 0, 0.0
    with suppress(StoppedError):
        while tried < most:
            first, tried = tried, min(4 * tried + 1, most)
            found = Landings.joined(each.found for each in trial.advances(EFFORT, (first, tried)))
            boards = dict(zip(found.words.tolist(), found.boards.tolist(), strict=True))
            boards.pop(0, None)
            if new := [word for word in boards if word not in known]:
                began = clock.worked()
                known.update(zip(new, patterns_of(new, grid, len(new) * most / tried), strict=True))
                # The latest pace is the truest, since the first calls also load code.
                seconds = (clock.worked() - began) / len(new)
            landings.update(boards)
            for word, number in boards.items():
                basins[known[word]] += number
            harvest = _scaled(question, tried, landings, basins, seconds)
    return harvest


def _scaled(
    question: FatesQuestion,
    tried: int,
    landings: Counter[int],
    basins: Counter[Row],
    seconds: float,
) -> Harvest:
    """The whole search's harvest, given the landings and the basins of so many boards."""
    # A landing is described again once it has been forgotten, so the rate of new ones stops
    # falling when the memory of them is full.
    boards = tried
    while (
        boards < question.boards and kinds_expected(landings.values(), boards / tried) < MOST_KNOWN
    ):
        boards = min(2 * boards, question.boards)
    seconds *= kinds_expected(landings.values(), boards / tried) / boards
    if not (question.sample and basins):  # The census finds the patterns of exact fates.
        return Harvest(seconds, 0.0, 0.0, at_least=False)
    patterns = kinds_expected(basins.values(), question.boards / tried)
    # A pattern has three rows, for itself, its basin and its origin, and each holds its id.
    size = sum(3 * len(p.id) + len(p.cells) for p in basins) / len(basins)
    return Harvest(seconds, patterns, patterns * size, at_least=False, rows=3)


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
