"""A small table of how low the strips along the four sides of a board rank.

Each strip is squeezed into a 16-bit *place* in its side's part of the table, whether its cells lie
in rows or in columns, and the four places of a board make one word.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...jit.compiling import inlined, inner, u64
from .bands import Bytes, Words, level
from .bitboard import Shape, Word, below, flipped, mirrored, shape_of, transposed
from .ranking import Ranks, strip_depth

Cells = tuple[Word, Word, Word, Word]

_PLACES = 1 << 16


class Sides(NamedTuple):
    cells: Cells  # of the strips along the top, the bottom, the left and the right
    under_top: Word  # the number of cells under the top strip
    gap: Word  # between one row's two cells of a strip of columns and the next row's
    squeezed: Cells  # the right strip's cells, before and after each squeeze
    levels: Bytes  # by side and place


@inlined
def places_of(sides: Sides, x: Word) -> Word:
    left, right = _squeezed(sides, x >> sides.gap), _squeezed(sides, x)
    top, bottom = x >> sides.under_top, x & sides.cells[1]
    return top | bottom << u64(16) | left << u64(32) | right << u64(48)


@inlined
def _squeezed(sides: Sides, x: Word) -> Word:
    """The two right columns of up to eight rows, with the gaps closed."""
    ones, twos, fours, eights = sides.squeezed
    x = x & ones
    x = (x | x >> sides.gap) & twos
    x = (x | x >> u64(2) * sides.gap) & fours
    return (x | x >> u64(4) * sides.gap) & eights


@inlined
def lowest_level(sides: Sides, places: NDArray[np.uint16], n: Word) -> Word:
    """The level of the lowest side of the board whose places are the nth four."""
    levels, at = sides.levels, u64(4) * n
    across = min(levels[places[at]], levels[u64(_PLACES) + places[at + u64(1)]])
    down = min(
        levels[u64(2 * _PLACES) + places[at + u64(2)]],
        levels[u64(3 * _PLACES) + places[at + u64(3)]],
    )
    return min(across, down)


@inner
def cells_ahead(shape: Shape, starts: Words) -> Cells:
    """The cells from the top to the least start's first live one, and their images on other sides.

    Where the starts' strip is empty, a board that leaves one of these sets dead has a lower image.
    """
    top = least = shape.everything
    for start in starts:
        least = min(least, start)
    while top & ~(top << u64(1)) <= least >> u64(1):
        top &= top << u64(1)
    left = transposed(shape, top) if shape.rows == shape.cols else top
    return top, flipped(shape, top), left, mirrored(shape, left)


def sides_of(rows: int, cols: int, ranks: Ranks, flank_ranks: Ranks) -> Sides:
    """`flank_ranks` are of the transposed board's top strips. If empty, only two sides count."""
    ranked = [(strips, ranks) for strips in _top_and_bottom(rows, cols)]
    squeezed = [0] * 4
    if len(flank_ranks):
        turned = shape_of(cols, rows)
        ranked += [(transposed(turned, s), flank_ranks) for s in _top_and_bottom(cols, rows)]
        squeezed = [
            sum(3 << (row - row % n) * cols + 2 * (row % n) for row in range(rows))
            for n in (1, 2, 4, 8)
        ]
    top, bottom, left, right = (strips[-1] for strips, _ in (ranked * 2)[:4])
    sides = Sides(
        cells=(top, bottom, left, right),
        under_top=below(shape_of(rows, cols), strip_depth(rows, cols)),
        gap=u64(max(cols - 2, 0)),
        squeezed=tuple(map(u64, squeezed)),
        levels=np.full(4 * _PLACES, 255, np.uint8),
    )
    for side, (strips, of_strips) in enumerate(ranked):
        places = places_of(sides, strips).view(np.uint16)[side::4]
        sides.levels.reshape(4, _PLACES)[side, places] = level(of_strips)
    return sides


def _top_and_bottom(rows: int, cols: int) -> list[Word]:
    """Each strip alone on a board, along the top and along the bottom. The last is full."""
    shape, depth = shape_of(rows, cols), strip_depth(rows, cols)
    tops = np.arange(1 << depth * cols, dtype=np.uint64) << below(shape, depth)
    return [tops, flipped(shape, tops)]
