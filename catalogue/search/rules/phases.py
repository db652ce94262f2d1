"""The phases of an evolution, as the kernel holds them.

A row of cells is a word with column c at bit 3 × c. So three rows interleave into one word, in
which the nine bits from any column on are a neighbourhood. It is transposed, which keeps its class.
A word holds 21 columns: those of a phase, and a frame of one more on each side.

The *extent* of some cells is a word too. It has bit 3 × c if any is in column c, and bit 3 × r + 1
if any is in row r. So the extent of a union is the union of the extents.
"""

from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros

from ...jit.compiling import i64, inlined, u64
from ...jit.hashing import scrambled
from ...life.symmetry import FLIP, MIRROR, TRANSPOSE

COLUMNS = np.uint64(int("001" * 21, 2))
ROWS = 24  # 21, rounded up to whole vectors

Phase = Any
PHASE = np.dtype(
    [
        # The draft is its cells so far, in a frame around the phase before it.
        ("draft", np.uint64, ROWS),
        ("extent", np.uint64),
        *((name, np.int64) for name in ("draft_top", "draft_left", "draft_height", "population")),
        ("most_cells", np.int64),  # that the draft may come to have
        ("depth", np.int64),  # how many choices there are, up to and including its own
        # The rest is set once the draft is finished. The start's top and left are 0.
        ("rows", np.uint64, ROWS),  # cropped, and followed by two empty rows
        *((name, np.int64) for name in ("top", "left", "height", "width")),
        ("fingerprint", np.uint64),
        ("seen", np.uint64),  # a bit for the fingerprint of each phase from 1 to this one
        ("least_population", np.int64),  # of this phase and those before it
    ]
)


@inlined
def extent_of(cells: Any, row: int) -> Any:
    """The extent of the cells of one row."""
    return cells | (u64(cells != 0) << u64(3 * row + 1))


@inlined
def rectangle(extent: Any) -> tuple[int, int, int, int]:
    """The top, left, height and width of an extent that is not empty."""
    top, height = _span((extent >> u64(1)) & COLUMNS)
    left, width = _span(extent & COLUMNS)
    return top, left, height, width


@inlined
def _span(columns: Any) -> tuple[int, int]:
    first = np.uint8(trailing_zeros(columns)) // np.uint8(3)
    last = np.uint8(u64(63) - leading_zeros(columns)) // np.uint8(3)
    return i64(first), i64(last) - i64(first) + 1


@inlined
def crop(phase: Phase) -> None:
    """Finish a draft that is not empty."""
    top, left, phase.height, phase.width = rectangle(phase.extent)
    phase.top, phase.left = phase.draft_top + top, phase.draft_left + left
    fingerprint = u64(0)
    for row in range(phase.height):
        phase.rows[u64(row)] = cells = phase.draft[u64(top + row)] >> u64(3 * left)
        fingerprint = scrambled(fingerprint + cells)
    phase.rows[u64(phase.height)] = phase.rows[u64(phase.height + 1)] = 0
    phase.fingerprint = fingerprint


@inlined
def same(phase: Phase, other: Phase) -> bool:
    """Whether two phases are alike but for their position."""
    if phase.fingerprint != other.fingerprint or phase.height != other.height:
        return False
    differences = u64(0)
    for row in range(phase.height):
        differences |= phase.rows[u64(row)] ^ other.rows[u64(row)]
    return not differences


@inlined
def compare(phase: Phase, orientation: int, other: Phase) -> int:
    """Less than, equal to or more than 0, as a phase in this orientation is to another.

    The order is by height, then width, then the cells in reading order.
    """
    transposed = orientation & TRANSPOSE
    height, width = (phase.width, phase.height) if transposed else (phase.height, phase.width)
    if height != other.height or width != other.width:
        return i64(height - other.height if height != other.height else width - other.width)
    for row in range(height):
        down = height - 1 - row if orientation & FLIP else row
        for col in range(width):
            across = width - 1 - col if orientation & MIRROR else col
            cell = _cell(phase, across, down) if transposed else _cell(phase, down, across)
            if cell != _cell(other, row, col):
                return 1 if cell else -1
    return 0


@inlined
def _cell(phase: Phase, row: int, col: int) -> Any:
    return (phase.rows[u64(row)] >> u64(3 * col)) & u64(1)


@inlined
def population_of(cells: Any) -> int:
    """The compiler makes one instruction of this loop."""
    count = 0
    while cells:
        cells &= cells - u64(1)
        count += 1
    return count
