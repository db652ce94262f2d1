"""A small table of how low the strips along the four sides of a board rank.

One multiplication turns a strip into a slot, whether its cells lie in rows or in columns. Strips
that share a slot share their highest level, so the table can spare a board but never wrongs one.
"""

from typing import NamedTuple

import numpy as np

from ...jit.compiling import inlined, u64
from .bands import Bytes, level
from .bitboard import Word, below, flipped, shape_of, transposed
from .ranking import Ranks, strip_depth

_SLOT_BITS = 18


class Sides(NamedTuple):
    cells: tuple[Word, Word, Word, Word]  # of each side's strip
    levels: Bytes  # by slot


@inlined
def slot(strip: Word) -> Word:
    return strip * u64(0x9E3779B97F4A7C15) >> u64(64 - _SLOT_BITS)


@inlined
def lowest_level(sides: Sides, x: Word) -> Word:
    """No lower than the level of the board's lowest side."""
    (top, bottom, left, right), levels = sides
    across = min(levels[slot(x & top)], levels[slot(x & bottom)])
    return min(across, min(levels[slot(x & left)], levels[slot(x & right)]))


def sides_of(rows: int, cols: int, ranks: Ranks, flank_ranks: Ranks) -> Sides:
    """`flank_ranks` are of the transposed board's top strips. If empty, two sides serve twice."""
    sides = [(strips, ranks) for strips in _top_and_bottom(rows, cols)]
    if len(flank_ranks):
        turned = shape_of(cols, rows)
        sides += [(transposed(turned, s), flank_ranks) for s in _top_and_bottom(cols, rows)]
    levels = np.zeros(1 << _SLOT_BITS, np.uint8)
    for strips, ranked in sides:
        np.maximum.at(levels, slot(strips), level(ranked).astype(np.uint8))
    top, bottom, left, right = (strips[-1] for strips, _ in (sides * 2)[:4])
    return Sides((top, bottom, left, right), levels)


def _top_and_bottom(rows: int, cols: int) -> list[Word]:
    """Each strip alone on a board, along the top and along the bottom. The last is full."""
    shape, depth = shape_of(rows, cols), strip_depth(rows, cols)
    tops = np.arange(1 << depth * cols, dtype=np.uint64) << below(shape, depth)
    return [tops, flipped(shape, tops)]
