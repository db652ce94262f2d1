"""Which runs of consecutive rows can be part of a cycle on a narrow grid.

A *window* is a run of whole rows away from the top and bottom walls. With one more row on each
side it is *framed*, and that decides its next generation:

    f f f
    W W W        W W W
    W W W   ->   W W W
    W W W        W W W
    W W W        W W W
    f f f

A window on a cycle has a past and a future of any length in the same place. So it is never lost by
striking out, again and again, the windows that have no predecessor or no successor among the rest.
"""

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import u64
from ...life.grid import World
from ..bitboard import shape_of, stepped

_MOST_PASSES = 12


def window_rows(cols: int, cells: int) -> int:
    """The most rows that are cheap to tabulate, or 0 if they are too few to rule much out."""
    rows = min(cells - 18, 21) // cols - 2
    return rows if rows >= 4 else 0


def window_table(world: World, rows: int, cols: int) -> NDArray[np.int32]:
    """1 for each window of so many rows that may recur, and 0 for the rest."""
    mask = (1 << (rows * cols)) - 1
    framed = np.arange(1 << ((rows + 2) * cols), dtype=np.uint32)
    later = stepped(world, shape_of(rows + 2, cols), framed)
    before = (framed >> cols) & mask
    after = ((later >> u64(cols)) & u64(mask)).astype(np.uint32)
    possible = np.ones(mask + 1, bool)
    for _ in range(_MOST_PASSES):
        kept = possible[before] & possible[after]
        before, after = before[kept], after[kept]
        has_predecessor, has_successor = np.zeros((2, len(possible)), bool)
        has_predecessor[after] = True
        has_successor[before] = True
        possible = has_predecessor & has_successor
    return possible.astype(np.int32)
