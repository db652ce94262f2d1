"""The runs of consecutive rows that can be part of a cycle on a narrow grid.

A *block* is a window of rows with one more row on each side, and decides the window's next state.
A window on a cycle has a past and a future of any length in the same place. So striking out the
windows that no remaining block leads to, or leads on from, never strikes out one of those.
"""

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import u64
from ...life.grid import World
from ..bitboard import shape_of, stepped

_MOST_PASSES = 12


def window_rows(cols: int, cells: int) -> int:
    """As many as are cheap to tabulate; 0 where they would be too few to rule much out."""
    window = min(cells - 18, 21) // cols - 2
    return window if window >= 4 else 0


def window_table(world: World, rows: int, cols: int) -> NDArray[np.int32]:
    """1 for each window of so many rows that may recur, and 0 for the rest.

    A window against a wall is not decided by a block, so this speaks only of those further in.
    """
    cells, shape = u64((1 << rows * cols) - 1), shape_of(rows + 2, cols)
    blocks = np.arange(1 << (rows + 2) * cols, dtype=np.uint32)
    results = (stepped(world, shape, blocks) >> u64(cols) & cells).astype(np.uint32)
    possible = np.ones(1 << rows * cols, bool)
    for _ in range(_MOST_PASSES):
        middles = blocks >> cols & int(cells)
        kept = possible[middles] & possible[results]
        blocks, results = blocks[kept], results[kept]
        reached, left = np.zeros((2, len(possible)), bool)
        reached[results] = left[middles[kept]] = True
        possible = reached & left
    return possible.astype(np.int32)
