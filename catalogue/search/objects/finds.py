"""What the kernel asks of a cycle that it has grown: whether to count it, and as what kind."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import i64, inlined, nonallocating, u64
from ...life.symmetry import FLIP, MIRROR, TRANSPOSE
from ...patterns.batch.canvas import Bytes, neighbour
from ...patterns.batch.kinds import Junctions, Numbers, flood, junctions_for, kind_of, note_junction
from .field import Field, Indices


class Scratch(NamedTuple):
    """Room to work in. The first four are cleared after each use."""

    cells: Bytes  # 1 for each live variable
    seen: Bytes  # for each variable
    ever: Bytes  # 1 for each cell that is alive at some time
    labels: Bytes  # the island of each such cell
    stack: Numbers
    places: NDArray[np.int64]  # the row and column of each cell of a phase
    junctions: Junctions


def scratch_for(field: Field) -> Scratch:
    """Each constraint is at most one junction, and each island has a cell in phase 0."""
    size, area = len(field.codes), field.canvas.size
    return Scratch(
        cells=np.zeros(size, np.uint8),
        seen=np.zeros(size, np.uint8),
        ever=np.zeros(area, np.uint8),
        labels=np.zeros(area, np.uint8),
        stack=np.empty(area, np.int64),
        places=np.empty((area, 2), np.int64),
        junctions=junctions_for(field.most + size // 256),
    )


@nonallocating
def is_foremost(
    field: Field, scratch: Scratch, codes: Indices, live: Indices, count: int, population: int
) -> bool:
    """Whether it has the full period, and is the least of the forms in which it is found.

    Those are its smallest phases, in the orientations that have an anchor.
    """
    turns, stride = 0, field.canvas.stride
    for variable in live[:count]:
        turns |= field.turns[codes[variable]]
    for phase in range(len(field.laters)):
        cells = 0
        for variable in live[:count]:
            if field.phases[variable] == phase:
                scratch.places[cells, 0] = variable // np.uint32(stride)
                scratch.places[cells, 1] = variable % np.uint32(stride)
                cells += 1
        if cells < population:
            return False
        for way in range(0 if phase else 1, 8 if cells == population else 0):
            if (turns >> way) & 1:
                order = _compare(field, scratch, live, count, cells, way)
                if order < 0 or not (order or way):
                    return False
    return True


@inlined
def _compare(
    field: Field, scratch: Scratch, live: Indices, count: int, cells: int, way: int
) -> int:
    """-1, 0 or 1 as `places`, turned this way, are less than phase 0, the same, or greater.

    With their first cells laid together, the lesser has the first cell that the other lacks.
    """
    area, image = field.canvas.size, scratch.stack
    down = -field.canvas.stride if way & FLIP else field.canvas.stride
    across = -1 if way & MIRROR else 1
    if way & TRANSPOSE:
        down, across = across, down
    first = first_image = ours = theirs = 1 << 60
    for n in range(cells):
        image[n] = scratch.places[n, 0] * down + scratch.places[n, 1] * across
        first_image = min(first_image, image[n])
    for variable in live[:count]:
        first, scratch.seen[variable] = min(first, i64(variable)), 1
    for n in range(cells):
        cell = image[n] - first_image + first
        if cell < area and scratch.seen[u64(cell)]:
            scratch.seen[u64(cell)] = 0
        else:
            theirs = min(theirs, cell)
    for variable in live[:count]:
        if scratch.seen[variable] and variable < area:
            ours = min(ours, i64(variable))
        scratch.seen[variable] = 0
    return (theirs > ours) - (theirs < ours)


@nonallocating
def kind_grown(field: Field, scratch: Scratch, live: Indices, count: int) -> int:
    """The kind of a still life or an oscillator."""
    canvas, ever, labels = field.canvas, scratch.ever, scratch.labels
    islands = junctions = 0
    for variable in live[:count]:
        scratch.cells[variable] = ever[_cell_of(field, variable)] = 1
    for variable in live[:count]:
        if not labels[_cell_of(field, variable)]:
            islands += 1
            flood(canvas, ever, labels, scratch.stack, i64(_cell_of(field, variable)), islands)
    for variable in live[: count if islands > 1 else 0]:
        first = i64(variable) - i64(_cell_of(field, variable))
        cells, seen = scratch.cells[first:], scratch.seen[first:]
        for bit in range(9):
            cell = neighbour(canvas, i64(variable) - first, bit)
            if not (ever[cell] | seen[cell]):
                seen[cell], square = 1, 0
                for other in range(9):
                    square |= cells[neighbour(canvas, i64(cell), other)] << other
                if canvas.crowded[u64(square)]:
                    note_junction(canvas, cells, labels, i64(cell), scratch.junctions, junctions)
                    junctions += 1
    for variable in live[:count]:
        scratch.cells[variable] = 0
        ever[_cell_of(field, variable)] = labels[_cell_of(field, variable)] = 0
        for bit in range(9):
            scratch.seen[neighbour(canvas, i64(variable), bit)] = 0
    return kind_of(canvas.table, islands, scratch.junctions, junctions)


@inlined
def _cell_of(field: Field, variable: int) -> int:
    return u64(i64(variable) - i64(field.phases[variable]) * field.canvas.size)  # type: ignore[no-any-return]
