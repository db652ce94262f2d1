"""Pruning the boards of a block by the strips along their sides.

A *strip* is the first few rows of a board, read as a number, and each strip has a rank (see
`ranking.py`). A rotation or reflection can bring any side to the top, and on a torus a shift can
bring any rows there. So a board with a low-ranking strip on any side has an image that is low too.

    r r r r r        c c . c c
    r r r r r        c c . c c
    . . . . .        c c . c c       The two strips of rows, and the two
    r r r r r        c c . c c       of columns, on a bounded grid.
    r r r r r        c c . c c
"""

import numpy as np

from ...jit.compiling import inlined, inner
from ...jit.lanes import load, splat
from ...jit.lookups import BITS, Numbers, among, lower_than
from ...jit.slices import ZERO, Lanes, Places, Words
from .ranking import Ranks, strip_depth
from .slices import places_of

Strips = tuple[Numbers, Numbers]
"""A set of strips of rows, and a set of strips of columns."""


def sides_of(rows: int, cols: int, torus: bool, flanked: bool) -> Places:
    """The place of the slice of each cell of each strip, indexed by [kind, side, bit].

    Kind 0 is the strips of rows. Kind 1, the strips of columns, is there only if `flanked`.
    """
    cells = places_of(rows, cols)
    kinds = [cells, cells.T] if flanked else [cells]
    return np.array([_strips_of_rows(kind, torus) for kind in kinds])


def _strips_of_rows(cells: Places, torus: bool) -> list[Places]:
    """The cells of each strip, least significant first, and padded with dead ones."""
    images = [np.roll(cells, n, 0) for n in range(len(cells))] if torus else [cells, cells[::-1]]
    depth = strip_depth(*cells.shape)
    tops = [image[:depth].ravel()[::-1] for image in images]
    return [np.pad(top, (0, BITS - len(top)), constant_values=ZERO) for top in tops]


@inner
def strips_below(ranks: Ranks, flank_ranks: Ranks, rank: int) -> Strips:
    """The strips that rank lower than `rank`. `flank_ranks` are those of strips of columns."""
    return lower_than(ranks, rank), lower_than(flank_ranks, rank)


@inlined
def has_side_among(sides: Places, strips: Strips, slices: Words, scratch: Words) -> Lanes:
    """A slice with a bit set for each board that has one of these strips on some side."""
    found = splat(0)
    for kind in range(len(sides)):
        for side in range(sides.shape[1]):
            found |= among(strips[kind], slices, sides[kind, side], scratch)
    return found


@inlined
def has_empty_side(sides: Places, kinds: tuple[bool, bool], slices: Words) -> Lanes:
    """A slice with a bit set for each board that has an empty strip on some side.

    `kinds` says whether to look at the strips of rows, and whether at those of columns.
    """
    all_occupied = splat(-1)
    for kind in range(len(sides)):
        if kinds[kind]:
            for side in range(sides.shape[1]):
                occupied = splat(0)
                for bit in range(BITS):
                    occupied |= load(slices, sides[kind, side, bit])
                all_occupied &= occupied
    return ~all_occupied
