"""The unknowns of a search, numbered in the order in which they are chosen."""

import numpy as np
from numpy.typing import NDArray

from ...life.grid import Grid
from ...life.symmetry import Group, centred_axes, members, oriented

Variables = NDArray[np.intp]
"""period × rows × cols: each cell's variable in each phase. The cells of an orbit share one."""

NEVER, ALWAYS = 0, 1
"""Two variables are constants: one is dead, as are the cells outside, and one is alive."""

FIRST = 2

Move = tuple[int, int]
"""How far up and left a spaceship flies in a period."""

STAYS = (0, 0)


def variables_of(grid: Grid, period: int, group: Group, move: Move = STAYS) -> Variables:
    """The variables of a standing grid's cycles that have this group about its centre.

    Cells are taken diagonal by diagonal from a corner, which keeps the unsettled front short for
    longest. Rows do better on a torus, which has no corner.
    """
    if move != STAYS:
        return _from_the_front(grid, period, group, move)
    row, col = np.indices((grid.rows, grid.cols))
    turns = (row if grid.torus else row + col) * grid.cells + row * grid.cols + col
    earliest = np.min([oriented(turns, way) for way in members(group)], axis=0)
    orbits = np.unique(earliest, return_inverse=True)[1].reshape(turns.shape)
    time = np.arange(period)[:, None, None]
    if _phase_by_phase(grid, period, group):
        return FIRST + time * (int(orbits.max()) + 1) + orbits
    return FIRST + orbits * period + time


def _from_the_front(grid: Grid, period: int, group: Group, move: Move) -> Variables:
    """For a spaceship, as seen by one who flies with it: from its front, which fails soonest."""
    # Every phase has its cells in the same order. So if whole phases go first, one is enough.
    phases = 1 if _phase_by_phase(grid, period, group) else period
    time, row, col = np.indices((phases, grid.rows, grid.cols))
    down, across = row * period + time * move[0], col * period + time * move[1]
    # It leans to the rows, which are short, unless the ship flies along them faster than c/3.
    depth = (1 if 3 * move[1] > period else 2) * down + across
    turns = (depth * (down.max() + 1) + down) * period + time
    earliest = np.min([oriented(turns, way) for way in members(group)], axis=0)
    orbits = np.unique(earliest, return_inverse=True)[1].reshape(time.shape)
    if phases == period:
        return FIRST + orbits
    return FIRST + np.arange(period)[:, None, None] * (int(orbits.max()) + 1) + orbits


def _phase_by_phase(grid: Grid, period: int, group: Group) -> bool:
    """Whether to choose one whole phase and let the rest follow, or each cell in every phase.

    The front is about cols × rows in the first case and cols × period in the second, or twice that
    on a torus, where the last rows must also fit the first.
    """
    rows = (grid.rows + 1) // 2 if centred_axes(group)[0] else grid.rows
    return 2 * period > rows if grid.torus else period > rows + 1


def depth_of(variables: Variables) -> int:
    """No solution takes more choices: once the first phase is known, the rest is forced."""
    return int(variables[0].max()) - 1
