"""What a run of boards comes to, first by the boards that they end on and then by pattern."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...census.fates import Longest, Totals
from ...jit.compiling import is_set, kernel, u64
from ...jit.stopping import Flag, raise_if_stopped, stop_flag
from ...life.grid import Grid
from ...patterns.pattern import Pattern
from ...patterns.reduce import patterns_in
from ..boards import Words
from ..plain import bits_of
from ..running.units import Cycles

MOST_KNOWN = 100_000
"""How many ends are remembered with their patterns."""


class Ends(NamedTuple):
    totals: Totals  # without basins
    words: Words  # boards that recur
    boards: NDArray[np.int64]  # how many end on each
    work: int = 0  # roughly how many of them have yet to be described

    @classmethod
    def joined(cls, batches: Iterable["Ends"]) -> "Ends":
        every, words, boards, _ = zip(*batches, strict=True)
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
    patterns |= zip(
        new, patterns_in(cycles_through(np.array(new, np.uint64), grid), grid), strict=True
    )
    if len(known) > MOST_KNOWN:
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


def unknown_among(words: Words, grid: Grid) -> int:
    """Roughly how many of these ends have yet to be described."""
    known = _known_on(grid)
    return 16 * sum(word not in known for word in words[::16].tolist())


def cycles_through(words: Words, grid: Grid) -> Cycles:
    """The cycles of some boards that are known to recur."""
    bits = bits_of(grid)
    # Bit 64 stands for the dead cells outside the grid.
    framed = np.pad(bits, 1, "wrap") if grid.torus else np.pad(bits, 1, constant_values=64)
    squares = np.empty((grid.cells, 9), np.uint8)
    squares[bits.ravel()] = sliding_window_view(framed, (3, 3)).reshape(-1, 9)
    periods = _periods(words, squares, grid.rule.table.astype(np.uint8), stop_flag())
    raise_if_stopped()
    return Cycles.from_words(np.stack([words, periods], axis=1), bits)


@kernel("the tally of fates")
def _periods(
    words: Words, squares: NDArray[np.uint8], rule: NDArray[np.uint8], stop: Flag
) -> Words:
    """Step each board until it is back. `squares` has the nine bits around each bit of a board."""
    periods, cells = np.zeros_like(words), np.zeros(65, np.uint8)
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
