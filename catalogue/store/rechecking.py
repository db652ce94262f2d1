"""Working stored patterns out again from their cells.

`pattern_fault` is plain NumPy, and none of the kernels that found a pattern. The two share the
rule's table, the prefixes of ids and the names, and a small census describes its patterns with this
very code.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from more_itertools import map_reduce
from sqlalchemy import Connection

from ..errors import BadInputError, quoted
from ..life.board import unpack, unpack_each
from ..life.grid import Box, Grid, Topology, place_of
from ..life.start import Start, cycle_through
from ..patterns.canonical import pattern_of
from ..patterns.columns import Row, row_of
from ..patterns.names import named
from ..patterns.reached import object_of
from ..patterns.reduce import have_period, patterns_in
from ..questions.filter import Filter
from . import patterns

_MOST_CELLS, _LONGEST_PERIOD = 256, 1000  # Larger patterns are too few to describe together.


def pattern_fault(row: Any) -> str | None:
    """What is wrong with a stored row, if anything."""
    try:
        grid = place_of(row.height, row.width, row.topology, row.rule)
    except BadInputError as error:
        return f"it has no valid grid: {error}"
    cells, period = row.cells, row.period
    if not isinstance(cells, bytes) or len(cells) != (grid.cells + 7) // 8:
        return f"its cells do not make a board of {grid.size}"
    board = unpack(cells, grid.rows, grid.cols)
    if not board.any():
        return "it has no live cell"
    pattern = None
    if isinstance(period, int) and period > 0 and isinstance(grid, Box):
        found = object_of(Start(board).cells, grid.rule, period)
        pattern = found and found.pattern
    elif isinstance(period, int) and period > 0:
        phases = cycle_through(board, grid.rule, grid.torus, period)
        pattern = None if phases is None else named(pattern_of(phases, grid.rule, grid.torus))
    if not pattern:
        return f"its cells do not recur with period {quoted(period)}"
    right = row_of(pattern)
    wrong = [
        f"{name} is {stored!r:.80} but should be {value!r:.80}"
        for name, stored, value in zip(row._fields, row, right, strict=True)
        if stored != value
    ]
    return "; ".join(wrong) or None


def confirmed(rows: Sequence[Row], to_come: int) -> set[Row]:
    """The rows that are just as a large census would describe their cells, which is far quicker."""
    shapes = map_reduce(
        filter(patterns.is_legible, rows),
        lambda x: (x.height, x.width, x.topology, x.rule, x.period),
    )
    right = set[Row]()
    for (height, width, topology, rule, period), alike in shapes.items():
        is_small = height * width <= _MOST_CELLS and period <= _LONGEST_PERIOD
        if topology == Topology.PLANE or height > width or not is_small:
            continue
        with suppress(BadInputError):  # The rule is damaged.
            grid = Grid(height, width, topology, rule)
            boards = unpack_each([row.cells for row in alike], height, width)
            boards = boards[have_period(boards, period, grid)]
            right.update(patterns_in((boards, np.full(len(boards), period)), grid, to_come).rows())
    return right.intersection(rows)


def remove_faulty(db: Connection, where: Filter) -> None:
    for row in list(filter(pattern_fault, patterns.rows(db, where))):
        patterns.remove(db, row)
