"""What a run of boards comes to, first by the boards that they end on and then by pattern."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...census.fates import Longest, Totals
from ...jit.compiling import kernel, u64
from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from ...patterns.pattern import Pattern
from ...patterns.reduce import patterns_in
from ..boards import Words
from ..full.bitboard import shape_of, step
from ..plain import bits_of
from ..running.units import Cycles

_MOST_KNOWN = 200_000


class Ends(NamedTuple):
    totals: Totals  # without basins
    words: Words  # boards that recur
    boards: NDArray[np.int64]  # how many end on each

    @property
    def work(self) -> int:
        return len(self.words) // 64  # most are known already

    @classmethod
    def joined(cls, batches: Iterable["Ends"]) -> "Ends":
        every, words, boards = zip(*batches, strict=True)
        totals, (distinct, which) = Totals(), np.unique(np.concatenate(words), return_inverse=True)
        for some in every:
            totals.add(some)
        np.add.at(sums := np.zeros(len(distinct), np.int64), which, np.concatenate(boards))
        return cls(totals, distinct, sums)


def totals_in(ends: Ends, grid: Grid) -> list[Totals]:
    totals, boards = ends.totals, dict(zip(ends.words.tolist(), ends.boards.tolist(), strict=True))
    totals.die_out = boards.pop(0, 0)
    known = _known_on(grid)
    patterns = {word: known.get(word) for word in boards}
    new = [word for word, pattern in patterns.items() if not pattern]
    patterns |= zip(new, patterns_in(_cycles(np.array(new, np.uint64), grid), grid), strict=True)
    if len(known) > _MOST_KNOWN:
        known.clear()
    for word, pattern in patterns.items():
        assert pattern
        known[word] = pattern
        totals.basins[pattern] += boards[word]
    return [totals]


@lru_cache(maxsize=1)
def _known_on(grid: Grid) -> dict[int, Pattern]:
    """The patterns of the boards that have been met as ends."""
    return {}


def _cycles(words: Words, grid: Grid) -> Cycles:
    shape, periods = shape_of(grid.cols, grid.rows), np.zeros(len(words), np.uint64)
    going, later = np.arange(len(words)), words
    while len(going):
        raise_if_stopped()
        later = step(grid.world, shape, later)
        periods[going] += np.uint64(1)
        away = later != words[going]
        going, later = going[away], later[away]
    return Cycles.from_words(np.stack([words, periods], axis=1), bits_of(grid))


class Tallier:
    """Adds up batches of endings, in a hash table with room for four times as many as it takes."""

    def __init__(self, orders: NDArray[np.int64], most: int):
        self._table = np.zeros((4 << most.bit_length(), 2), np.uint64)
        self._orders, self._most, self._filled = orders, most, 0
        self._totals = Totals()

    @property
    def full(self) -> bool:
        return self._filled >= self._most

    def add(self, out: Words, count: int) -> None:
        starts, transients, ends = (row[:count] for row in out)
        longest = int(transients.max())
        counts, firsts = np.zeros(longest + 1, np.int64), np.full(2, ~np.uint64(0))
        self._filled += _tally(transients, ends, self._table, counts)
        self._totals.transients.update({time: n for time, n in enumerate(counts.tolist()) if n})
        if longest >= self._totals.longest.transient:
            _first_images(starts[transients == longest], self._orders, firsts)
            self._totals.longest = self._totals.longest.joined(Longest(longest, *firsts.tolist()))

    def ends(self, weight: int) -> Ends:
        """All that was added, each board standing for so many."""
        words, boards = self._table[self._table[:, 1] != 0].T
        transients = Counter({time: weight * n for time, n in self._totals.transients.items()})
        return Ends(
            replace(self._totals, transients=transients), words, weight * boards.astype(np.int64)
        )


@kernel("the tally of fates")
def _tally(transients: Words, ends: Words, table: Words, counts: NDArray[np.int64]) -> int:
    """Count each transient, and each end in a row of the table: how many rows are new."""
    new, last = 0, u64(len(table) - 1)
    for n in range(u64(len(ends))):
        end = ends[n]
        slot = (end ^ end >> u64(32)) * u64(0x9E3779B97F4A7C15) >> u64(32) & last
        while table[slot, 0] != end and table[slot, 1]:
            slot = slot + u64(1) & last
        new += not table[slot, 1]
        table[slot, 0], table[slot, 1] = end, table[slot, 1] + u64(1)
        counts[transients[n]] += 1
    return new


@kernel("the tally of fates")
def _first_images(starts: Words, orders: NDArray[np.int64], firsts: Words) -> None:
    """Lower `firsts` to the least image of any start, with the grid lying and standing."""
    ways, images, cells = orders.shape
    for start in starts:
        for way in range(ways):
            for n in range(images):
                image = u64(0)
                for place in range(cells):
                    image |= (start >> u64(orders[way, n, place]) & u64(1)) << u64(
                        cells - 1 - place
                    )
                    if image > firsts[way]:
                        break
                firsts[way] = min(firsts[way], image)
