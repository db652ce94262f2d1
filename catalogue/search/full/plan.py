"""The work units of a full census.

A unit is a node of the tree of prefixes (`prefixes.py`), near its leaves. There is one tree for
each class of top strips, and they come in the order of their ranks (`ranking.py`).
"""

from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import u64
from ...jit.selfcheck import self_check
from ...jit.stopping import stop_flag
from ...life.grid import Grid, World
from ...run.plans import Part, Plan, Progress
from ..cycles import Cycles
from ..plain import cycles_of, have_same_boards, plain_cycles
from .kernel import PHASE_EFFORT, Task, compiled_for
from .ranking import rank_strips, usual_board
from .tables import BATCH, MOST_CHILDREN, Tables, tables_of


def plan(grid: Grid, as_for_cells: int | None = None) -> Plan:
    """The tables grow with the grid. `as_for_cells` gives a small grid those of a larger one."""
    world = grid.world
    short, long = sorted((grid.rows, grid.cols))
    # Where the long sides are short enough to rank, they prune too. A cycle's lowest strip may
    # then lie on either kind of side, so an oblong is searched once with each kind on top.
    flanked = short >= 5 and long <= 8 and (short == long or not grid.torus)
    layouts = [(long, short)]
    if flanked and short != long:
        layouts.append((short, long))
    classes, ranks = rank_strips(world, layouts)
    usual = usual_board(world, *layouts[classes[0].layout], classes[0].strip)
    tables = tables_of(world, layouts, ranks, usual, flanked, as_for_cells or grid.cells)
    units = [1 << each.unit_cells for each in tables]
    places = [_places(*layout) for layout in layouts]
    parts = [
        Part(units[layout], partial(_advance, world, tables[layout], places[layout], rank, strip))
        for rank, (layout, strip) in enumerate(classes)
    ]
    order: list[object] = [tuple(each) for each in classes]
    if usual:  # An empty one is left out of the version, so that censuses begun without one resume.
        order.append(usual)
    whole = Plan(parts, order=order)

    def on_gpu() -> Plan:
        from .gpu.plan import checked_plan

        return checked_plan(grid, Plan(parts), classes, tables, places)

    whole.on_gpu = cache(on_gpu)
    return whole


def _places(rows: int, cols: int) -> NDArray[np.intp]:
    """Each cell's bit, counted from the top. Boards are reported with a long side on top."""
    places = np.arange(rows * cols).reshape(rows, cols)
    return places.T if rows > cols else places


def _advance(
    world: World,
    tables: Tables,
    places: NDArray[np.intp],
    rank: int,
    strip: int,
    first: int,
    end: int,
    effort: int,
) -> Progress:
    # Once the effort is spent, the kernel still finishes its batch and its unit of two levels.
    most_found = effort // PHASE_EFFORT + BATCH + MOST_CHILDREN**2 + MOST_CHILDREN
    found = np.empty((most_found, 2), np.uint64)
    task = Task(rank, u64(strip) << tables.order.under_strip, first, end, effort)
    reached, count, stepped = compiled_for(world)(tables, task, found, stop_flag())
    cycles = Cycles.from_words(found[:count], places) if count else _no_cycles(*places.shape)
    return Progress(reached, cycles, stepped)


@cache
def _no_cycles(rows: int, cols: int) -> Cycles:
    """There are thousands of strips, and most are soon found to hold no cycle."""
    return Cycles(np.zeros((0, rows, cols), bool), np.zeros(0, np.int64))


# The self-check of the full search. Its kernel is compiled for one rule and topology.


_AS_FOR_CELLS = 32  # A trial has the tables of a grid this large, and so uses every stage.
_MOST_PHASES = 10_000  # Where there are more, only the cycles of each period are counted.


def check(grid: Grid) -> None:
    trials = replace(grid, rows=5, cols=5), replace(grid, rows=2, cols=10)
    self_check("the full search", trials, _passes)


def _passes(grid: Grid) -> bool:
    """Both searches report a cycle once, up to the symmetries of the grid."""
    tuned, plain = cycles_of(plan(grid, _AS_FOR_CELLS)), plain_cycles(grid)
    if plain.periods.sum() > _MOST_PHASES:
        return np.array_equal(np.sort(tuned.periods), np.sort(plain.periods))
    return have_same_boards(tuned, plain, grid)
