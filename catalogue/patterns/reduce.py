"""From the cycles that a search finds to their patterns, by whichever way is quicker."""

import numpy as np
from numpy.typing import NDArray

from ..errors import miscompiled
from ..jit.stopping import raise_if_stopped
from ..life.board import Board
from ..life.grid import Grid
from ..life.start import Start
from .names import pattern_through
from .pattern import Pattern
from .reached import object_of

FEW = 10_000
"""Plain NumPy describes so many phases in less time than it takes to compile `batch/`."""

_CHECKED, _LONGEST_CHECKED = 32, 64  # cycles, and their period

_described = 0  # phases, in plain NumPy and by this process
_checked: set[Grid] = set()


def patterns_in(
    cycles: tuple[Board, NDArray[np.int64]], grid: Grid, to_come: float = 0
) -> list[Pattern]:
    """The named pattern of each cycle, given one of its boards and how many more are expected."""
    from ..jit.compiling import is_compiled
    from .batch.kernel import describe
    from .batch.reduce import patterns_of

    global _described
    boards, periods = cycles

    def plainly(n: int) -> Pattern:
        return pattern_through(boards[n], int(periods[n]), grid.rule, grid.torus)

    if not len(periods):
        return []
    if not is_compiled(describe) and _described + periods.sum() + to_come <= FEW:
        _described += int(periods.sum())
        return list(map(plainly, range(len(periods))))
    patterns = patterns_of(boards, periods, grid)
    if grid not in _checked:
        short = np.flatnonzero(periods <= _LONGEST_CHECKED)
        if any(patterns[n] != plainly(n) for n in short[:: len(short) // _CHECKED + 1]):
            raise miscompiled("the code that describes patterns")
        _checked.update([grid] * (len(short) >= _CHECKED))
    return patterns


def ships_in(
    cycles: tuple[Board, NDArray[np.int64]], grid: Grid, to_come: float = 0
) -> list[Pattern]:
    """The same for spaceships. One that comes back sooner than its period says is left out."""
    ships = []
    for board, period in zip(cycles[0], cycles[1].tolist(), strict=True):
        raise_if_stopped()
        ship = object_of(Start(board).cells, grid.rule, period)
        if not (ship and ship.pattern and ship.pattern.spaceship):
            raise miscompiled("the search for spaceships")
        ships += [ship.pattern] * (ship.pattern.period == period)
    return ships
