"""From the boards that the search finds to their spaceships, each run on the plane to be sure."""

from ...errors import miscompiled
from ...jit.stopping import raise_if_stopped
from ...life.grid import Grid
from ...life.start import Start
from ...patterns.columns import Columns
from ...patterns.reached import object_of
from ..units import Cycles


def ships_in(cycles: Cycles, grid: Grid, to_come: float = 0) -> Columns:
    """One that comes back sooner than its period says is left to the census of its own period."""
    ships = []
    for board, period in zip(cycles.boards, cycles.periods.tolist(), strict=True):
        raise_if_stopped()
        ship = object_of(Start(board).cells, grid.rule, period)
        if not (ship and ship.pattern and ship.pattern.spaceship):
            raise miscompiled("the search for spaceships")
        if ship.pattern.period == period:
            ships.append(ship.pattern)
    return Columns.of(ships)
