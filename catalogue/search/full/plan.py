"""The work units of a full census: the nodes of the search tree, strip by strip in rank order."""

from functools import partial

import numpy as np

from ...jit.stopping import stop_flag
from ...life.grid import Grid, World
from ..units import Cycles, Part, Plan, Progress
from .kernel import compiled_for
from .ranking import rank_strips, usual_board
from .tables import BATCH, GROUP, Tables, tables_of


def plan(grid: Grid, as_for_cells: int | None = None) -> Plan:
    """The tables grow with the grid. `as_for_cells` gives a small one those of a larger."""
    world, (short, long) = grid.world, sorted((grid.rows, grid.cols))
    # Where the long sides are short enough to rank, they prune too. A cycle's lowest strip may
    # then lie on either kind of side, so an oblong is searched standing both ways up.
    flanked = short >= 5 and long <= 8 and (short == long or not grid.torus)
    sizes = [(long, short), (short, long)][: 1 + (flanked and short != long)]
    tops, ranks = rank_strips(world, sizes)
    usual = usual_board(world, *sizes[tops[0].way], tops[0].strip)
    ways = tables_of(world, sizes, ranks, usual, flanked, as_for_cells or grid.cells)
    units = [1 << int(s.cuts[s.unit_level] - s.cuts[0]) * int(s.shape.cols) for s in ways]
    parts = [
        Part(units[way], partial(_advance, world, ways[way], rank, strip))
        for rank, (way, strip) in enumerate(tops)
    ]
    # An empty usual board is left out of the version, so that censuses begun without one resume.
    return Plan(parts, order=[*map(tuple, tops), *([usual] if usual else [])])


def _advance(
    world: World, tables: Tables, rank: int, strip: int, first: int, end: int, effort: int
) -> Progress:
    # A cycle costs over 1024 in effort, and the search stops within a unit and a batch of that.
    found = np.empty((GROUP * GROUP + GROUP + BATCH + effort // 1024, 2), np.uint64)
    reached, count, stepped = compiled_for(world)(
        tables, rank, strip, first, end, effort, found, stop_flag()
    )
    rows, cols = int(tables.shape.rows), int(tables.shape.cols)
    places = np.arange(rows * cols).reshape(rows, cols)
    return Progress(
        reached, Cycles.from_words(found[:count], places.T if rows > cols else places), stepped
    )
