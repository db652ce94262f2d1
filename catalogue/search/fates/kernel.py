"""Following a batch of starts to their cycles, and counting how they end."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.circuits import Constant
from ...jit.compiling import i64, inlined, is_set, kernel, scrambled, u64
from ...jit.lanes import WIDTH, aligned, compress_store, load, movemask, splat, store
from ...jit.stopping import Flag, stop_flag
from ...life.grid import Grid, World
from ...questions.fates import FateCounts, FatesQuestion, Longest
from .. import plain
from ..bitboard import Shape, find_cycle, shape_of, step
from ..cycles import Numbers, Words, subsets
from ..plain import SmallGrid

# The starts of fates: a random sample, or one board for all its turned and shifted copies.
#
# Such copies end alike. To pass over most of them, a board is divided into a *head*, on some chosen
# cells, and a *tail* on the rest. Here the head is the cells marked H:
#
#     . H . H .
#     H . H . H
#     . H . H .
#
# A symmetry that keeps the chosen cells takes all the boards with one head to all those with
# another. So only the least head of each class is run, with every tail, and it counts for as many
# heads as its class has.


MOST_HEAD_CELLS = 21
_LOW_CELLS = 12  # of a tail, whose every value is listed beforehand


class Series(NamedTuple):
    """Numbered starts, each of which stands for `weight` boards."""

    length: int
    weight: int
    fill: Callable[[int, Words], None]  # It fills an array with the starts from the nth on.


def sampled(question: FatesQuestion) -> Series:
    """The nth board is the top bits of the nth word of a stream that is the same everywhere."""

    def fill(first: int, starts: Words) -> None:
        stream = np.random.PCG64(question.seed).advance(first)
        starts[:] = stream.random_raw(len(starts)) >> np.uint64(64 - question.grid.cells)

    return Series(question.boards, 1, fill)


def every_class(grid: Grid, symmetries: Numbers) -> list[Series]:
    """A series for each size of class. A start's number is that of its head, and then its tail."""
    head = _head_cells(grid, symmetries)
    tail = np.setdiff1d(np.arange(grid.cells), head).tolist()
    lows, high_cells = subsets(tail[:_LOW_CELLS]).astype(np.uint64), tail[_LOW_CELLS:]

    def fill(heads: Words, first: int, starts: Words) -> None:
        last = first + len(starts) - 1
        numbers = np.arange(first // len(lows), last // len(lows) + 1, dtype=np.uint64)
        highs = heads[numbers >> np.uint64(len(high_cells))]
        for n, bit in enumerate(high_cells):
            highs |= ((numbers >> np.uint64(n)) & np.uint64(1)) << np.uint64(bit)
        starts[:] = (highs[:, None] | lows).ravel()[first % len(lows) :][: len(starts)]

    return [
        Series(len(heads) << len(tail), size, partial(fill, heads))
        for size, heads in heads_on(head, symmetries)
    ]


def _head_cells(grid: Grid, symmetries: Numbers) -> Numbers:
    """Of a few simple choices of cells, the one that most symmetries keep."""
    row, col = np.divmod(np.arange(grid.cells), min(grid.rows, grid.cols))
    most = min(MOST_HEAD_CELLS, grid.cells // 2 + 3)
    choices = [(row + col) % 2 == 1, row % 2 == 1, col % 2 == 1]
    for order in (symmetries.min(axis=0), row, col):
        choices += [order < n for n in range(order.max() + 2)]

    def gain(chosen: NDArray[np.bool_]) -> tuple[int, int]:
        """Few heads make small classes, however many symmetries there are."""
        keeping, cells = (chosen[symmetries] == chosen).all(axis=1).sum(), int(chosen.sum())
        return min(keeping, (1 << cells) // 8), cells

    return np.flatnonzero(max((chosen for chosen in choices if chosen.sum() <= most), key=gain))


def heads_on(cells: Numbers, symmetries: Numbers) -> Iterator[tuple[int, Words]]:
    """For each size of class, the least heads of such classes."""
    least = subsets(cells.tolist())
    for image in symmetries[:, cells]:
        if np.isin(image, cells).all():
            least = np.minimum(least, subsets(image.tolist()))
    heads, sizes = np.unique(least, return_counts=True)
    for size in np.unique(sizes).tolist():
        yield size, heads[sizes == size].astype(np.uint64)


# Following a batch of starts to their cycles, for each one's transient and landing.
#
# Two copies of a board are run some generations apart, the *lag*. If the lag is a multiple of the
# period, they first agree just as the one behind reaches the cycle, and that gives the transient.


Follow = Callable[[Words, int, Words], int]
"""Given some starts and their number, it fills the three rows below and returns its effort."""

START, TRANSIENT, LANDING = range(3)

SPARE = 2 * WIDTH
"""The room that an array needs after its last word, since a whole vector is always stored."""

_BATCH = 256  # starts that are followed together, which is few enough to stay in the cache
_ROUND = 8  # generations between comparisons
_FIRST_PATIENCE = 64  # generations


def plain_follow(grid: Grid) -> Follow:
    small = plain.small_grid(grid)
    return lambda starts, count, out: _one_by_one(small, starts, count, out, stop_flag())


@kernel("the plain search for fates")
def _one_by_one(grid: SmallGrid, starts: Words, count: int, out: Words, stop: Flag) -> int:
    """The lag is the start's own period, and its landing is the least phase of its cycle."""
    effort = 0
    for n in range(count):
        start = i64(starts[n])
        board, period, generations = find_cycle(plain.step, (grid,), start, 0, stop)
        ahead, least = start, board
        for _ in range(period):
            ahead = plain.step(grid, ahead)
            board = plain.step(grid, board)
            least = min(least, board)
        behind, transient = start, 0
        while behind != ahead and not is_set(stop):
            behind = plain.step(grid, behind)
            ahead = plain.step(grid, ahead)
            transient += 1
        out[START, n], out[TRANSIENT, n], out[LANDING, n] = start, transient, least
        effort += 8 * (generations + transient)
    return effort


def tuned_follow(grid: Grid) -> Follow:
    shape = shape_of(max(grid.rows, grid.cols), min(grid.rows, grid.cols))
    compiled = _compiled_for(grid.world)

    def follow(starts: Words, count: int, out: Words) -> int:
        work = aligned((2 * _ROUND + 3) * (_BATCH + WIDTH)).reshape(-1, _BATCH + WIDTH)
        return compiled(shape, starts, count, out, work, stop_flag())

    return follow


@cache
def _compiled_for(world: World) -> Callable[[Shape, Words, int, Words, Words, Flag], int]:
    constant: Any = Constant(world)

    @kernel(f"the search for fates under {world.rule} on a {world.topology} grid", repr(world))
    def in_vectors(
        shape: Shape, starts: Words, count: int, out: Words, work: Words, stop: Flag
    ) -> int:
        """Most boards soon have period 1 or 2, so the first lag is 2.

        After each pass, the first start that is left gives the next lag, and the patience that it
        needs. So every pass but the first resolves at least that start.
        """
        lag, patience, done, effort = 2, _FIRST_PATIENCE, 0, 2 * count
        while True:
            before = done
            count, done = _pass(
                constant, shape, starts, count, lag, patience, out, done, work, stop
            )
            if lag > 2:
                _lower_landings(constant, shape, out[LANDING], before, done, lag, stop)
            if not count or is_set(stop):
                return effort
            _, period, patience = find_cycle(step, (constant, shape), starts[0], u64(0), stop)
            lag = period if period % 2 == 0 else 2 * period
            effort += count * ((lag + patience) // 8)

    return in_vectors


@inlined
def _pass(
    world: World,
    shape: Shape,
    starts: Words,
    count: int,
    lag: int,
    patience: int,
    out: Words,
    done: int,
    work: Words,
    stop: Flag,
) -> tuple[int, int]:
    """Move to `out` the starts that this lag resolves in time: how many are left, and are done.

    `work` has a row for each generation of a round: from row 0 for the copy behind, and from row
    `ahead` for the other. With a lag of 2, the two share their rows. Its last row has the starts.
    """
    ahead, left = 2 if lag == 2 else _ROUND + 1, 0
    for first in range(0, count, _BATCH):
        size, time = min(_BATCH, count - first), 0
        for i in range(0, size, WIDTH):
            store(work[-1], i, load(starts, first + i))
            store(work[0], i, load(starts, first + i))
        for n in range(lag):
            _step_all(world, shape, work[ahead if n else 0], work[ahead], size)
            if is_set(stop):
                return 0, done
        while size and time < patience and not is_set(stop):
            for row in range(ahead + _ROUND):
                if row != ahead - 1:
                    _step_all(world, shape, work[row], work[row + 1], size)
            size, done = _compare(work, ahead, size, time, out, done)
            time += _ROUND
        for i in range(size):
            starts[left + i] = work[-1, i]
        left += size
    return left, done


@inlined
def _step_all(world: World, shape: Shape, boards: Words, later: Words, size: int) -> None:
    """It takes a generation at a time, so that no vector waits for its own last step."""
    for i in range(0, size, WIDTH):
        store(later, i, step(world, shape, load(boards, i)))


@inlined
def _compare(
    work: Words, ahead: int, size: int, time: int, out: Words, done: int
) -> tuple[int, int]:
    """End a round that began at `time`: how many starts go on, and how many are done."""
    starts, kept = work[-1], 0
    for i in range(0, size, WIDTH):
        transient = splat(time)
        for row in range(_ROUND):  # A comparison that holds is -1, so this counts the differences.
            transient = transient - (load(work[row], i) != load(work[ahead + row], i))
        start = load(starts, i)
        behind, in_front = load(work[_ROUND], i), load(work[ahead + _ROUND], i)
        used = u64((1 << min(size - i, WIDTH)) - 1)
        going, ended = movemask(behind != in_front) & used, movemask(behind == in_front) & used
        compress_store(out[START], done, start, ended)
        compress_store(out[TRANSIENT], done, transient, ended)
        done = compress_store(out[LANDING], done, behind, ended)
        compress_store(work[0], kept, behind, going)
        compress_store(work[ahead], kept, in_front, going)
        kept = compress_store(starts, kept, start, going)
    return kept, done


@inlined
def _lower_landings(
    world: World, shape: Shape, landings: Words, first: int, end: int, lag: int, stop: Flag
) -> None:
    """Replace each by the least phase of its cycle, so that a long cycle is described only once."""
    for i in range(first, end, WIDTH):
        board = least = load(landings, i)
        for _ in range(lag):
            board = step(world, shape, board)
            least ^= (least > board) & (least ^ board)  # This is the minimum, lane by lane.
            if is_set(stop):
                return
        store(landings, i, least)


# Counting how starts end.
#
# A start's *landing* is one board of the cycle that it reaches, as the kernel finds it. Many
# starts share a landing, so they are first counted by it, and only then is each landing described.


class Landings(NamedTuple):
    """What some units of fates find."""

    counts: FateCounts  # still without basins
    words: Words  # the landings, each once
    boards: Numbers  # how many boards end on each
    size: int = 0  # the starts that were run
    work: int = 0  # roughly how many of the landings have yet to be described

    def example(self) -> None:
        """The estimate runs random boards of its own."""

    @classmethod
    def joined(cls, batches: Iterable["Landings"]) -> "Landings":
        parts, counts = list(batches), FateCounts()
        for part in parts:
            counts.add(part.counts)
        words, which = np.unique(np.concatenate([p.words for p in parts]), return_inverse=True)
        boards = np.zeros(len(words), np.int64)
        np.add.at(boards, which, np.concatenate([p.boards for p in parts]))
        return cls(counts, words, boards)


class LandingCounter:
    """Adds up batches of `most` starts, as long as it is `filled` with fewer landings than that.

    `orders` has the bits of a board in reading order: [lying or standing, symmetry, cell].
    """

    def __init__(self, orders: Numbers, most: int):
        self._table = np.zeros((4 << most.bit_length(), 2), np.uint64)
        self._orders, self.filled = orders, 0
        self._counts = FateCounts()

    def add(self, followed: Words) -> None:
        starts, transients = followed[START], followed[TRANSIENT]
        longest = int(transients.max())
        histogram = np.zeros(longest + 1, np.int64)
        self.filled += _count(transients, followed[LANDING], self._table, histogram)
        seen = np.flatnonzero(histogram)
        self._counts.transients.update(
            dict(zip(seen.tolist(), histogram[seen].tolist(), strict=True))
        )
        if longest >= self._counts.longest.transient:
            least = np.full(2, ~np.uint64(0))
            _lower_to_images(least, starts[transients == longest], self._orders)
            self._counts.longest = self._counts.longest.joined(Longest(longest, *least.tolist()))

    def landings(self, weight: int) -> Landings:
        """All that was added, with each start standing for so many boards."""
        words, starts = self._table[self._table[:, 1] != 0].T
        transients = Counter({time: weight * n for time, n in self._counts.transients.items()})
        counts = replace(self._counts, transients=transients)
        return Landings(counts, words, weight * starts.astype(np.int64))


@kernel("the counting of fates")
def _count(transients: Words, landings: Words, table: Words, histogram: Numbers) -> int:
    """Count each transient, and each landing in a hash table: how many landings are new to it.

    A row of the table is a landing and its count. If a row is taken, the next one is tried.
    """
    new, last_row = 0, u64(len(table) - 1)
    for n in range(u64(len(landings))):
        landing = landings[n]
        row = (scrambled(landing ^ (landing >> u64(32))) >> u64(32)) & last_row
        while table[row, 0] != landing and table[row, 1]:
            row = (row + u64(1)) & last_row
        if not table[row, 1]:
            table[row, 0] = landing
            new += 1
        table[row, 1] += u64(1)
        histogram[transients[n]] += 1
    return new


@kernel("the counting of fates")
def _lower_to_images(least: Words, starts: Words, orders: Numbers) -> None:
    """Lower `least` to the least image of any start, with the grid lying and standing."""
    ways, symmetries, cells = orders.shape
    for start in starts:
        for way in range(ways):
            for symmetry in range(symmetries):
                image = u64(0)
                for place in range(cells):
                    cell = (start >> u64(orders[way, symmetry, place])) & u64(1)
                    image |= cell << u64(cells - 1 - place)
                    if image > least[way]:
                        break
                least[way] = min(least[way], image)
