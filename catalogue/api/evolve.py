"""The generations that follow a board."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..errors import BadInputError, quoted
from ..formats.drawing import TEXT_GRID, Drawing, start_of
from ..life.board import Board, generations
from ..life.grid import Topology
from ..life.settle import until_repeat
from ..life.start import Cells, Start, bounds, history, window
from ..patterns.pattern import Pattern
from .lookup import drawing_of
from .sources import Source, drawing_in

MAX_GROWTH = 1024
"""How many rows or columns a run on the plane may add to its first board."""


def evolve(
    source: Source | Pattern,
    steps: int = 1,
    *,
    rows: int | None = None,
    cols: int | None = None,
    topology: str | None = None,
    rule: str | None = None,
) -> Iterator[Board]:
    """Generations 1 to `steps` of a file, an id, a name or a pattern, all of one size.

    A text grid is bounded at its own size. On the plane, the boards are the smallest that hold
    the whole run.
    """
    if not isinstance(steps, int) or not 0 <= steps < 1 << 62:
        raise BadInputError(f"steps must be a whole number from 0 up, not {quoted(steps)}")
    drawing = _drawing(source)
    if drawing.format == TEXT_GRID and topology is None:
        topology = Topology.BOUNDED
    start = start_of(drawing, rows, cols, topology, rule)
    if start.grid:
        return islice(generations(start.board, start.rule, start.grid.torus), 1, steps + 1)
    frame = bounds(_until_still(start, steps))
    return (window(cells, *frame) for cells in islice(history(start), 1, steps + 1))


def _drawing(source: Source | Pattern) -> Drawing:
    if isinstance(source, Pattern):
        drawing = drawing_of(source.id)
        setting = replace(drawing.setting, rule=source.rule)
        return replace(drawing, board=source.board, setting=setting)
    # Unlike Path's, these tests take an id that is too long for a file name in their stride.
    if not isinstance(source, str) or (os.path.exists(source) and not os.path.isdir(source)):  # noqa: PTH110, PTH112
        return drawing_in(source)
    return drawing_in(source) if set(source) & {".", "/", os.sep} else drawing_of(source)


def _until_still(start: Start, steps: int) -> Iterator[Cells]:
    """Generations 0 to `steps`, or until they are seen to repeat in place."""
    most = max(start.board.shape) + MAX_GROWTH
    for time, _, cells in islice(until_repeat(history(start)), steps + 1):
        if time % 16 == 0 and max(bounds(iter([start.cells, cells]))[2]) > most:
            raise BadInputError(
                f"on the plane it spreads over more than {MAX_GROWTH} cells by generation {time}; "
                "use fewer `steps`, or a grid with `rows` and `cols`"
            )
        yield cells
