"""One board to stand for all its turned, reflected and shifted copies, which end alike.

A board is a *head*, on some chosen cells, and a *tail* on the rest. A symmetry that keeps the
chosen cells takes all the boards with one head to all those with another. So only the least head of
each class is run, with every tail, and counts for as many heads as its class has.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...life.grid import Grid
from ..boards import subsets

MOST_HEAD_CELLS = 21

Bits = NDArray[np.int64]


def head_cells(grid: Grid, symmetries: Bits) -> Bits:
    """The cells that most symmetries keep, of a few simple choices."""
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


def heads_on(cells: Bits, symmetries: Bits) -> Iterator[tuple[int, NDArray[np.uint64]]]:
    """For each size of class, the least heads of such classes."""
    least = subsets(cells.tolist())
    for image in symmetries[:, cells]:
        if np.isin(image, cells).all():
            least = np.minimum(least, subsets(image.tolist()))
    heads, sizes = np.unique(least, return_counts=True)
    for size in np.unique(sizes).tolist():
        yield size, heads[sizes == size].astype(np.uint64)
