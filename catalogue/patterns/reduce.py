"""From the cycles that a search finds to their patterns, by whichever way is quicker."""

import numpy as np
from numpy.typing import NDArray

from ..life.board import Board
from ..life.grid import Grid
from .names import pattern_through
from .pattern import Pattern

FEW = 10_000
"""Plain NumPy describes so many phases in less time than it takes to compile `batch/`."""

_described = 0  # phases, in plain NumPy and by this process


def patterns_in(
    cycles: tuple[Board, NDArray[np.int64]], grid: Grid, to_come: float = 0
) -> list[Pattern]:
    """The named pattern of each cycle, given one of its boards and how many more are expected."""
    from ..jit.compiling import is_compiled
    from .batch.kernel import describe
    from .batch.reduce import patterns_of

    global _described
    boards, periods = cycles
    if is_compiled(describe) or _described + periods.sum() + to_come > FEW:
        return patterns_of(boards, periods, grid)
    _described += int(periods.sum())
    pairs = zip(boards, periods.tolist(), strict=True)
    return [pattern_through(board, period, grid.rule, grid.torus) for board, period in pairs]
