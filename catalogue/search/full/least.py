"""The exact test for the few starts that the kernel's cheaper stages leave in doubt."""

from ...jit.compiling import inner, is_set, u64
from ...jit.stopping import Flag
from ...life.grid import World
from ..bitboard import (
    Shape,
    Word,
    below,
    flipped,
    mirrored,
    rolled_down,
    rolled_right,
    step,
    transposed,
)
from .tables import Tables


@inner
def period_if_least(world: World, tables: Tables, rank: int, start: Word, stop: Flag) -> int:
    """The period of the cycle whose least board is `start`; 0 if there is none, or it is empty.

    It does not trust `sift` that the start comes back, or miscompiled vectors could make it hang.
    """
    if not start:
        return 0
    shape, shift = tables.shape, below(tables.shape, tables.cuts[0])
    usual = tables.usual
    x, mark, period = step(world, shape, start), start, 1
    while x != start:  # Brent's method: the mark moves on at each power of two
        lower = (tables.ranks[x >> shift], x ^ usual) < (rank, start ^ usual)
        if x == mark or lower or is_set(stop):
            return 0
        if period & (period - 1) == 0:
            mark = x
        x, period = step(world, shape, x), period + 1
    turned = Shape(shape.cols, shape.rows, shape.everything, u64(0), u64(0))
    for _ in range(period):
        if has_lower_image(world, tables, x, rank, start) or is_set(stop):
            return 0
        if shape.rows == shape.cols:
            if has_lower_image(world, tables, transposed(shape, x), rank, start):
                return 0
        elif len(tables.flank_ranks):  # such a side is on top when the grid stands the other way up
            other = transposed(shape, x)
            for side in (other, flipped(turned, other)):
                if tables.flank_ranks[side >> below(turned, 2)] < rank:
                    return 0
        x = step(world, shape, x)
    return period


@inner
def has_lower_image(world: World, tables: Tables, x: Word, rank: int, start: Word) -> bool:
    """Whether a reflection of `x`, or on a torus a translation of one, is lower than the start."""
    shape, ranks, usual = tables.shape, tables.ranks, tables.usual
    per_strip = shape.everything // u64(len(ranks)) + u64(1)
    upside_down = flipped(shape, x)
    for image in (x, mirrored(shape, x), upside_down, mirrored(shape, upside_down)):
        for _ in range(shape.rows if world.torus else u64(1)):
            its_rank = ranks[image // per_strip]
            if its_rank < rank:
                return True
            for _ in range(shape.cols if world.torus else u64(1)):
                if its_rank == rank and image ^ usual < start ^ usual:
                    return True
                image = rolled_right(shape, image)
            image = rolled_down(shape, image)
    return False
