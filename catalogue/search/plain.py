"""The plain census: step every board of a small grid, and see which come back.

A board is a number, with a bit for each cell. Every cycle has a least board, so it is enough to
follow each *start* until it returns, or meets a lower board, or circles without passing the start.
The rule is a table, so one short kernel serves every rule and compiles in a moment. `full/` finds
the same cycles on larger grids, and skips nearly all of this work.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit.compiling import i64, inlined, kernel, u64
from ..jit.stopping import Flag, stop_flag
from ..life import board as arrays
from ..life.grid import Grid
from ..life.symmetry import images_of
from ..run.plans import Part, Plan, Progress
from .bitboard import find_cycle
from .cycles import Cycles, recurring_words

MOST_CELLS = 25
"""Up to here, stepping every board takes less time than compiling the full search."""

_STEP_EFFORT, _MOST_FOUND = 2, 10_000


class SmallGrid(NamedTuple):
    """A grid standing up, so that its rows are short."""

    rows: int
    cols: int
    torus: bool
    middles: NDArray[np.uint8]  # for any three rows, what the middle one becomes
    images: NDArray[np.int64]  # for each symmetry of the grid, where it takes each bit


def small_grid(grid: Grid) -> SmallGrid:
    cols, rows = sorted((grid.rows, grid.cols))
    triples = (
        np.arange(1 << (3 * cols))[:, None, None] >> np.arange(3 * cols).reshape(3, cols)
    ) & 1
    middles = arrays.step(triples.astype(bool), grid.rule, grid.torus)[:, 1] @ (
        1 << np.arange(cols)
    )
    return SmallGrid(
        rows, cols, grid.torus, middles.astype(np.uint8), symmetries_of(bits_of(grid).T, grid.torus)
    )


def bits_of(grid: Grid) -> NDArray[np.int64]:
    """The bit that stands for each cell of the grid, lying down."""
    return np.arange(grid.cells).reshape(max(grid.rows, grid.cols), -1).T


def symmetries_of(bits: NDArray[np.int64], torus: bool) -> NDArray[np.int64]:
    """The bits in reading order, under each symmetry of their grid."""
    return np.array([image.ravel() for image in images_of(bits, torus)])


@inlined
def step(grid: SmallGrid, board: int) -> int:
    rows, cols, torus, middles, _ = grid
    framed = board << cols  # This has a row beyond each end.
    if torus:
        top, bottom = board >> ((rows - 1) * cols), board & ((1 << cols) - 1)
        framed |= top | (bottom << ((rows + 1) * cols))
    later = 0
    for row in range(rows):
        three_rows = (framed >> (row * cols)) & (len(middles) - 1)
        later |= i64(middles[u64(three_rows)]) << (row * cols)
    return later


@inlined
def is_least(grid: SmallGrid, start: int, period: int) -> bool:
    """Whether no turned, reflected or shifted copy of any phase is lower than the start."""
    board = start
    for _ in range(period):
        for symmetry in range(len(grid.images)):
            image = 0
            for bit in range(grid.rows * grid.cols):
                image |= ((board >> bit) & 1) << grid.images[symmetry, bit]
            if image < start:
                return False
        board = step(grid, board)
    return True


@kernel("the plain search")
def search(
    grid: SmallGrid, start: int, end: int, effort: int, found: NDArray[np.uint64], stop: Flag
) -> tuple[int, int]:
    """Try the starts up to `end`, until the effort is spent: the next one, and how many are found.

    A row of `found` is a board and its period. The board is the least of its cycle and of all
    turned, reflected or shifted copies of that cycle.
    """
    count = 0
    while start < end and effort > 0 and count < len(found):
        board, period, generations = find_cycle(step, (grid,), start, start, stop)
        if period and board == start != 0 and is_least(grid, start, period):
            found[count, 0], found[count, 1] = start, period
            count += 1
        start += 1
        effort -= _STEP_EFFORT * generations
    return start, count


def plan(grid: Grid) -> Plan:
    """Each board is a work unit."""
    small = small_grid(grid)
    places = bits_of(grid)

    def advance(first: int, end: int, effort: int) -> Progress:
        found = np.empty((_MOST_FOUND, 2), np.uint64)
        reached, count = search(small, first, end, effort, found, stop_flag())
        return Progress(reached, Cycles.from_words(found[:count], places), reached - first)

    return Plan([Part(1 << grid.cells, advance)], name="plain", plain=True)


_EFFORT = 10**8


def cycles_of(plan: Plan) -> Cycles:
    return Cycles.joined(progress.found for progress in plan.advances(_EFFORT))


def plain_cycles(grid: Grid) -> Cycles:
    return cycles_of(plan(grid))


def have_same_boards(some: Cycles, others: Cycles, grid: Grid) -> bool:
    """Whether they come to the same boards, in every phase and under the grid's symmetries."""
    shape = grid.rows, grid.cols
    mine, theirs = (recurring_words(cycles, grid, shape=shape) for cycles in (some, others))
    return np.array_equal(mine, theirs)
