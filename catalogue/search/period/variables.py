"""The unknowns of a search by period, numbered in the order in which they are chosen.

There is a variable for each cell in each phase. The cells that a symmetry makes equal, an *orbit*,
share one. The grid stands upright, so that its rows are short.

The *frontier* is the boundary between the variables that are chosen and the rest. The time grows
exponentially with its size, so each order here tries to keep it small.
"""

import numpy as np
from numpy.typing import NDArray

from ...life.grid import Grid
from ...life.symmetry import Group, centred_axes, members, oriented

Variables = NDArray[np.intp]
"""The variable of each cell: [phase, row, col]."""

ALWAYS_DEAD, ALWAYS_ALIVE = 0, 1
"""Two variables are constants. The cells outside the grid are all the first."""

FIRST_VARIABLE = 2

Move = tuple[int, int]
"""How far up and left a spaceship flies in a period."""

STAYS = (0, 0)


def variables_of(grid: Grid, period: int, group: Group, move: Move = STAYS) -> Variables:
    """The variables of a grid's cycles, or ships, that have this symmetry about its centre.

    Cells are taken diagonal by diagonal from a corner, which keeps the frontier short for longest.
    Rows do better on a torus, which has no corner.
    """
    if move != STAYS:
        return _ship_variables(grid, period, group, move)
    row, col = np.indices((grid.rows, grid.cols))
    line = row if grid.torus else row + col
    orbits = _numbered(line * grid.cells + row * grid.cols + col, group)
    if _phase_by_phase(grid, period, group):
        return _in_every_phase(orbits, period)
    return FIRST_VARIABLE + orbits * period + np.arange(period)[:, None, None]


def _ship_variables(grid: Grid, period: int, group: Group, move: Move) -> Variables:
    """A ship's cells are taken from its front backwards, as a wrong guess fails soonest there."""
    # Every phase has its cells in the same order. So if whole phases go first, one is enough.
    phases = 1 if _phase_by_phase(grid, period, group) else period
    time, row, col = np.indices((phases, grid.rows, grid.cols))
    # These positions are seen by one who flies with the ship, in steps of 1 / period of a cell.
    down, across = row * period + time * move[0], col * period + time * move[1]
    # The frontier leans towards the short rows, unless the ship flies along them faster than c/3.
    from_front = (1 if 3 * move[1] > period else 2) * down + across
    orbits = _numbered((from_front * (down.max() + 1) + down) * period + time, group)
    if phases == period:
        return FIRST_VARIABLE + orbits
    return _in_every_phase(orbits, period)


def _numbered(sort_keys: NDArray[np.intp], group: Group) -> NDArray[np.intp]:
    """Each cell's orbit, where orbits are numbered from 0 in the order of their least keys."""
    least = np.min([oriented(sort_keys, orientation) for orientation in members(group)], axis=0)
    return np.unique(least, return_inverse=True)[1].reshape(sort_keys.shape)


def _in_every_phase(orbits: NDArray[np.intp], period: int) -> Variables:
    """Variables for the orbits of one phase, then for those of the next, and so on."""
    return FIRST_VARIABLE + np.arange(period)[:, None, None] * (int(orbits.max()) + 1) + orbits


def _phase_by_phase(grid: Grid, period: int, group: Group) -> bool:
    """Whether to choose one whole phase and let the rest follow, or each cell in every phase.

    The frontier is about cols × rows in the first case and cols × period in the second, or twice
    that on a torus, where the last rows must also fit the first.
    """
    rows = (grid.rows + 1) // 2 if centred_axes(group)[0] else grid.rows
    return 2 * period > rows if grid.torus else period > rows + 1


def depth_of(variables: Variables) -> int:
    """The most choices that a solution takes. Once the first phase is known, the rest is forced."""
    return int(variables[0].max()) + 1 - FIRST_VARIABLE
