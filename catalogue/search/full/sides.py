"""A small table of how low the strips along the four sides of a board rank.

Each strip is squeezed into a 16-bit *place* in its side's part of the table, whether its cells lie
in rows or in columns, and the four places of a board make one word.
"""

from typing import NamedTuple

import numpy as np

from ...jit.compiling import inlined, inner, nonallocating, u64
from ...jit.lanes import WIDTH, load, store
from .bands import Bytes, Words, level
from .bitboard import Word, below, flipped, shape_of, transposed
from .ranking import Ranks, strip_depth

Cells = tuple[Word, Word, Word, Word]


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


@nonallocating
def strike_by_sides(
    sides: Sides, allowed: Bytes, boards: Words, size: int, scratch: Words, doubts: Bytes
) -> None:
    """Clear the bit of each board that has a side whose place is not `allowed`."""
    for i in range(0, size, WIDTH):
        store(scratch, i, places_of(sides, load(boards, i)))
    places = scratch.view(np.uint16)
    for n in range(u64((size + WIDTH - 1) // WIDTH)):
        bits = u64(0)
        for lane in range(WIDTH - 1, -1, -1):
            first, each = u64(4 * WIDTH) * n + u64(4 * lane), u64(255)
            for side in range(4):
                each &= allowed[side, places[first + u64(side)]]
            bits += bits + each
        doubts[n] &= bits


@inner
def allowed_at(sides: Sides, rank: int) -> Bytes:
    """1 for each place whose strip may rank as high as this, and 0 for those that are lower."""
    allowed, needed = np.empty_like(sides.levels), np.uint8(level(rank))
    for side in range(4):
        for place in range(allowed.shape[1]):
            allowed[side, place] = sides.levels[side, place] >= needed
    return allowed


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
        levels=np.full((4, max(len(ranks), len(flank_ranks))), 255, np.uint8),
    )
    for side, (strips, of_strips) in enumerate(ranked):
        places = places_of(sides, strips).view(np.uint16)[side::4]
        sides.levels[side, places] = level(of_strips)
    return sides


def _top_and_bottom(rows: int, cols: int) -> list[Word]:
    """Each strip alone on a board, along the top and along the bottom. The last is full."""
    shape, depth = shape_of(rows, cols), strip_depth(rows, cols)
    tops = np.arange(1 << depth * cols, dtype=np.uint64) << below(shape, depth)
    return [tops, flipped(shape, tops)]
