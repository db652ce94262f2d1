"""Beating the boards of a block by the strips along their sides, or on a torus by any strip."""

import numpy as np

from ...jit.compiling import inlined, inner
from ...jit.lanes import load, splat
from ...jit.lookups import BITS, Numbers, among, lower_than
from ...jit.slices import ZERO, Lanes, Places, Words
from .ranking import Ranks, strip_depth
from .slices import places_of

Strips = tuple[Numbers, Numbers]
"""Some strips of rows, and some of columns."""


def sides_of(rows: int, cols: int, torus: bool, flanked: bool) -> Places:
    """The cells of each strip of rows and, if `flanked`, of columns: [kind, strip, bit]."""

    def strips(cells: Places) -> list[Places]:
        ways = [np.roll(cells, n, 0) for n in range(len(cells))] if torus else [cells, cells[::-1]]
        tops = [way[: strip_depth(*cells.shape)].ravel()[::-1] for way in ways]
        return [np.pad(top, (0, BITS - len(top)), constant_values=ZERO) for top in tops]

    cells = places_of(rows, cols)
    return np.array([strips(each) for each in (cells, cells.T)[: 1 + flanked]])


@inner
def strips_below(ranks: Ranks, flank_ranks: Ranks, rank: int) -> Strips:
    return lower_than(ranks, rank), lower_than(flank_ranks, rank)


@inlined
def has_side_among(sides: Places, strips: Strips, slices: Words, scratch: Words) -> Lanes:
    found = splat(0)
    for kind in range(len(sides)):
        for side in range(sides.shape[1]):
            found |= among(strips[kind], slices, sides[kind, side], scratch)
    return found


@inlined
def has_empty_side(sides: Places, kinds: tuple[bool, bool], slices: Words) -> Lanes:
    """Among the strips of rows, and of columns, as `kinds` says."""
    none = splat(-1)
    for kind in range(len(sides)):
        for side in range(sides.shape[1] * kinds[kind]):
            some = splat(0)
            for bit in range(BITS):
                some |= load(slices, sides[kind, side, bit])
            none &= some
    return ~none
