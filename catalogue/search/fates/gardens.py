"""Counting Gardens of Eden: the boards that are no board's successor.

The successors that share their first rows, the *top*, are marked in a table of their own. Their
parents are chosen row by row, and a row that would give another top is not pursued. Tops that are
copies of each other have as many Gardens of Eden, so they are classed as heads are in `starts.py`.
"""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import kernel, u64
from ...life.board import step
from ...life.grid import Grid
from .. import plain
from ..boards import Words
from ..plain import SmallGrid
from .starts import MOST_HEAD_CELLS, heads_on


def garden_parts(grid: Grid) -> Iterator[tuple[int, Callable[[int], tuple[int, int]]]]:
    """Runs of tops: their number, and what gives the nth one's Gardens of Eden and effort."""
    small = plain.small_grid(grid)
    rows, cols = small.rows, small.cols
    if rows < 3:
        boards = (np.arange(1 << grid.cells)[:, None, None] >> plain.bits_of(grid)) & 1
        later = np.unique(step(boards.astype(bool), grid.rule, grid.torus), axis=0)
        yield 1, lambda _: (len(boards) - len(later), 1)
        return
    fixed = min((rows + 1) // 2, rows - (3 if grid.torus else 2), MOST_HEAD_CELLS // cols)

    def gardens(weight: int, tops: Words, n: int) -> tuple[int, int]:
        marks = np.zeros(1 << ((rows - fixed) * cols), np.uint8)
        tried, rows_so_far = np.zeros(1 << (2 * cols), np.uint8), np.zeros((2, rows + 1), np.int64)
        effort = _mark(small, int(tops[n]), fixed, marks, tried, *rows_so_far)
        unmarked = len(marks) - int(np.count_nonzero(marks))
        return weight * unmarked, effort + 2000 + len(marks) // 64

    for weight, tops in heads_on(np.arange(fixed * cols), small.images):
        yield len(tops), partial(gardens, weight, tops)


@kernel("the count of Gardens of Eden")
def _mark(
    grid: SmallGrid,
    top: int,
    fixed: int,
    marks: NDArray[np.uint8],
    tried: NDArray[np.uint8],
    parent: NDArray[np.int64],
    below: NDArray[np.int64],
) -> int:
    """Mark what can follow `top` in a successor, whose first `fixed` rows it is: the effort.

    Any three rows of `parent` give one of the successor. On a torus its first two rows come again
    after the last, and on a bounded grid it begins and ends with a dead row. `below[depth]` has the
    successor's rows under the top, as far as the parent's rows down to that depth decide them.
    """
    rows, cols, torus, middles, _ = grid
    first, last = (0, rows - 1) if torus else (1, rows)
    choices, depth, effort = 1 << cols, first, 0
    parent[depth] = -1
    while depth >= first:
        above = ((parent[depth - 2] << cols) | parent[depth - 1]) << cols if depth >= 2 else 0
        row = parent[depth] + 1
        if 2 <= depth < fixed + 2:
            wanted = (top >> ((depth - 2) * cols)) & (choices - 1)
            while row < choices and middles[u64(above | row)] != wanted:
                row += 1
        if row == choices:
            depth -= 1
            effort += 4 + choices // 4
            continue
        parent[depth] = row
        pair = (parent[depth - 1] << cols) | row if depth else 0
        if depth >= fixed + 2:
            below[depth] = (below[depth - 1] << cols) | middles[u64(above | row)]
        elif depth == fixed + 1 and not torus:  # All that follows depends on these two rows alone.
            if tried[pair]:
                continue
            tried[pair] = 1
        if depth < last - 1:
            depth += 1
            parent[depth] = -1
            continue
        # Each choice of the last row gives the successor's last two rows, or three on a torus.
        known, after = below[depth] << cols, parent[0]
        wrapped = (parent[1] << (2 * cols)) | (parent[0] << cols)
        for end in range(choices):
            rest = (known | middles[u64((pair << cols) | end)]) << cols
            rest |= middles[u64((((row << cols) | end) << cols) | after)]
            if torus:
                rest = (rest << cols) | middles[u64(wrapped | end)]
            marks[u64(rest)] = 1
        effort += 1 + choices // 2
    return effort
