"""Small tables of how low the strips along the four sides of a board rank.

One multiplication turns a strip into a slot, whether its cells lie in rows or in columns. Strips
that share a slot share their highest level, so a table can spare a board but never wrongs one.
"""

from typing import NamedTuple

import numpy as np

from ...life.compiled.jit import inlined, u64
from .bitboard import Word, below, flipped, shape_of, transposed
from .floors import Bytes, level
from .ranking import Ranks, strip_depth

_SLOT_BITS = 16


class Sides(NamedTuple):
    cells: tuple[Word, Word, Word, Word]  # of the top, bottom, left and right strips
    levels: Bytes  # by side and slot; 255 for a side that is not ranked


@inlined
def slot(strip: Word) -> Word:
    return strip * u64(0x9E3779B97F4A7C15) >> u64(64 - _SLOT_BITS)


@inlined
def lowest_level(sides: Sides, x: Word) -> np.uint8:
    """No lower than the level of the board's lowest side."""
    (top, bottom, left, right), levels = sides
    across = min(levels[0, slot(x & top)], levels[1, slot(x & bottom)])
    return min(across, levels[2, slot(x & left)], levels[3, slot(x & right)])  # type: ignore[no-any-return]


def sides_of(rows: int, cols: int, ranks: Ranks, flank_ranks: Ranks) -> Sides:
    """`flank_ranks` are those of the transposed board's top strips, or empty."""
    strips = _top_and_bottom(rows, cols, ranks)
    strips += [
        transposed(shape_of(cols, rows), s) for s in _top_and_bottom(cols, rows, flank_ranks)
    ]
    levels = np.zeros((4, 1 << _SLOT_BITS), np.uint8)
    for table, boards, ranked in zip(
        levels, strips, (ranks, ranks, flank_ranks, flank_ranks), strict=True
    ):
        np.maximum.at(table, slot(boards), level(ranked).astype(np.uint8))
    top, bottom, left, right = (boards.max(initial=0) for boards in strips)
    return Sides((top, bottom, left, right), np.where(levels, levels, np.uint8(255)))


def _top_and_bottom(rows: int, cols: int, ranks: Ranks) -> list[Word]:
    """Each ranked strip alone on a board, along the top and along the bottom."""
    shape = shape_of(rows, cols)
    tops = np.arange(len(ranks), dtype=np.uint64) << below(shape, strip_depth(rows, cols))
    return [tops, flipped(shape, tops)]
